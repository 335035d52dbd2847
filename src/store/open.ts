import { messageOf, PortolanError } from '../model/errors.js';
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

/** Opens the database as its only server, and brings it to this version's format. */
export async function openStore(address: DatabaseAddress): Promise<Store> {
  const label = address.provider === 'sqlite' ? address.file : withoutCredentials(address.url);
  let database: Database | undefined;
  try {
    database = await connect(address);
    if (!(await database.claim())) {
      throw new PortolanError(
        'CONFLICT',
        `Another Portolan server is using ${label}, and a database has one server. ` +
          'Stop that one, or give this one its own --data-dir or --database-url.',
      );
    }
    await migrate(database, label);
    return await Store.open(database);
  } catch (error) {
    await database?.close();
    if (error instanceof PortolanError) throw error;
    const reason = messageOf(error).trim().split('\n').at(-1) || 'no answer';
    throw new PortolanError(
      'BAD_INPUT',
      `Cannot open the database ${label} (${reason}). ${ADVICE[address.provider]}`,
    );
  }
}
