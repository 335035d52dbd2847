// Coordinates the servers that share a PostgreSQL database, through leases, notices (NOTIFY) and jobs.
import pLimit from 'p-limit';
import type pg from 'pg';
import { PortolanError } from '../model/errors.js';
import { APPLICATION_NAME, explainOutage, type Connections } from './connections.js';
import { Jobs } from './jobs.js';
import { CHANNEL, type Notification } from './notifications.js';

/** PostgreSQL's clock, which all its servers share. */
export const NOW_MS = '(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
/** A server that has not renewed a lease for this long is taken to be gone. */
const LEASE_MS = 8000;
/** A transaction takes milliseconds. One that has waited this long for its server must not hold up the others. */
const STALLED_MS = 5000;
const SESSION_TIMEOUT_MS = 5000;
const EXPIRED_LEASE_TTL_MS = 30 * 24 * 60 * 60_000;
/** So that the lock of a server whose machine lost power is free again in about ten seconds. */
const KEEPALIVES =
  'SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3';
const NOTIFY_LEASES = `pg_notify('${CHANNEL}', '${JSON.stringify({ about: 'leases' } satisfies Notification)}')`;

/** A server's identity in the cluster. */
export interface ServerInfo {
  /** Tied to the data directory, so it survives a restart. */
  readonly id: string;
  readonly name: string;
  readonly host: string;
}

export interface LeaseToken {
  /** The lease's key, such as `runtime <id>` (see cluster/lease-keys.ts). Named after its SQL column. */
  readonly subject: string;
  /** Incremented each time the lease is assigned or released, which invalidates older tokens. */
  readonly epoch: number;
}

export interface LeaseRow extends LeaseToken {
  readonly holder: ServerInfo;
  /** Negative once it has expired. */
  readonly remainingMs: number;
}

export interface Listener {
  onNotification(notification: Notification): void;
  onLost(): void;
}

/** Any client can notify the channel. An unparsable payload triggers a heartbeat, which re-reads everything. */
function parseNotification(payload = ''): Notification {
  try {
    return { ...(JSON.parse(payload) as Notification) };
  } catch {
    return { about: 'leases' };
  }
}

export class ClusterStore {
  readonly jobs: Jobs;
  readonly #connections: Connections;
  readonly #withSessionLock = pLimit(1);
  #session: pg.Client | undefined;

  constructor(connections: Connections) {
    this.#connections = connections;
    this.jobs = new Jobs(connections.pool);
  }

  /** Opens the server's session. Its advisory lock, freed if the process dies, ensures that no other process has this id. */
  async connect(serverId: string, listener: Listener): Promise<void> {
    const session = await this.#connections.openSession(SESSION_TIMEOUT_MS).catch(explainOutage);
    this.#session = session;
    session.on('notification', ({ payload }) => listener.onNotification(parseNotification(payload)));
    session.on('end', () => this.#session === session && listener.onLost());
    const locked = await this.#query('SELECT WHERE pg_try_advisory_lock(hashtextextended($1, 0))', [
      serverId,
    ]);
    if (locked.length === 0) {
      throw new PortolanError(
        'CONFLICT',
        'Another server on this database has the same data directory, or a copy of it. ' +
          'Stop that one, or give this one a --data-dir of its own.',
      );
    }
    await this.#query(`${KEEPALIVES}; LISTEN ${CHANNEL}`);
    await this.#query(`DELETE FROM portolan_lease WHERE expires_at < ${NOW_MS} - ${EXPIRED_LEASE_TTL_MS}`);
  }

  /** Closes the session, and fails every query in progress. */
  disconnect(): void {
    this.#session = undefined;
    this.#connections.destroyAll();
  }

  /** Renews the leases in `held` that no other server has acquired since, even expired ones, and returns all leases. */
  async renew(serverId: string, held: readonly LeaseToken[]): Promise<LeaseRow[]> {
    await this.#query(
      `UPDATE portolan_lease SET expires_at = ${NOW_MS} + ${LEASE_MS}
       WHERE server_id = $1 AND (subject, epoch) IN (SELECT * FROM unnest($2::text[], $3::int[]))`,
      [serverId, held.map(({ subject }) => subject), held.map(({ epoch }) => epoch)],
    );
    return this.#query<LeaseRow>(
      `SELECT subject, epoch, (expires_at - ${NOW_MS})::float8 AS "remainingMs",
         json_build_object('id', server_id, 'name', server_name, 'host', server_host) AS holder
       FROM portolan_lease`,
    );
  }

  /** Terminates the transactions of servers that froze or disconnected midway, which frees the head's row lock. */
  async evictStalled(): Promise<void> {
    await this.#query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE datname = current_database() AND usename = session_user AND application_name = $1
         AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
         AND state_change < clock_timestamp() - interval '${STALLED_MS} ms'`,
      [APPLICATION_NAME],
    );
  }

  async countMigrations(): Promise<number> {
    return (await this.#query('SELECT FROM portolan_migration')).length;
  }

  /**
   * Assigns `newHolder` a lease that has expired or that the server `fromId` holds, and returns its epoch. It locks the
   * head row, so no write by the previous holder can commit afterwards.
   */
  async assign(subject: string, newHolder: ServerInfo, fromId: string): Promise<number | null> {
    const { rows } = await this.#connections.pool
      .query<LeaseToken>(
        `INSERT INTO portolan_lease AS old (subject, server_id, server_name, server_host, epoch, expires_at)
         SELECT $1, $2, $3, $4, 1, ${NOW_MS} + ${LEASE_MS} FROM (SELECT FROM portolan_head FOR UPDATE) AS head
         ON CONFLICT (subject) DO UPDATE
           SET (server_id, server_name, server_host, epoch, expires_at) =
             ($2, $3, $4, old.epoch + 1, excluded.expires_at)
           WHERE old.server_id = $5 OR old.expires_at <= ${NOW_MS}
         RETURNING epoch, ${NOTIFY_LEASES}`,
        [subject, newHolder.id, newHolder.name, newHolder.host, fromId],
      )
      .catch(explainOutage);
    return rows[0]?.epoch ?? null;
  }

  async release(serverId: string, { subject, epoch }: LeaseToken): Promise<void> {
    await this.#query(
      `UPDATE portolan_lease SET epoch = epoch + 1, expires_at = ${NOW_MS}
       WHERE subject = $1 AND epoch = $2 AND server_id = $3 RETURNING ${NOTIFY_LEASES}`,
      [subject, epoch, serverId],
    );
  }

  async #query<Row extends object>(sql: string, values?: unknown[]): Promise<Row[]> {
    const result = this.#withSessionLock(
      () => this.#session?.query<Row>(sql, values) ?? Promise.reject(new Error('not connected')),
    );
    return (await result.catch(explainOutage)).rows;
  }
}
