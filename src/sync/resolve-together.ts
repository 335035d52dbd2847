// Groups concurrent reads of an engine so that their results are written in few transactions.

/** The longest that a finished job waits for the others, in case one of them hangs. */
const MAX_WAIT_MS = 250;

/** Runs a job under a concurrency limit. */
export type Limiter = <T>(job: () => Promise<T>) => Promise<T>;

/**
 * A limiter whose jobs resolve together, once none is in flight. The readings of a list then share transactions, and
 * so the flushes to disk.
 */
export function batched(limiter: Limiter): Limiter {
  const waiting: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  let inFlight = 0;
  const release = (): void => {
    clearTimeout(timer);
    timer = undefined;
    for (const resolve of waiting.splice(0)) resolve();
  };
  const waitForOthers = (): Promise<void> =>
    new Promise((resolve) => {
      waiting.push(resolve);
      if (--inFlight === 0) release();
      else timer ??= setTimeout(release, MAX_WAIT_MS);
    });
  return (job) => {
    inFlight++;
    return limiter(job).finally(waitForOthers);
  };
}
