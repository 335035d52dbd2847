import { createTimeout } from 'retry';

/** Randomized, so that the clients of a restarted server do not all return at once. */
const BACKOFF = { factor: 2, minTimeout: 200, maxTimeout: 4000, randomize: true };

/** Waits longer after each failure in a row, and no longer once `signal` is aborted. */
export function waitBeforeRetry(failures: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, signal?.aborted ? 0 : createTimeout(failures, BACKOFF));
    signal?.addEventListener('abort', finish);
    function finish(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    }
  });
}
