import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { PortolanError } from '../model/errors.js';

/** Each may start a helper container, and read a whole tree. */
const MAX_RUNNING = 2;
const MAX_WAITING = 100;

/** Runs the costly queries about snapshots a few at a time. Equal ones share a run that has not begun, so no answer is old. */
export class QueryQueue {
  readonly #limit = pLimit(MAX_RUNNING);
  readonly #waiting = new Map<string, Promise<unknown>>();

  run<T>(keyParts: readonly unknown[], work: () => Promise<T>): Promise<T> {
    const key = JSON.stringify(keyParts);
    const shared = this.#waiting.get(key);
    if (shared) return shared as Promise<T>;
    if (this.#waiting.size >= MAX_WAITING)
      return Promise.reject(
        new PortolanError(
          'LIMIT_EXCEEDED',
          `${MAX_WAITING} diffs, plans and checks are waiting already. Try again later.`,
        ),
      );
    const result = this.#limit(async () => {
      // Lets the other fields of the same request join.
      await setImmediate();
      this.#waiting.delete(key);
      return work();
    });
    this.#waiting.set(key, result);
    return result;
  }
}
