import type { LogEntry } from '../model/log.js';

/** The end of the log in memory, from which subscribers catch up without a query. */
export class RecentLog {
  readonly #capacity: number;
  #entries: LogEntry[];
  #head: number;

  constructor(capacity: number, head: number, entries: readonly LogEntry[]) {
    this.#capacity = capacity;
    this.#head = head;
    this.#entries = [...entries];
  }

  get head(): number {
    return this.#head;
  }

  append(entries: readonly LogEntry[]): void {
    for (const entry of entries) this.#entries.push(entry);
    this.#head += entries.length;
    // With some slack, so that not every append copies the list.
    if (this.#entries.length > this.#capacity * 1.25) this.#entries = this.#entries.slice(-this.#capacity);
  }

  /** The entries after `sequence`, or null where they are too many to be here. */
  after(sequence: number): LogEntry[] | null {
    const count = this.#head - sequence;
    if (count > Math.min(this.#capacity, this.#entries.length)) return null;
    return this.#entries.slice(this.#entries.length - count);
  }
}
