import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { hasCode, messageOf } from '../../model/errors.js';
import type { Operations } from './operations.js';
import { GarbageCollector } from './garbage-collection.js';
import { readManifest } from '../repository/read-manifest.js';
import { isCommitted, usesEngineSnapshot } from '../records.js';
import type { SnapshotContext } from '../context.js';

const RECOVER_INTERVAL_MS = 500;
const SWEEP_INTERVAL_MS = 15_000;

/** Background work on snapshots: recovery, migration, garbage collection and lease handover. */
export class Maintenance {
  readonly #sweeps = pLimit(1);
  readonly #collector: GarbageCollector;
  /** The domains of 0.1.0's snapshots that need no further attempt to migrate them. */
  readonly #migrated = new Set<string>();

  constructor(
    readonly context: SnapshotContext,
    readonly operations: Operations,
    readonly logger: Logger,
  ) {
    this.#collector = new GarbageCollector(context);
  }

  /** Recovers interrupted operations and collects garbage, from the engines' first sync until the signal aborts. */
  async runMaintenance(signal: AbortSignal): Promise<void> {
    const migrating = this.#runMigration(signal);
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
    await Promise.all([this.operations.stop(), migrating]);
    await this.#sweeps(() => {});
  }

  sweep(): Promise<void> {
    return this.#sweeps(() => this.#collector.sweep(() => this.operations.isIdle)).catch((error: unknown) => {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE'))
        this.logger.error(error, 'Deleting unused snapshot data failed');
    });
  }

  /** Soon, since a prune would delete a committed image. One whose engine is away is tried again. */
  async #runMigration(signal: AbortSignal): Promise<void> {
    const { records, watchers, oldCopiesDir } = this.context;
    let delayMs = RECOVER_INTERVAL_MS;
    while (await sleep(delayMs, true, { signal }).catch(() => false)) {
      if (!watchers.ready) continue;
      const hasCopies = existsSync(oldCopiesDir);
      const pending = records
        .readySnapshots()
        .flatMap(({ id, domains }) => domains.map((domain) => ({ id, domain, key: id + domain.boundaryId })))
        .filter(({ domain }) => domain.kind !== 'none' && !usesEngineSnapshot(domain))
        .filter(({ domain, key }) => (hasCopies || isCommitted(domain)) && !this.#migrated.has(key));
      if (pending.length === 0) return;
      for (const { id, domain, key } of pending) {
        if (signal.aborted) return;
        const failure = await readManifest(this.context, id, domain).then(
          () => null,
          (error: unknown) => error,
        );
        if (hasCode(failure, 'ENGINE_UNREACHABLE')) continue;
        if (failure) this.logger.warn(`The snapshot ${id} could not be migrated: ${messageOf(failure)}`);
        this.#migrated.add(key);
      }
      delayMs = SWEEP_INTERVAL_MS;
    }
  }
}
