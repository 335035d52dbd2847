// The servers that a PostgreSQL database knows, for commands that run beside them.
import { isDeepStrictEqual } from 'node:util';
import { PortolanError } from '../model/errors.js';
import { NOW_MS } from './cluster-store.js';
import type { Client, Database } from './database.js';
import { findMissingMigrations } from './migrations.js';
import { connect, labelOf, throwOpenError, type PostgresqlAddress } from './open.js';
import type { StoredRecord } from './record-store.js';
import { Statements } from './sql.js';

export interface StoredServer {
  readonly id: string;
  /** These three are null once its last lease has been deleted, or if it never had one. */
  readonly name: string | null;
  readonly host: string | null;
  readonly lastLeaseEndsAt: string | null;
  /** It has a lease, or a session: a frozen server keeps that after its leases have expired. */
  readonly isRunning: boolean;
  readonly records: readonly StoredRecord[];
}

const SERVERS = `
  SELECT id, server_name AS name, server_host AS host, expires_at::float8 AS "expiresAt",
    coalesce(expires_at > ${NOW_MS}, false) OR EXISTS (
      SELECT FROM pg_locks JOIN pg_database ON database = pg_database.oid
      WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 1
        AND (classid::bigint << 32 | objid::bigint) = hashtextextended(id, 0)
    ) AS "isRunning"
  FROM (SELECT server_id AS id FROM portolan_lease UNION SELECT server_id FROM portolan_record) AS ids
  LEFT JOIN LATERAL (
    SELECT * FROM portolan_lease WHERE server_id = ids.id ORDER BY expires_at DESC LIMIT 1
  ) AS lease ON true
  ORDER BY name, id`;

export function listServers(address: PostgresqlAddress): Promise<StoredServer[]> {
  return withDatabase(address, (database) => database.read(readServers));
}

/**
 * Deletes the records of a stopped server, unless they differ from those listed. Its expired leases stay: each has the
 * epoch that rejects a late write, and none keeps another server from taking it.
 */
export function deleteRecordsOf(address: PostgresqlAddress, listed: StoredServer): Promise<void> {
  const { id: serverId } = listed;
  return withDatabase(address, (database) =>
    database.write(async (client) => {
      const server = (await readServers(client)).find(({ id }) => id === serverId);
      // The lock that a server takes for its id, so that it cannot connect before this commits.
      const [{ isLocked }] = await client.$queryRaw<[{ isLocked: boolean }]>`
        SELECT pg_try_advisory_xact_lock(hashtextextended(${serverId}, 0)) AS "isLocked"`;
      if (!isLocked || server?.isRunning || !isDeepStrictEqual(server?.records, listed.records))
        throw new PortolanError(
          'CONFLICT',
          `The server ${listed.name ?? serverId} has started or changed meanwhile, so nothing was cleared.`,
        );
      await client.record.deleteMany({ where: { serverId } });
      await new Statements(database, client).notify({ about: 'records', serverId });
    }),
  );
}

async function readServers(client: Client): Promise<StoredServer[]> {
  type ServerRow = Pick<StoredServer, 'id' | 'name' | 'host' | 'isRunning'> & { expiresAt: number | null };
  const servers = await client.$queryRawUnsafe<ServerRow[]>(SERVERS);
  const records = await client.record.findMany({ orderBy: { id: 'asc' } });
  return servers.map(({ expiresAt, ...server }) => ({
    ...server,
    lastLeaseEndsAt: expiresAt === null ? null : new Date(expiresAt).toISOString(),
    records: records
      .filter(({ serverId }) => serverId === server.id)
      .map(({ document }) => JSON.parse(document) as StoredRecord),
  }));
}

/** It does not migrate, which would stop the running servers of an older version. */
async function withDatabase<T>(
  address: PostgresqlAddress,
  use: (database: Database) => Promise<T>,
): Promise<T> {
  const [database, label] = [await connect(address), labelOf(address)];
  try {
    if (!(await database.hasTable('portolan_migration')))
      throw new PortolanError('NOT_FOUND', `No Portolan server has used ${label}. Check --database-url.`);
    if ((await findMissingMigrations(database, label)).length > 0)
      throw new PortolanError('UNSUPPORTED', `${label} is of an older Portolan. Upgrade its servers first.`);
    return await use(database);
  } catch (error) {
    return throwOpenError(address)(error);
  } finally {
    await database.close();
  }
}
