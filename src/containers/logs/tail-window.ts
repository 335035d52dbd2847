import { sizeOf, type Line } from './line-assembler.js';

/** For the last lines of one container, and of all together. */
const MAX_TAIL_BYTES = 16 * 1024 * 1024;

/** The last `limit` lines that were pushed, as far as they fit MAX_TAIL_BYTES. The parts of a long line count as one. */
export class TailWindow<T> {
  /** How many lines were pushed, and how many of them it has. */
  total = 0;
  count = 0;
  #items: T[] = [];
  #first = 0;
  #bytes = 0;

  constructor(
    readonly limit: number,
    readonly lineOf: (item: T) => Line,
  ) {}

  get items(): T[] {
    return this.limit === 0 ? [] : this.#items.slice(this.#first);
  }

  push(item: T): void {
    const line = this.lineOf(item);
    this.#items.push(item);
    this.total += Number(!line.partial);
    this.#account(line, 1);
    while (this.count > this.limit || this.#bytes > MAX_TAIL_BYTES)
      this.#account(this.lineOf(this.#items[this.#first++] as T), -1);
    if (this.#first > this.#items.length / 2)
      [this.#items, this.#first] = [this.#items.slice(this.#first), 0];
  }

  #account(line: Line, sign: 1 | -1): void {
    this.count += line.partial ? 0 : sign;
    this.#bytes += sign * sizeOf(line);
  }
}
