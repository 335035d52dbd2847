import type { LogEntry, Position } from '../model/log.js';

/** The end of the log in memory, from which subscribers catch up without a query. */
export class RecentLog {
  readonly #capacity: number;
  #entries: LogEntry[];
  #head: Position;

  constructor(capacity: number, head: Position, entries: readonly LogEntry[]) {
    this.#capacity = capacity;
    this.#head = head;
    this.#entries = [...entries];
  }

  get head(): Position {
    return this.#head;
  }

  append(entries: readonly LogEntry[]): void {
    for (const entry of entries) this.#entries.push(entry);
    this.#head = entries.at(-1) ?? this.#head;
    // With some slack, so that not every append copies the list.
    if (this.#entries.length > this.#capacity * 1.25) this.#entries = this.#entries.slice(-this.#capacity);
  }

  /** Undefined where it is not in memory. */
  at(sequence: number): Position | undefined {
    const count = this.#head.sequence - sequence;
    return count === 0 ? this.#head : this.#entries[this.#entries.length - 1 - count];
  }

  /** The entries after `sequence`, or null where they are too many to be here. */
  after(sequence: number): LogEntry[] | null {
    const count = this.#head.sequence - sequence;
    if (count > Math.min(this.#capacity, this.#entries.length)) return null;
    return this.#entries.slice(this.#entries.length - count);
  }
}
