// Applies the SQL migrations in prisma/migrations, and those of the stored documents.
import { readdir, readFile } from 'node:fs/promises';
import { messageOf, PortolanError } from '../model/errors.js';
import { packagePath } from '../model/package.js';
import type { Database } from './database.js';
import { withholdStoredCredentials } from './withhold-stored-credentials.js';

/** These come after the SQL files, and are repeated if they are interrupted. */
const DOCUMENT_MIGRATIONS = new Map([['withhold_credentials', withholdStoredCredentials]]);

const folderOf = ({ provider }: Database): string => packagePath(`prisma/migrations/${provider}`);

async function listSqlFiles(database: Database): Promise<string[]> {
  const names = await readdir(folderOf(database)).catch((error: unknown) => {
    throw new PortolanError(
      'UNSUPPORTED',
      `Portolan's own files are incomplete (${messageOf(error)}). Install it again.`,
    );
  });
  return names.filter((name) => /^\w+\.sql$/.test(name)).toSorted();
}

/** In the order in which they apply. It rejects a database of a newer version. */
export async function findMissingMigrations(database: Database, label: string): Promise<string[]> {
  const known = [...(await listSqlFiles(database)), ...DOCUMENT_MIGRATIONS.keys()];
  const records = (await database.hasTable('portolan_migration'))
    ? await database.read((client) => client.migration.findMany())
    : [];
  const applied = records.map((record) => record.name);

  if (applied.some((name) => !known.includes(name))) {
    throw new PortolanError(
      'UNSUPPORTED',
      `The database ${label} was written by a newer Portolan. Upgrade Portolan, or use another database.`,
    );
  }
  return known.filter((name) => !applied.includes(name));
}

/** Applies the missing migrations. An SQL file is one transaction with its row in portolan_migration. */
export async function migrate(database: Database, label: string): Promise<void> {
  const isNew = !(await database.hasTable('portolan_migration'));
  for (const name of await findMissingMigrations(database, label)) {
    const rewriteDocuments = DOCUMENT_MIGRATIONS.get(name);
    if (rewriteDocuments) {
      if (!isNew) await rewriteDocuments(database);
      await database.write((client) => client.migration.create({ data: { name } }));
    } else {
      const sql = await readFile(`${folderOf(database)}/${name}`, 'utf8');
      await database.runScript(`${sql}\nINSERT INTO portolan_migration (name) VALUES ('${name}')`);
    }
  }
}
