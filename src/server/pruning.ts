import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Ledger } from '../ledger/ledger.js';
import { hasCode } from '../model/errors.js';
import type { Settings } from './settings.js';

const PRUNE_INTERVAL_MS = 60_000;

/** Keeps the log within its limits. */
export async function keepPruning(
  ledger: Ledger,
  { history, maxHistoryEntries }: Settings,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  do {
    await ledger.prune(new Date(Date.now() - history), maxHistoryEntries).catch((error: unknown) => {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE')) logger.error(error, 'Pruning the log failed');
    });
  } while (await sleep(Math.min(PRUNE_INTERVAL_MS, history), true, { signal }).catch(() => false));
}
