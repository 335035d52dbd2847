import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Ledger } from '../ledger/ledger.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { Commons } from '../store/commons.js';
import type { Notice } from '../store/database.js';
import { DatabaseReplaced } from '../store/store.js';
import type { Peers } from './peers.js';

/** A lease outlasts three missed beats. This is also the poll behind the notices. */
const BEAT_MS = 2000;
const RECONNECT_MS = 500;
const QUIET_MS = 60_000;
const SLOW_POLL_MS = 10_000;

/** What reads the other servers' records. */
export interface Follower {
  /** Without a server's id, all of them. */
  reloadOthers(serverId?: string): Promise<void>;
}

export interface HeartbeatOptions {
  readonly commons: Commons;
  readonly peers: Peers;
  readonly ledger: Ledger;
  readonly follower: Follower;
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

  async keepUp(signal: AbortSignal): Promise<void> {
    const { commons, peers, ledger, logger } = this.#options;
    signal.addEventListener('abort', () => this.#woken.abort());
    while (!signal.aborted) {
      await sleep(this.#isConnected ? BEAT_MS : RECONNECT_MS, undefined, this.#woken).catch(() => {});
      if (signal.aborted) return;
      this.#woken = new AbortController();
      const earlier = peers.problem;
      try {
        await this.beat();
        if (earlier) logger.info('The database is back');
        // Not waited for: they may wait for the head, which only a later beat can free.
        for (const work of [this.#poll(), ledger.probe(), peers.takeOwn()])
          work.catch((error: unknown) => this.#note(error));
      } catch (error) {
        this.#isConnected = false;
        commons.disconnect();
        const problem = hasCode(error, 'DATABASE_UNAVAILABLE')
          ? error
          : new PortolanError('DATABASE_UNAVAILABLE', messageOf(error));
        if (error instanceof DatabaseReplaced) this.#note(error);
        else if (problem.message !== earlier?.message) logger.error(problem.message);
        peers.loseTouch(problem);
      }
    }
  }

  /** Rejects where the database is away, or this server may not be on it. */
  async beat(): Promise<void> {
    const { commons, peers } = this.#options;
    if (!this.#isConnected) {
      await commons.attend(peers.self.id, {
        hear: (notice) => this.#hear(notice),
        onLost: () => this.#woken.abort(),
      });
      this.#isConnected = true;
      this.#lacksRecords = true;
    }
    const format = await commons.format();
    if (format !== (this.#format ??= format)) throw new DatabaseReplaced('upgraded by another server');
    await peers.renew();
    await commons.evictStalled();
    if (this.#lacksRecords) void this.#readRecords();
  }

  async #poll(): Promise<void> {
    const { ledger } = this.#options;
    const impatience = setTimeout(
      () => ledger.noteTrouble('read', 'The database is slow to answer, so the graph is behind.'),
      SLOW_POLL_MS,
    );
    await ledger.catchUp().finally(() => clearTimeout(impatience));
  }

  async #readRecords(serverId?: string): Promise<void> {
    if (!serverId) this.#lacksRecords = false;
    await this.#options.follower.reloadOthers(serverId).catch(() => (this.#lacksRecords = true));
  }

  #hear(notice: Notice): void {
    const { ledger } = this.#options;
    if (notice.about === 'log') ledger.reach(notice.head).catch((error: unknown) => this.#note(error));
    else if (notice.about === 'records') void this.#readRecords(notice.serverId);
    else this.#woken.abort();
  }

  #note(error: unknown): void {
    const { peers, logger, onFatal } = this.#options;
    if (error instanceof DatabaseReplaced) return onFatal(error);
    // An outage is for the beat to report.
    if (peers.problem || performance.now() < this.#quietUntil) return;
    this.#quietUntil = performance.now() + QUIET_MS;
    logger.error(
      { err: error instanceof PortolanError ? undefined : error },
      `Following the log failed: ${messageOf(error)}`,
    );
  }
}
