/** The longest that a reading waits for others, where one of those hangs. */
const MAX_WAIT_MS = 250;

/** Runs a job when it is its turn. */
export type Lane = <T>(job: () => Promise<T>) => Promise<T>;

/**
 * A lane whose jobs settle together, once none is under way. The readings of a list then share transactions, and
 * so the flushes to disk.
 */
export function batched(lane: Lane): Lane {
  const waiting: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  let underWay = 0;
  const release = (): void => {
    clearTimeout(timer);
    timer = undefined;
    for (const resolve of waiting.splice(0)) resolve();
  };
  const othersDone = (): Promise<void> =>
    new Promise((resolve) => {
      waiting.push(resolve);
      if (--underWay === 0) release();
      else timer ??= setTimeout(release, MAX_WAIT_MS);
    });
  return (job) => {
    underWay++;
    return lane(job).finally(othersDone);
  };
}
