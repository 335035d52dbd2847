import { createTimeout } from 'retry';
import { hasCode } from '../../model/errors.js';

/** For failures other than an unreachable engine, such as a full disk. Exponential, as each attempt may copy a lot. */
const BACKOFF = { factor: 2, minTimeout: 30_000, maxTimeout: 6 * 60 * 60_000 };
/** Attempts run only while the engine is connected, so after this many failures the error is not a brief outage. */
const QUICK_RETRIES = 3;

/** Schedules the retries of operations that could be neither finished nor reverted. */
export class Retries {
  readonly #retries = new Map<string, { readonly failures: number; readonly at: number }>();

  isDue(id: string): boolean {
    return performance.now() >= (this.#retries.get(id)?.at ?? 0);
  }

  /** Returns true if the next attempt is delayed. */
  recordFailure(id: string, error: unknown): boolean {
    // An early attempt, for another operation, must not put off the next one.
    if (!this.isDue(id)) return true;
    const failures = (this.#retries.get(id)?.failures ?? 0) + 1;
    const backoffFailures =
      failures -
      (hasCode(error, 'ENGINE_UNREACHABLE') || hasCode(error, 'DATABASE_UNAVAILABLE') ? QUICK_RETRIES : 0);
    const delay = backoffFailures > 0 ? createTimeout(backoffFailures - 1, BACKOFF) : 0;
    this.#retries.set(id, { failures, at: performance.now() + delay });
    return delay > 0;
  }
}
