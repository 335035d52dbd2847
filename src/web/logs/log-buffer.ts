// The lines that the page holds of a log, within a bound.
import type { LogsSubscription } from '../api/generated.js';

export type LogBatch = LogsSubscription['logs'];
export type LogLine = LogBatch['lines'][number];

/** A line, or the place where the server skipped some. Keys rise. */
export type Entry = { readonly key: number } & ({ readonly line: LogLine } | { readonly skipped: number });

export interface Limits {
  readonly entries: number;
  readonly characters: number;
}

export interface LogState {
  readonly entries: readonly Entry[];
  /** The lines that have come since the hold began. */
  readonly unread: number;
  /** All the lines that the server has skipped. */
  readonly skipped: number;
  /** Older entries were dropped to stay within the limits. */
  readonly isTrimmed: boolean;
  readonly problems: LogBatch['problems'];
}

const sizeOf = (entry: Entry): number => ('line' in entry ? entry.line.text.length : 0);

class EntryList {
  readonly entries: Entry[];
  #characters: number;

  constructor(entries: readonly Entry[] = []) {
    this.entries = [...entries];
    this.#characters = entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
  }

  push(entry: Entry): void {
    this.entries.push(entry);
    this.#characters += sizeOf(entry);
  }

  hasRoom({ entries, characters }: Limits): boolean {
    return this.entries.length < entries && this.#characters < characters;
  }

  /** Drops the oldest entries, but never the last one. */
  trim(limits: Limits): void {
    let count = 0;
    for (const entry of this.entries) {
      const left = this.entries.length - count;
      if (left === 1 || (left <= limits.entries && this.#characters <= limits.characters)) break;
      this.#characters -= sizeOf(entry);
      count++;
    }
    this.entries.splice(0, count);
  }
}

export class LogBuffer {
  readonly #newest = new EntryList();
  /** What the reader has scrolled up in. It loses nothing, and stops growing at twice the limits. */
  #held: EntryList | undefined;
  #nextKey = 0;
  #unread = 0;
  #skipped = 0;
  #problems: LogBatch['problems'] = [];

  constructor(readonly limits: Limits) {}

  append({ lines, skipped, problems }: Omit<LogBatch, 'cursor'>): void {
    const heldLimits = { entries: 2 * this.limits.entries, characters: 2 * this.limits.characters };
    const add = (entry: Entry): void => {
      this.#newest.push(entry);
      if (this.#held?.hasRoom(heldLimits)) this.#held.push(entry);
    };
    if (skipped > 0) add({ key: this.#nextKey++, skipped });
    for (const line of lines) add({ key: this.#nextKey++, line });
    this.#newest.trim(this.limits);
    if (this.#held) this.#unread += lines.length;
    this.#skipped += skipped;
    this.#problems = problems;
  }

  setHeld(isHeld: boolean): void {
    this.#held = isHeld ? (this.#held ?? new EntryList(this.#newest.entries)) : undefined;
    if (!isHeld) this.#unread = 0;
  }

  state(): LogState {
    const entries = [...(this.#held ?? this.#newest).entries];
    return {
      entries,
      unread: this.#unread,
      skipped: this.#skipped,
      isTrimmed: (entries[0]?.key ?? 0) > 0,
      problems: this.#problems,
    };
  }
}
