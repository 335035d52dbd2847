// The SQLite implementation of `Database`, which one server locks for itself.
import { mkdir, open, realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import pLimit from 'p-limit';
import { messageOf, PortolanError } from '../model/errors.js';
import type { Database, Value, Work } from './database.js';
import { PrismaClient } from './generated/sqlite/client.js';

/** SQLite takes 32,766 parameters. */
const ROWS_PER_STATEMENT = 1000;
const UNTYPED_ARG = { scalarType: 'unknown', arity: 'scalar' } as const;

const statement = (sql: string, args: Value[] = []) => ({ sql, args, argTypes: args.map(() => UNTYPED_ARG) });
/** Prisma has two names for it. */
const isBusy = (error: unknown): boolean =>
  /SQLITE_BUSY|SocketTimeout|Operation has timed out/.test(messageOf(error));
const adapterFor = (path: string): PrismaLibSql => new PrismaLibSql({ url: pathToFileURL(path).href });

export async function openSqlite(file: string, { isReadOnly = false } = {}): Promise<Database> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  // SQLite would make the file readable by all, and would not say why it cannot open one.
  await (await open(file, 'a', 0o600)).close();
  const path = await realpath(file);

  const adapter = adapterFor(path);
  const connection = await adapter.connect();
  const lock = await adapterFor(`${path}.lock`).connect();
  const { provider, adapterName } = adapter;
  const client = new PrismaClient({ adapter: { provider, adapterName, connect: async () => connection } });

  // For each `$transaction` libsql opens a connection, forgets the pragmas and leaves the old one to the garbage
  // collector. So transactions run one at a time on a single connection.
  const withLock = pLimit(1);
  const transaction = <T>(begin: string, work: Work<T>): Promise<T> =>
    withLock(async () => {
      await connection.executeRaw(statement(begin));
      try {
        const result = await work(client);
        await connection.executeRaw(statement('COMMIT'));
        return result;
      } catch (error) {
        // After some errors, such as a full disk, SQLite has already rolled back.
        await connection.executeRaw(statement('ROLLBACK')).catch(() => {});
        throw error;
      }
    });

  return {
    provider: 'sqlite',
    clusterStore: null,
    // Bypasses the Prisma client, which would copy and escape megabytes of values several times.
    async runOnRows(_, { types, values }, buildStatement) {
      const row = `(${types.map(() => '?').join()})`;
      for (let start = 0; start < values.length; start += ROWS_PER_STATEMENT) {
        const chunk = values.slice(start, start + ROWS_PER_STATEMENT);
        await connection.executeRaw(
          statement(buildStatement(`VALUES ${chunk.map(() => row).join()}`), chunk.flat()),
        );
      }
    },
    read: (work) => transaction('BEGIN', work),
    write: (work) => transaction('BEGIN IMMEDIATE', work),
    async hasTable(name) {
      const tables = await client.$queryRaw<unknown[]>`SELECT 1 FROM sqlite_master WHERE name = ${name}`;
      return tables.length > 0;
    },
    // With foreign keys on, rebuilding a table would delete its children's rows.
    runScript: (sql) =>
      connection.executeScript(`PRAGMA foreign_keys=OFF; BEGIN; ${sql}; COMMIT; PRAGMA foreign_keys=ON;`),
    compact: () => connection.executeScript('VACUUM; PRAGMA wal_checkpoint(TRUNCATE);'),
    // The lock lasts until this process closes or dies.
    async withSetUpLock(setUp) {
      try {
        await lock.executeRaw(statement('BEGIN EXCLUSIVE'));
      } catch (error) {
        if (isBusy(error)) return null;
        throw error;
      }
      const mode = isReadOnly ? 'query_only=ON' : 'journal_mode=WAL';
      try {
        // The timeout comes first, since a server that was just killed may still hold the file.
        await connection.executeScript(`PRAGMA busy_timeout=2000; PRAGMA ${mode};`);
        return await setUp();
      } catch (error) {
        if (!isBusy(error)) throw error;
        throw new PortolanError('CONFLICT', `Another program has locked ${file}. Close it, and try again.`);
      }
    },
    close: () =>
      withLock(async () => {
        await client.$disconnect();
        await connection.dispose();
        // Disposing alone leaves the lock held until garbage collection.
        await lock.executeRaw(statement('ROLLBACK')).catch(() => {});
        await lock.dispose();
      }),
  };
}
