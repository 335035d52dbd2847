/**
 * Shares identical work between the subscribers that one change wakes. Nothing is cached past that turn of the event
 * loop, or past the next change.
 */
export class TickCache {
  readonly #results = new Map<unknown, Map<string, unknown>>();

  /** `work` must return the same for the same scope and key, and its result must not be mutated. */
  share<T>(scope: unknown, key: string, work: () => T): T {
    if (this.#results.size === 0) setImmediate(() => this.clear());
    const results = this.#results.get(scope) ?? new Map<string, unknown>();
    this.#results.set(scope, results);
    if (!results.has(key)) results.set(key, work());
    return results.get(key) as T;
  }

  clear(): void {
    this.#results.clear();
  }
}
