/** Neither member needs `this`, so React's `useSyncExternalStore` can take `onStateChange` as it is. */
export interface StateSource<State> {
  /** A new object after each change. */
  readonly state: State;
  /** Calls `listener` after each change, and returns a function that removes it. */
  readonly onStateChange: (listener: (state: State) => void) => () => void;
}

export class StateStore<State> implements StateSource<State> {
  readonly #listeners = new Set<(state: State) => void>();

  constructor(public state: State) {}

  readonly onStateChange = (listener: (state: State) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  update(changes: Partial<State>): void {
    const names = Object.keys(changes) as (keyof State)[];
    if (names.every((name) => changes[name] === this.state[name])) return;
    this.state = { ...this.state, ...changes };
    for (const listener of this.#listeners) {
      try {
        listener(this.state);
      } catch (error) {
        // Reported as uncaught, as in an event listener. Thrown here, it would pass for a failure of the connection.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
