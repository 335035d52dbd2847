/** The kinds of database operation. Each can fail independently. */
type Operation = 'heartbeat' | 'read' | 'write';

/** The last failure of each kind of database operation, until that kind succeeds again. */
export class DatabaseHealth {
  readonly #problems: Record<Operation, string | null> = { heartbeat: null, read: null, write: null };
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Why the graph is not being updated, where the database is the cause. */
  get problem(): string | null {
    return this.#problems.heartbeat ?? this.#problems.read ?? this.#problems.write;
  }

  isFailing(operation: Operation): boolean {
    return this.#problems[operation] !== null;
  }

  /** Null reports a success. */
  report(operation: Operation, problem: string | null): void {
    const before = this.problem;
    this.#problems[operation] = problem;
    if (this.problem !== before) this.#onChange();
  }
}
