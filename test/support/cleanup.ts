import { AsyncLocalStorage } from 'node:async_hooks';
import { afterAll, onTestFinished } from 'vitest';

type Cleanup = () => void | Promise<void>;

const suiteCleanups = new AsyncLocalStorage<Cleanup[]>();

/** Runs when the test ends, or for a shared fixture when its suite does. */
export function onCleanup(cleanup: Cleanup) {
  const ofSuite = suiteCleanups.getStore();
  if (ofSuite) ofSuite.push(cleanup);
  else onTestFinished(cleanup);
}

/** A fixture that is created on first use in this suite, and lasts until the suite ends. */
export function sharedInSuite<T>(make: () => Promise<T>) {
  const cleanups: Cleanup[] = [];
  let made: Promise<T> | undefined;
  afterAll(async () => {
    for (const cleanup of cleanups.toReversed()) await cleanup();
  });
  return () => (made ??= suiteCleanups.run(cleanups, make));
}
