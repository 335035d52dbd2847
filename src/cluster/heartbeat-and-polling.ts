import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Changelog } from '../changelog/changelog.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { ClusterStore } from '../store/cluster-store.js';
import type { Notification } from '../store/notifications.js';
import { DatabaseReplaced } from '../store/store.js';
import type { Leases } from './leases.js';

/** A lease survives three missed heartbeats. Each heartbeat also polls the log, in case a notice was lost. */
const BEAT_MS = 2000;
const RECONNECT_MS = 500;
const ERROR_LOG_INTERVAL_MS = 60_000;
const SLOW_POLL_MS = 10_000;

/** The in-memory copy of the other servers' records. */
export interface RecordCache {
  /** Without a server's id, all of them. */
  reloadOthers(serverId?: string): Promise<void>;
}

export interface HeartbeatOptions {
  readonly clusterStore: ClusterStore;
  readonly leases: Leases;
  readonly changelog: Changelog;
  readonly records: RecordCache;
  readonly logger: Logger;
  /** The server must stop. */
  readonly onFatal: (error: DatabaseReplaced) => void;
}

/** Periodically renews this server's leases in a shared database, and reads what the other servers wrote. */
export class Heartbeat {
  readonly #options: HeartbeatOptions;
  #isConnected = false;
  /** A notice may have been missed, or its read has failed. */
  #areRecordsStale = false;
  #nextErrorLogAt = 0;
  #format: number | undefined;
  #wakeUp = new AbortController();

  constructor(options: HeartbeatOptions) {
    this.#options = options;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clusterStore, leases, changelog, logger } = this.#options;
    signal.addEventListener('abort', () => this.#wakeUp.abort());
    while (!signal.aborted) {
      await sleep(this.#isConnected ? BEAT_MS : RECONNECT_MS, undefined, this.#wakeUp).catch(() => {});
      if (signal.aborted) return;
      this.#wakeUp = new AbortController();
      const earlier = leases.problem;
      try {
        await this.beat();
        if (earlier) logger.info('The database is back');
        // Not awaited: they may block on the head's row lock, which only a later heartbeat can free.
        for (const work of [this.#poll(), changelog.probeDatabase(), leases.acquireOwn()])
          work.catch((error: unknown) => this.#handleError(error));
      } catch (error) {
        this.#isConnected = false;
        clusterStore.disconnect();
        const problem = hasCode(error, 'DATABASE_UNAVAILABLE')
          ? error
          : new PortolanError('DATABASE_UNAVAILABLE', messageOf(error));
        if (error instanceof DatabaseReplaced) this.#handleError(error);
        else if (problem.message !== earlier?.message) logger.error(problem.message);
        leases.reportOutage(problem);
      }
    }
  }

  /** Rejects if the database is unavailable, or this server must not use it. */
  async beat(): Promise<void> {
    const { clusterStore, leases } = this.#options;
    if (!this.#isConnected) {
      await clusterStore.connect(leases.self.id, {
        onNotification: (notification) => this.#onNotification(notification),
        onLost: () => this.#wakeUp.abort(),
      });
      this.#isConnected = true;
      this.#areRecordsStale = true;
    }
    const format = await clusterStore.countMigrations();
    if (format !== (this.#format ??= format)) throw new DatabaseReplaced('upgraded by another server');
    await leases.renew();
    await clusterStore.evictStalled();
    if (this.#areRecordsStale) void this.#readRecords();
  }

  async #poll(): Promise<void> {
    const { changelog } = this.#options;
    const slowTimer = setTimeout(
      () => changelog.health.report('read', 'The database is slow to answer, so the graph is behind.'),
      SLOW_POLL_MS,
    );
    await changelog.replicator.catchUp().finally(() => clearTimeout(slowTimer));
  }

  async #readRecords(serverId?: string): Promise<void> {
    if (!serverId) this.#areRecordsStale = false;
    await this.#options.records.reloadOthers(serverId).catch(() => (this.#areRecordsStale = true));
  }

  #onNotification(notification: Notification): void {
    const { changelog } = this.#options;
    if (notification.about === 'log')
      changelog.replicator.catchUpTo(notification.head).catch((error: unknown) => this.#handleError(error));
    else if (notification.about === 'records') void this.#readRecords(notification.serverId);
    else this.#wakeUp.abort();
  }

  #handleError(error: unknown): void {
    const { leases, logger, onFatal } = this.#options;
    if (error instanceof DatabaseReplaced) return onFatal(error);
    // `run` reports outages.
    if (leases.problem || performance.now() < this.#nextErrorLogAt) return;
    this.#nextErrorLogAt = performance.now() + ERROR_LOG_INTERVAL_MS;
    logger.error(
      { err: error instanceof PortolanError ? undefined : error },
      `Following the log failed: ${messageOf(error)}`,
    );
  }
}
