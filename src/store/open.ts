// Connects to SQLite or PostgreSQL, migrates the database and returns its `Store`.
import { lastLineOf, PortolanError } from '../model/errors.js';
import { withoutCredentials } from '../model/secrets.js';
import type { Database } from './database.js';
import { migrate } from './migrations.js';
import { Store } from './store.js';

export type DatabaseAddress =
  | { readonly provider: 'sqlite'; readonly file: string }
  | { readonly provider: 'postgresql'; readonly url: string };

const ADVICE = {
  sqlite: 'Check its permissions, restore it from a backup, or move it away to start afresh.',
  postgresql: 'Check --database-url, and that PostgreSQL is running and has that database.',
};

/** Only the driver that is needed gets loaded. */
export async function connect(address: DatabaseAddress): Promise<Database> {
  return address.provider === 'sqlite'
    ? (await import('./sqlite.js')).openSqlite(address.file)
    : (await import('./postgresql.js')).openPostgresql(address.url);
}

/** Opens the database, and brings it to this version's format. */
export async function openStore(address: DatabaseAddress): Promise<Store> {
  const label = address.provider === 'sqlite' ? address.file : withoutCredentials(address.url);
  const throwOpenError = (error: unknown): never => {
    if (error instanceof PortolanError && error.code !== 'DATABASE_UNAVAILABLE') throw error;
    const reason = error instanceof PortolanError ? String(error.extensions.reason) : lastLineOf(error);
    throw new PortolanError(
      'BAD_INPUT',
      `Cannot open the database ${label} (${reason}). ${ADVICE[address.provider]}`,
    );
  };
  const database = await connect(address).catch(throwOpenError);
  try {
    const store = await database.withSetUpLock(async () => {
      await migrate(database, label);
      return Store.open(database);
    });
    if (store) return store;
    throw new PortolanError(
      'CONFLICT',
      `Another Portolan server is using ${label}, and a SQLite database has one server. ` +
        'Stop that one, give this one its own --data-dir, or put both on PostgreSQL with --database-url.',
    );
  } catch (error) {
    await database.close();
    return throwOpenError(error);
  }
}
