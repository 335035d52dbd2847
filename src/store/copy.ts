// Copies a SQLite database into an empty PostgreSQL database, in one transaction.
import { constants, copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { badInput, codeOf, lastLineOf, PortolanError } from '../model/errors.js';
import { Connections } from './connections.js';
import { copyTable, listTables, type Row } from './copy-table.js';
import type { Database } from './database.js';
import { findMissingMigrations, migrate } from './migrations.js';
import { connect, labelOf, throwOpenError, type PostgresqlAddress, type SqliteAddress } from './open.js';
import { openSqlite } from './sqlite.js';

export interface CopyOptions {
  readonly source: SqliteAddress;
  readonly target: PostgresqlAddress;
  /** The id of the source's server. */
  readonly oldServerId: string;
  /** The id that it has on PostgreSQL. It is asked for once both databases have passed their checks. */
  readonly ensureNewServerId: () => Promise<string>;
  readonly onProgress?: (table: string, rowCount: number) => void;
}

/** Returns the number of rows in each table. The source is only read. */
export async function copyDatabase(options: CopyOptions): Promise<Map<string, number>> {
  const { file } = options.source;
  const source = await openSqlite(file, { isReadOnly: true }).catch(
    throwOpenError(options.source, "Run this as the server's user."),
  );
  try {
    const counts = await source.withSetUpLock(async () => {
      const databaseId = await readDatabaseId(source);
      if (!databaseId) throw badInput('--from', `${file} is not a Portolan database.`);
      const isCurrent = (await findMissingMigrations(source, file)).length === 0;
      return withEmptyTarget(options.target, databaseId, () =>
        isCurrent ? copyRows(source, options) : withUpgradedCopy(file, (copy) => copyRows(copy, options)),
      );
    });
    if (counts) return counts;
    throw new PortolanError('CONFLICT', `A Portolan server or another copy is using ${file}. Stop it first.`);
  } catch (error) {
    if (error instanceof PortolanError) throw error;
    throw badInput('--from', `Cannot read ${file} (${lastLineOf(error)}). Nothing was copied.`);
  } finally {
    await source.close();
  }
}

/** Raw, since the Prisma client would also select the columns that an older version lacks. */
async function readDatabaseId(database: Database): Promise<string | undefined> {
  if (!(await database.hasTable('portolan_head'))) return undefined;
  const [head] = await database.read(
    (client) => client.$queryRaw<{ id: string }[]>`SELECT database_id AS id FROM portolan_head`,
  );
  return head?.id;
}

/** Creates the target's tables, and runs `fill` while a server that starts there waits. */
async function withEmptyTarget<T>(
  address: PostgresqlAddress,
  sourceId: string,
  fill: () => Promise<T>,
): Promise<T | null> {
  const [target, label] = [await connect(address), labelOf(address)];
  // Every server writes the head when it starts, so this also finds one that is running.
  const checkEmpty = async (): Promise<void> => {
    const id = await readDatabaseId(target);
    if (id === undefined) return;
    throw new PortolanError(
      'CONFLICT',
      id === sourceId
        ? `${label} already has a copy of this database. To copy it again, create a new database.`
        : `A Portolan server has already used ${label}, and databases cannot be merged. Create a new database.`,
    );
  };
  try {
    // A lock of its own, so that the job queue's tables also exist before anything is copied.
    await target.withSetUpLock(() => checkEmpty().then(() => migrate(target, label)));
    return await target.withSetUpLock(() => checkEmpty().then(fill));
  } catch (error) {
    return throwOpenError(address, 'Check the URL, and that its role owns that database.')(error);
  } finally {
    await target.close();
  }
}

/** An older version's database is migrated in a temporary copy, so that the older version can still open it. */
async function withUpgradedCopy<T>(file: string, use: (copy: Database) => Promise<T>): Promise<T> {
  // The name is fixed, so that the next attempt removes what a kill has left.
  const directory = `${file}.migrating-for-copy`;
  const remove = (): Promise<void> => rm(directory, { recursive: true, force: true });
  const copyPath = join(directory, 'portolan.db');
  let copy: Database | undefined;
  try {
    await remove();
    await mkdir(directory, { mode: 0o700 });
    await copyFile(file, copyPath, constants.COPYFILE_FICLONE);
    await copyFile(`${file}-wal`, `${copyPath}-wal`).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
    copy = await openSqlite(copyPath);
    await migrate(copy, file);
    return await use(copy);
  } catch (error) {
    if (error instanceof PortolanError) throw error;
    throw badInput(
      '--from',
      `Cannot migrate ${file} in ${directory} (${lastLineOf(error)}). Nothing was copied.`,
    );
  } finally {
    await copy?.close();
    await remove();
  }
}

async function copyRows(source: Database, options: CopyOptions): Promise<Map<string, number>> {
  const { target, oldServerId, onProgress } = options;
  const newServerId = await options.ensureNewServerId();
  const convert = (row: Row): Row => withServerId(row, oldServerId, newServerId);
  // Not through Prisma, whose transactions have a time limit.
  const connections = new Connections(target.url);
  try {
    const session = await connections.openSession();
    await session.query('BEGIN');
    const counts = new Map<string, number>();
    for (const table of await listTables(source)) {
      const report = (rowCount: number): void => onProgress?.(table, rowCount);
      counts.set(table, await copyTable(source, session, table, convert, report));
    }
    await session.query('COMMIT');
    await session.end();
    return counts;
  } catch (error) {
    throw new PortolanError(
      'DATABASE_UNAVAILABLE',
      `Copying to ${labelOf(target)} failed (${lastLineOf(error)}). It has no partial copy, so you can try again.`,
    );
  } finally {
    await connections.close();
  }
}

/** A server's id is on its records, and in the `vantage` of each runtime, whose endpoint is valid only there. */
function withServerId(row: Row, oldId: string, newId: string): Row {
  if (row.server_id === oldId) return { ...row, server_id: newId };
  if ((row.type ?? row.topic) !== 'container-runtime') return row;
  const document = JSON.stringify(JSON.parse(String(row.document)), (field, value: unknown) =>
    field === 'serverId' && value === oldId ? newId : value,
  );
  return { ...row, document };
}
