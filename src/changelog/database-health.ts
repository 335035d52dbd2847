/** The ways in which a server uses its database. Each can fail alone. */
type Use = 'heartbeat' | 'read' | 'write';

/** The last failure of each use of the database, until that use succeeds again. */
export class DatabaseHealth {
  readonly #problems: Record<Use, string | null> = { heartbeat: null, read: null, write: null };
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Why the graph is not being updated, where the database is the cause. */
  get problem(): string | null {
    return this.#problems.heartbeat ?? this.#problems.read ?? this.#problems.write;
  }

  isFailing(use: Use): boolean {
    return this.#problems[use] !== null;
  }

  /** Null reports a success. */
  report(use: Use, problem: string | null): void {
    const before = this.problem;
    this.#problems[use] = problem;
    if (this.problem !== before) this.#onChange();
  }
}
