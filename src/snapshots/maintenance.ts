import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { hasCode } from '../model/errors.js';
import type { Operations } from './operations.js';
import { sweep } from './garbage-collection.js';
import type { SnapshotContext } from './context.js';

const RECOVER_INTERVAL_MS = 500;
const SWEEP_INTERVAL_MS = 15_000;

/** Background work on snapshots: recovery, garbage collection and lease handover. */
export class Maintenance {
  readonly #sweeps = pLimit(1);

  constructor(
    readonly context: SnapshotContext,
    readonly operations: Operations,
    readonly logger: Logger,
  ) {}

  /** Recovers interrupted operations and collects garbage, from the engines' first sync until the signal aborts. */
  async runMaintenance(signal: AbortSignal): Promise<void> {
    let [sweepAt, reclaimAt] = [0, 0];
    while (await sleep(RECOVER_INTERVAL_MS, true, { signal }).catch(() => false)) {
      if (!this.context.watchers.ready) continue;
      this.operations.recover();
      if (!this.operations.isIdle) sweepAt = 0;
      else if (performance.now() >= sweepAt)
        sweepAt = await this.sweep().then(() => performance.now() + SWEEP_INTERVAL_MS);
      // A busy holder refuses, and the request is retried later.
      if (performance.now() >= reclaimAt)
        reclaimAt = await this.operations.reclaimer.reclaimFromRemoteHolders().then(
          () => 0,
          () => performance.now() + SWEEP_INTERVAL_MS,
        );
    }
    await this.operations.stop();
    await this.#sweeps(() => {});
  }

  sweep(): Promise<void> {
    return this.#sweeps(() => sweep(this.context, this.operations.isIdle)).catch((error: unknown) => {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE')) this.logger.error(error, 'Clearing away snapshots failed');
    });
  }
}
