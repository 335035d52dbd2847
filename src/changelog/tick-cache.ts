/**
 * Lets the subscribers that one change wakes do their equal work once. Nothing is kept past that turn of the event
 * loop, or past the next change.
 */
export class TickCache {
  readonly #done = new Map<unknown, Map<string, unknown>>();

  /** `work` must give the same for the same subject and key, and what it gives must not be changed. */
  share<T>(subject: unknown, key: string, work: () => T): T {
    if (this.#done.size === 0) setImmediate(() => this.clear());
    const results = this.#done.get(subject) ?? new Map<string, unknown>();
    this.#done.set(subject, results);
    if (!results.has(key)) results.set(key, work());
    return results.get(key) as T;
  }

  clear(): void {
    this.#done.clear();
  }
}
