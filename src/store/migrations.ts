// Applies the SQL migrations in prisma/migrations, and those of the stored documents.
import { readdir, readFile } from 'node:fs/promises';
import { PortolanError } from '../model/errors.js';
import type { Database } from './database.js';
import { withholdStoredCredentials } from './withhold-stored-credentials.js';

const MIGRATIONS = new URL('../../prisma/migrations/', import.meta.url);

/** These come after the SQL files, and are repeated if they are interrupted. */
const DOCUMENT_MIGRATIONS = new Map([['withhold_credentials', withholdStoredCredentials]]);

/** Applies the missing migrations. An SQL file is one transaction with its row in portolan_migration. */
export async function migrate(database: Database, label: string): Promise<void> {
  const folder = new URL(`${database.provider}/`, MIGRATIONS);
  const known = (await readdir(folder)).filter((name) => /^\w+\.sql$/.test(name)).toSorted();
  const records = (await database.hasTable('portolan_migration'))
    ? await database.read((client) => client.migration.findMany())
    : [];
  const applied = records.map((record) => record.name);

  if (applied.some((name) => !known.includes(name) && !DOCUMENT_MIGRATIONS.has(name))) {
    throw new PortolanError(
      'UNSUPPORTED',
      `The database ${label} was written by a newer Portolan. Upgrade Portolan, or use another database.`,
    );
  }
  for (const name of known.filter((each) => !applied.includes(each))) {
    const sql = await readFile(new URL(name, folder), 'utf8');
    await database.runScript(`${sql}\nINSERT INTO portolan_migration (name) VALUES ('${name}')`);
  }
  for (const [name, run] of [...DOCUMENT_MIGRATIONS].filter(([each]) => !applied.includes(each))) {
    if (applied.length > 0) await run(database);
    await database.write((client) => client.migration.create({ data: { name } }));
  }
}
