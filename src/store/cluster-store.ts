// What the servers of one PostgreSQL coordinate through: leases, notices and jobs.
import pLimit from 'p-limit';
import type pg from 'pg';
import { PortolanError } from '../model/errors.js';
import { APPLICATION_NAME, explainOutage, type Connections } from './connections.js';
import { Jobs } from './jobs.js';
import { CHANNEL, type Notice } from './notices.js';

/** PostgreSQL's clock, which all its servers share. */
const NOW_MS = '(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
/** A server that has not renewed a lease for this long is taken to be gone. */
const LEASE_MS = 8000;
/** A transaction takes milliseconds. One that has waited this long for its server must not hold up the others. */
const STALLED_MS = 5000;
const SESSION_TIMEOUT_MS = 5000;
const FORGOTTEN_AFTER_MS = 30 * 24 * 60 * 60_000;
/** So that the lock of a server whose machine lost power is free again in about ten seconds. */
const KEEPALIVES =
  'SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3';
const TELL_OF_LEASES = `pg_notify('${CHANNEL}', '${JSON.stringify({ about: 'leases' } satisfies Notice)}')`;

/** A server, as the others know it. */
export interface ServerInfo {
  /** It belongs to the data directory, and so outlasts the process. */
  readonly id: string;
  readonly name: string;
  readonly host: string;
}

export interface LeaseToken {
  readonly subject: string;
  readonly epoch: number;
}

export interface LeaseRow extends LeaseToken {
  readonly holder: ServerInfo;
  /** Negative once it has expired. */
  readonly remainingMs: number;
}

export interface Listener {
  onNotice(notice: Notice): void;
  onLost(): void;
}

/** Anybody may notify the channel. What cannot be read prompts a heartbeat, which reads everything. */
function noticeIn(payload = ''): Notice {
  try {
    return { ...(JSON.parse(payload) as Notice) };
  } catch {
    return { about: 'leases' };
  }
}

export class ClusterStore {
  readonly jobs: Jobs;
  readonly #connections: Connections;
  readonly #inTurn = pLimit(1);
  #session: pg.Client | undefined;

  constructor(connections: Connections) {
    this.#connections = connections;
    this.jobs = new Jobs(connections.pool);
  }

  /** Opens the server's session. Its lock, which a kill frees, shows that no other process has this id. */
  async connect(serverId: string, listener: Listener): Promise<void> {
    const session = await this.#connections.openSession(SESSION_TIMEOUT_MS).catch(explainOutage);
    this.#session = session;
    session.on('notification', ({ payload }) => listener.onNotice(noticeIn(payload)));
    session.on('end', () => this.#session === session && listener.onLost());
    const locked = await this.#ask('SELECT WHERE pg_try_advisory_lock(hashtextextended($1, 0))', [serverId]);
    if (locked.length === 0) {
      throw new PortolanError(
        'CONFLICT',
        'Another server on this database has the same data directory, or a copy of it. ' +
          'Stop that one, or give this one a --data-dir of its own.',
      );
    }
    await this.#ask(`${KEEPALIVES}; LISTEN ${CHANNEL}`);
    await this.#ask(`DELETE FROM portolan_lease WHERE expires_at < ${NOW_MS} - ${FORGOTTEN_AFTER_MS}`);
  }

  /** Ends the session, and all that waits for the database. */
  disconnect(): void {
    this.#session = undefined;
    this.#connections.cut();
  }

  /** Renews those of `held` that nobody has taken since, also expired ones, and gives all leases. */
  async renew(serverId: string, held: readonly LeaseToken[]): Promise<LeaseRow[]> {
    await this.#ask(
      `UPDATE portolan_lease SET expires_at = ${NOW_MS} + ${LEASE_MS}
       WHERE server_id = $1 AND (subject, epoch) IN (SELECT * FROM unnest($2::text[], $3::int[]))`,
      [serverId, held.map(({ subject }) => subject), held.map(({ epoch }) => epoch)],
    );
    return this.#ask<LeaseRow>(
      `SELECT subject, epoch, (expires_at - ${NOW_MS})::float8 AS "remainingMs",
         json_build_object('id', server_id, 'name', server_name, 'host', server_host) AS holder
       FROM portolan_lease`,
    );
  }

  /** Ends the transactions of servers that were frozen or cut off in the middle of one, which frees the head. */
  async evictStalled(): Promise<void> {
    await this.#ask(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE datname = current_database() AND usename = session_user AND application_name = $1
         AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
         AND state_change < clock_timestamp() - interval '${STALLED_MS} ms'`,
      [APPLICATION_NAME],
    );
  }

  /** How many migrations the database has had. */
  async format(): Promise<number> {
    return (await this.#ask('SELECT FROM portolan_migration')).length;
  }

  /**
   * Gives `taker` a lease that has expired or that the server `fromId` has, and says its epoch. It waits for the
   * head, so no write of the last holder's can follow.
   */
  async assign(subject: string, taker: ServerInfo, fromId: string): Promise<number | null> {
    const { rows } = await this.#connections.pool
      .query<LeaseToken>(
        `INSERT INTO portolan_lease AS old (subject, server_id, server_name, server_host, epoch, expires_at)
         SELECT $1, $2, $3, $4, 1, ${NOW_MS} + ${LEASE_MS} FROM (SELECT FROM portolan_head FOR UPDATE) AS head
         ON CONFLICT (subject) DO UPDATE
           SET (server_id, server_name, server_host, epoch, expires_at) =
             ($2, $3, $4, old.epoch + 1, excluded.expires_at)
           WHERE old.server_id = $5 OR old.expires_at <= ${NOW_MS}
         RETURNING epoch, ${TELL_OF_LEASES}`,
        [subject, taker.id, taker.name, taker.host, fromId],
      )
      .catch(explainOutage);
    return rows[0]?.epoch ?? null;
  }

  async release(serverId: string, { subject, epoch }: LeaseToken): Promise<void> {
    await this.#ask(
      `UPDATE portolan_lease SET epoch = epoch + 1, expires_at = ${NOW_MS}
       WHERE subject = $1 AND epoch = $2 AND server_id = $3 RETURNING ${TELL_OF_LEASES}`,
      [subject, epoch, serverId],
    );
  }

  async #ask<Row extends object>(sql: string, values?: unknown[]): Promise<Row[]> {
    const result = this.#inTurn(
      () => this.#session?.query<Row>(sql, values) ?? Promise.reject(new Error('not connected')),
    );
    return (await result.catch(explainOutage)).rows;
  }
}
