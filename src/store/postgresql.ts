import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Client, Database, Work } from './database.js';
import { PrismaClient } from './generated/postgresql/client.js';

/** "port" in ASCII. Advisory locks are per database, so any number that others are unlikely to take will do. */
const SERVER_LOCK = 0x706f7274;
/** Loading a large graph is one transaction; Prisma's default of 5 s is too short for it. */
const TRANSACTION_LIMITS = { maxWait: 10_000, timeout: 120_000 };

export async function openPostgresql(connectionString: string): Promise<Database> {
  const options = { connectionString, connectionTimeoutMillis: 5000, keepAlive: true };
  const session = new pg.Client(options);
  // A lost idle connection is no failure of its own: the next query reconnects, or reports it.
  session.on('error', () => {});
  await session.connect();

  const client = new PrismaClient({ adapter: new PrismaPg(options) });
  const transaction = <T>(isolationLevel: 'RepeatableRead' | 'ReadCommitted', work: Work<T>): Promise<T> =>
    client.$transaction((inside) => work(inside as unknown as Client), {
      isolationLevel,
      ...TRANSACTION_LIMITS,
    });
  const ask = async (condition: string, value: unknown): Promise<boolean> =>
    (await session.query<{ yes: boolean }>(`SELECT ${condition} AS yes`, [value])).rows[0]?.yes ?? false;

  return {
    provider: 'postgresql',
    jsonRows: 'json_array_elements($1::json)',
    read: (work) => transaction('RepeatableRead', work),
    write: (work) => transaction('ReadCommitted', work),
    hasTable: (name) => ask('to_regclass($1) IS NOT NULL', name),
    async runScript(sql) {
      // The statements of one simple query are one transaction.
      await session.query(sql);
    },
    claim: () => ask('pg_try_advisory_lock($1)', SERVER_LOCK),
    async close() {
      await client.$disconnect();
      await session.end();
    },
  };
}
