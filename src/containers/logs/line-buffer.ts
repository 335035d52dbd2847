import type { PortolanError } from '../../model/errors.js';
import { sizeOf, type Line } from './line-assembler.js';
import { isAfter, type LogPosition } from './position.js';

/** The writer waits while every reader has this much to read. */
const READ_AHEAD_BYTES = 256 * 1024;
/** A reader that is further behind loses lines. */
const MAX_BYTES = 2 * 1024 * 1024;
/** Lines that all have read stay for this long, so that a new reader can join without a gap. */
const KEEP_MS = 2000;

interface Entry {
  readonly line: Line;
  readonly receivedAt: number;
  /** The size of all lines before it. */
  readonly offset: number;
}

/** The latest lines of one container, for one writer and any number of readers. The fastest reader sets the pace. */
export class LineBuffer {
  readonly readers = new Set<LineReader>();
  /** Why no lines come at present. Undefined until the first attempt to read has an outcome. */
  problem: PortolanError | null | undefined;
  isEnded = false;
  /** When it last got lines, or else was made. */
  activeAt = performance.now();
  /** It has every line after `start`, up to `end`. */
  start: LogPosition;
  end: LogPosition;
  readonly #entries: Entry[] = [];
  readonly #abandoned = new AbortController();
  #droppedCount = 0;
  #totalBytes = 0;
  #resumeWriter: (() => void) | null = null;

  constructor(start: LogPosition) {
    this.start = this.end = start;
  }

  /** Aborted when its last reader has left. */
  get signal(): AbortSignal {
    return this.#abandoned.signal;
  }

  /** `onChange` is told whether waiting for more would be of no use. */
  openReader(position: LogPosition, onChange: (isUrgent: boolean) => void): LineReader {
    const reader = new LineReader(this, this.#droppedCount, position, onChange);
    this.readers.add(reader);
    this.onRead(reader);
    return reader;
  }

  closeReader(reader: LineReader): void {
    this.readers.delete(reader);
    if (this.readers.size > 0) return;
    this.#abandoned.abort();
    this.#resumeWriter?.();
  }

  /** Resolves when there is room for more. */
  async append(lines: readonly Line[]): Promise<void> {
    if (lines.length === 0) return;
    const receivedAt = (this.activeAt = performance.now());
    for (const line of lines) {
      this.#entries.push({ line, receivedAt, offset: this.#totalBytes });
      this.#totalBytes += sizeOf(line);
      this.end = line;
    }
    this.#dropOldLines(receivedAt);
    let hasRoom = this.signal.aborted;
    for (const reader of this.readers) {
      const isFull = this.isFullFor(reader);
      hasRoom ||= !isFull;
      reader.onChange(isFull);
    }
    if (!hasRoom) await new Promise<void>((resolve) => (this.#resumeWriter = resolve));
  }

  report(problem: PortolanError | null): void {
    if (this.problem !== undefined && problem?.message === this.problem?.message) return;
    this.problem = problem;
    for (const reader of this.readers) reader.onChange(false);
  }

  finish(): void {
    this.isEnded = true;
    for (const reader of this.readers) reader.onChange(true);
  }

  entryAt(index: number): Entry | undefined {
    return this.#entries[index - this.#droppedCount];
  }

  isFullFor({ index }: LineReader): boolean {
    return this.#bytesFrom(this.entryAt(index)) >= READ_AHEAD_BYTES;
  }

  onRead(reader: LineReader): void {
    if (!this.#resumeWriter || this.isFullFor(reader)) return;
    this.#resumeWriter();
    this.#resumeWriter = null;
  }

  #bytesFrom(entry: Entry | undefined): number {
    return entry ? this.#totalBytes - entry.offset : 0;
  }

  #dropOldLines(now: number): void {
    const unread = [...this.readers].map(({ index }) => index - this.#droppedCount);
    const [slowest, fastest] = [Math.min(...unread), Math.max(...unread)];
    const count = this.#entries.findIndex((entry, index) => {
      const bytes = this.#bytesFrom(entry);
      const isWanted =
        index >= slowest ? bytes <= MAX_BYTES : bytes <= READ_AHEAD_BYTES && now - entry.receivedAt < KEEP_MS;
      return index >= fastest || isWanted;
    });
    const dropped = this.#entries.splice(0, count);
    const last = dropped.at(-1)?.line;
    if (!last) return;
    for (const reader of this.readers) {
      if (reader.index >= this.#droppedCount + count) continue;
      const firstMissed = dropped.findIndex(({ line }) => isAfter(line, reader.position));
      reader.skipTo(this.#droppedCount + count, last, firstMissed < 0 ? 0 : count - firstMissed);
    }
    this.#droppedCount += count;
    this.start = last;
  }
}

/** One subscriber's place in a buffer. */
export class LineReader {
  /** How many lines it has lost since this was last reset. */
  skipped = 0;

  constructor(
    readonly buffer: LineBuffer,
    public index: number,
    /** It may be ahead of the buffer. */
    public position: LogPosition,
    readonly onChange: (isUrgent: boolean) => void,
  ) {}

  peek(): Entry | undefined {
    let entry = this.buffer.entryAt(this.index);
    while (entry && !isAfter(entry.line, this.position)) entry = this.buffer.entryAt(++this.index);
    this.buffer.onRead(this);
    return entry;
  }

  /** Moves past the line that `peek` gave. */
  advance(line: Line): void {
    this.index++;
    this.position = line;
    this.buffer.onRead(this);
  }

  skipTo(index: number, position: LogPosition, missed: number): void {
    this.index = index;
    this.skipped += missed;
    if (missed > 0) this.position = position;
  }
}
