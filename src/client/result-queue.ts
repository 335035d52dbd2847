/** A browser's WebSocket cannot be paused, so a reader that is this far behind ends its operation, and resumes it later. */
export const MAX_QUEUED_LENGTH = 16 * 1024 * 1024;

export class FellBehind extends Error {}

/** The results that have come and are not read yet. Those are still delivered after it has ended. */
export class ResultQueue<T> {
  readonly #items: { readonly result: T; readonly length: number }[] = [];
  #length = 0;
  #end: { readonly failure?: unknown } | undefined;
  #wake: (() => void) | undefined;

  /** The length of the messages that wait. */
  get length(): number {
    return this.#length;
  }

  push(result: T, length: number): void {
    if (this.#end) return;
    this.#items.push({ result, length });
    this.#length += length;
    this.#wake?.();
  }

  end(failure?: unknown): void {
    this.#end ??= { failure };
    this.#wake?.();
  }

  async *read(): AsyncGenerator<T, void> {
    for (;;) {
      const item = this.#items.shift();
      if (item) {
        this.#length -= item.length;
        yield item.result;
      } else if (this.#end?.failure !== undefined) throw this.#end.failure;
      else if (this.#end) return;
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }
}
