// Keeps the log within its age and size limits.
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { hasCode } from '../model/errors.js';
import type { Changelog } from './changelog.js';

const PRUNE_INTERVAL_MS = 60_000;
/** Small enough that writes queued behind a batch are not delayed. */
const ENTRIES_PER_BATCH = 5000;

interface Retention {
  /** In milliseconds. */
  readonly history: number;
  readonly maxHistoryEntries: number;
}

export async function runPruning(
  changelog: Changelog,
  { history, maxHistoryEntries }: Retention,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  do {
    await pruneLog(changelog, new Date(Date.now() - history), maxHistoryEntries).catch((error: unknown) => {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE')) logger.error(error, 'Pruning the log failed');
    });
  } while (await sleep(Math.min(PRUNE_INTERVAL_MS, history), true, { signal }).catch(() => false));
}

export async function pruneLog(
  { store, live }: Changelog,
  olderThan: Date,
  maxEntries: number,
): Promise<void> {
  let previous: number;
  do {
    previous = live.prunedThrough;
    live.markPruned(await store.prune(olderThan, maxEntries, ENTRIES_PER_BATCH));
    await setImmediate();
  } while (live.prunedThrough > previous);
}
