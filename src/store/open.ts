// Connects to SQLite or PostgreSQL, migrates the database and returns its `Store`.
import { lastLineOf, PortolanError } from '../model/errors.js';
import { withoutCredentials } from '../model/secrets.js';
import type { Database } from './database.js';
import { migrate } from './migrations.js';
import { Store } from './store.js';

export type SqliteAddress = { readonly provider: 'sqlite'; readonly file: string };
export type PostgresqlAddress = { readonly provider: 'postgresql'; readonly url: string };
export type DatabaseAddress = SqliteAddress | PostgresqlAddress;

const ADVICE = {
  sqlite: 'Check its permissions, restore it from a backup, or move it away to start afresh.',
  postgresql: 'Check --database-url, and that PostgreSQL has that database.',
};
/** The system's codes, and the words of pg and of Prisma. */
const NO_ANSWER =
  /\bE(CONN\w+|NOENT|NOTFOUND|AI_AGAIN|TIMEDOUT|\w+UNREACH)\b|timeout|reach database|database system is|Connection terminated/;

/** Only the driver that is needed gets loaded. */
export async function connect(address: DatabaseAddress): Promise<Database> {
  return address.provider === 'sqlite'
    ? (await import('./sqlite.js')).openSqlite(address.file)
    : (await import('./postgresql.js')).openPostgresql(address.url);
}

/** How messages name it: without its password. */
export function labelOf(address: DatabaseAddress): string {
  return address.provider === 'sqlite' ? address.file : withoutCredentials(address.url);
}

export function throwOpenError(
  address: DatabaseAddress,
  advice = ADVICE[address.provider],
): (error: unknown) => never {
  return (error) => {
    const reason = error instanceof PortolanError ? error.extensions.reason : lastLineOf(error);
    // Only an outage has a reason. Any other error of ours already says what to do.
    if (typeof reason !== 'string') throw error;
    const message = `Cannot open the database ${labelOf(address)} (${reason}).`;
    if (address.provider === 'postgresql' && NO_ANSWER.test(reason))
      throw new PortolanError(
        'DATABASE_UNAVAILABLE',
        `${message} Check its address, and that PostgreSQL is running.`,
      );
    throw new PortolanError('BAD_INPUT', `${message} ${advice}`);
  };
}

/** Opens the database, and brings it to this version's format. */
export async function openStore(address: DatabaseAddress): Promise<Store> {
  const label = labelOf(address);
  const database = await connect(address).catch(throwOpenError(address));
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
    return throwOpenError(address)(error);
  }
}
