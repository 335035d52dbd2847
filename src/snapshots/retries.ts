import { createTimeout } from 'retry';
import { hasCode } from '../model/errors.js';

/** After a failure that is not the engine's absence, such as a full disk. Each attempt may copy much, so it doubles. */
const BACKOFF = { factor: 2, minTimeout: 30_000, maxTimeout: 6 * 60 * 60_000 };
/** An attempt is made only while the engine is connected. After so many, it is not away: it refuses. */
const QUICK_RETRIES = 3;

/** When an operation that could not be seen through is tried again. */
export class Retries {
  readonly #retries = new Map<string, { readonly failures: number; readonly at: number }>();

  isDue(id: string): boolean {
    return performance.now() >= (this.#retries.get(id)?.at ?? 0);
  }

  /** True where the next attempt has to wait. */
  putOff(id: string, error: unknown): boolean {
    const failures = (this.#retries.get(id)?.failures ?? 0) + 1;
    const slowOnes =
      failures -
      (hasCode(error, 'ENGINE_UNREACHABLE') || hasCode(error, 'DATABASE_UNAVAILABLE') ? QUICK_RETRIES : 0);
    const delay = slowOnes > 0 ? createTimeout(slowOnes - 1, BACKOFF) : 0;
    this.#retries.set(id, { failures, at: performance.now() + delay });
    return delay > 0;
  }
}
