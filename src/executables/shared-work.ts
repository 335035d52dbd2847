import { LRUCache } from 'lru-cache';

/** Results by a key that says all that they depend on. Equal calls share one, and a failure is not kept. */
export class SharedWork<T> {
  readonly #results: LRUCache<string, Promise<T>>;

  constructor(capacity: number) {
    this.#results = new LRUCache({ max: capacity });
  }

  peek(key: string): Promise<T> | undefined {
    return this.#results.get(key);
  }

  offer(key: string, result: Promise<T>): Promise<T> {
    this.#results.set(key, result);
    result.catch(() => this.#results.peek(key) === result && this.#results.delete(key));
    return result;
  }

  /** Where another's attempt fails, perhaps since its container went, this makes its own. */
  async get(key: string, compute: () => Promise<T>): Promise<T> {
    return this.peek(key)?.catch(compute) ?? this.offer(key, compute());
  }
}
