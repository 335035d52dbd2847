// The PostgreSQL implementation of `Database`, which several servers can share.
import { PrismaPg } from '@prisma/adapter-pg';
import { ClusterStore } from './cluster-store.js';
import { Connections, explainOutage } from './connections.js';
import type { Client, Database, Work } from './database.js';
import { PrismaClient } from './generated/postgresql/client.js';
import { migrateJobs } from './jobs.js';

/** "port" in ASCII. Advisory locks are per database, so any number that others are unlikely to take will do. */
const SET_UP_LOCK = 0x706f7274;
/** Loading a large graph is one transaction; Prisma's default of 5 s is too short for it. */
const TRANSACTION_LIMITS = { maxWait: 10_000, timeout: 120_000 };

export function openPostgresql(connectionString: string): Database {
  const connections = new Connections(connectionString);
  const { pool } = connections;
  const client = new PrismaClient({ adapter: new PrismaPg(pool) });
  const transaction = <T>(isolationLevel: 'RepeatableRead' | 'ReadCommitted', work: Work<T>): Promise<T> =>
    client
      .$transaction((tx) => work(tx as unknown as Client), { isolationLevel, ...TRANSACTION_LIMITS })
      .catch(explainOutage);

  return {
    provider: 'postgresql',
    clusterStore: new ClusterStore(connections),
    runOnRows(tx, { types, values }, buildStatement) {
      const columns = types.map((type, index) => `CAST(value->>${index} AS ${type})`);
      const query = `SELECT ${columns.join()} FROM json_array_elements($1::json)`;
      return tx.$executeRawUnsafe(buildStatement(query), JSON.stringify(values));
    },
    read: (work) => transaction('RepeatableRead', work),
    write: (work) => transaction('ReadCommitted', work),
    hasTable: async (name) =>
      (await pool.query('SELECT WHERE to_regclass($1) IS NOT NULL', [name])).rowCount === 1,
    async runScript(sql) {
      // The statements of one simple query are one transaction.
      await pool.query(sql);
    },
    async compact() {
      const session = await connections.openSession();
      await session
        .query('VACUUM FULL portolan_resource, portolan_log, portolan_record')
        .finally(() => session.end());
    },
    async withSetUpLock(setUp) {
      const session = await connections.openSession();
      try {
        await session.query('SELECT pg_advisory_lock($1)', [SET_UP_LOCK]);
        const result = await setUp();
        await migrateJobs(pool);
        return result;
      } finally {
        await session.end();
      }
    },
    async close() {
      await client.$disconnect();
      await connections.close();
    },
  };
}
