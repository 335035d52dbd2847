import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Changelog } from '../changelog/changelog.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { ClusterStore } from '../store/cluster-store.js';
import type { Notice } from '../store/notices.js';
import { DatabaseReplaced } from '../store/store.js';
import type { Leases } from './leases.js';

/** A lease outlasts three missed beats. This is also the poll behind the notices. */
const BEAT_MS = 2000;
const RECONNECT_MS = 500;
const QUIET_MS = 60_000;
const SLOW_POLL_MS = 10_000;

/** What reads the other servers' records. */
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

/** Keeps a server in touch with a database that it shares: renews its leases, and follows what the others write. */
export class Heartbeat {
  readonly #options: HeartbeatOptions;
  #isConnected = false;
  /** A notice may have been missed, or its read has failed. */
  #lacksRecords = false;
  #quietUntil = 0;
  #format: number | undefined;
  #woken = new AbortController();

  constructor(options: HeartbeatOptions) {
    this.#options = options;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clusterStore, leases, changelog, logger } = this.#options;
    signal.addEventListener('abort', () => this.#woken.abort());
    while (!signal.aborted) {
      await sleep(this.#isConnected ? BEAT_MS : RECONNECT_MS, undefined, this.#woken).catch(() => {});
      if (signal.aborted) return;
      this.#woken = new AbortController();
      const earlier = leases.problem;
      try {
        await this.beat();
        if (earlier) logger.info('The database is back');
        // Not waited for: they may wait for the head, which only a later beat can free.
        for (const work of [this.#poll(), changelog.probeDatabase(), leases.acquireOwn()])
          work.catch((error: unknown) => this.#note(error));
      } catch (error) {
        this.#isConnected = false;
        clusterStore.disconnect();
        const problem = hasCode(error, 'DATABASE_UNAVAILABLE')
          ? error
          : new PortolanError('DATABASE_UNAVAILABLE', messageOf(error));
        if (error instanceof DatabaseReplaced) this.#note(error);
        else if (problem.message !== earlier?.message) logger.error(problem.message);
        leases.reportOutage(problem);
      }
    }
  }

  /** Rejects where the database is away, or this server may not be on it. */
  async beat(): Promise<void> {
    const { clusterStore, leases } = this.#options;
    if (!this.#isConnected) {
      await clusterStore.connect(leases.self.id, {
        onNotice: (notice) => this.#onNotice(notice),
        onLost: () => this.#woken.abort(),
      });
      this.#isConnected = true;
      this.#lacksRecords = true;
    }
    const format = await clusterStore.format();
    if (format !== (this.#format ??= format)) throw new DatabaseReplaced('upgraded by another server');
    await leases.renew();
    await clusterStore.evictStalled();
    if (this.#lacksRecords) void this.#readRecords();
  }

  async #poll(): Promise<void> {
    const { changelog } = this.#options;
    const impatience = setTimeout(
      () => changelog.health.report('read', 'The database is slow to answer, so the graph is behind.'),
      SLOW_POLL_MS,
    );
    await changelog.replicator.catchUp().finally(() => clearTimeout(impatience));
  }

  async #readRecords(serverId?: string): Promise<void> {
    if (!serverId) this.#lacksRecords = false;
    await this.#options.records.reloadOthers(serverId).catch(() => (this.#lacksRecords = true));
  }

  #onNotice(notice: Notice): void {
    const { changelog } = this.#options;
    if (notice.about === 'log')
      changelog.replicator.catchUpTo(notice.head).catch((error: unknown) => this.#note(error));
    else if (notice.about === 'records') void this.#readRecords(notice.serverId);
    else this.#woken.abort();
  }

  #note(error: unknown): void {
    const { leases, logger, onFatal } = this.#options;
    if (error instanceof DatabaseReplaced) return onFatal(error);
    // An outage is for the beat to report.
    if (leases.problem || performance.now() < this.#quietUntil) return;
    this.#quietUntil = performance.now() + QUIET_MS;
    logger.error(
      { err: error instanceof PortolanError ? undefined : error },
      `Following the log failed: ${messageOf(error)}`,
    );
  }
}
