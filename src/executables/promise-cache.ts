import { LRUCache } from 'lru-cache';

interface Entry<T> {
  /** When the computation began, which gives an upper bound on the result's age. */
  readonly startedAt: number;
  readonly result: Promise<T>;
}

interface CacheOptions {
  /** By default a failure is evicted, so that the next call retries. */
  readonly keepsFailures?: boolean;
}

/** Caches promises by key, so that concurrent calls share one computation. */
export class PromiseCache<T> {
  readonly #entries: LRUCache<string, Entry<T>>;
  readonly #options: CacheOptions;

  constructor(capacity: number, options: CacheOptions = {}) {
    // By size, since `max` allocates the whole capacity at once.
    this.#entries = new LRUCache({ maxSize: capacity, sizeCalculation: () => 1 });
    this.#options = options;
  }

  peek(key: string): Promise<T> | undefined {
    return this.#entries.get(key)?.result;
  }

  set(key: string, result: Promise<T>, startedAt = performance.now()): Promise<T> {
    this.#entries.set(key, { startedAt, result });
    if (!this.#options.keepsFailures)
      result.catch(() => this.#entries.peek(key)?.result === result && this.#entries.delete(key));
    return result;
  }

  get(key: string, compute: () => Promise<T>, maxAgeSeconds = Infinity): Promise<T> {
    const [known, now] = [this.#entries.get(key), performance.now()];
    if (known && now - known.startedAt < maxAgeSeconds * 1000) return known.result;
    // Run sequentially, so that an older lookup never writes after a newer one.
    return this.set(key, known ? known.result.then(compute, compute) : compute(), now);
  }

  /** For work that containers share. If another container's attempt fails, perhaps because it was removed, this retries. */
  async getOrRetry(key: string, compute: () => Promise<T>): Promise<T> {
    return this.peek(key)?.catch(compute) ?? this.set(key, compute());
  }
}
