import { LRUCache } from 'lru-cache';

/** Results with the time at which their work began, which is the most that is known of their age. */
export class AgedCache<T> {
  readonly #entries: LRUCache<string, { readonly at: number; readonly result: Promise<T> }>;

  constructor(capacity: number) {
    this.#entries = new LRUCache({ max: capacity });
  }

  get(key: string, maxAgeSeconds: number, compute: () => Promise<T>): Promise<T> {
    const known = this.#entries.get(key);
    const at = performance.now();
    if (known && at - known.at < maxAgeSeconds * 1000) return known.result;
    // In turn, so that an older look never writes after a newer one.
    const result = known ? known.result.then(compute, compute) : compute();
    this.#entries.set(key, { at, result });
    result.catch(() => this.#entries.peek(key)?.result === result && this.#entries.delete(key));
    return result;
  }
}
