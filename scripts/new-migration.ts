// Writes the SQL that takes each database from the last migration to prisma/schema.prisma.
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { PROVIDERS, SCHEMA_FILE, schemaFor } from './prisma-schema.js';
import { NO_FILTERS, openSchemaEngine } from './schema-engine.js';

const name = process.argv[2];
if (!name || !/^[a-z0-9_]+$/.test(name)) {
  console.error('Usage: npm run migration -- name_in_snake_case');
  process.exit(2);
}

const migrations = new URL('../prisma/migrations/', import.meta.url);
// The engine's diff from a folder of migrations is broken, so the model that they lead to is kept beside them.
const migrated = new URL('migrated.prisma', migrations);
const model = (content: string) => ({
  tag: 'schemaDatamodel' as const,
  files: [{ path: 'schema.prisma', content }],
});

for (const provider of PROVIDERS) {
  // Comparing two models touches no database: the adapter only selects the SQL dialect.
  const unused = new PrismaLibSql({ url: ':memory:' });
  const engine = await openSchemaEngine(schemaFor(provider), {
    provider: provider === 'sqlite' ? 'sqlite' : 'postgres',
    adapterName: unused.adapterName,
    connect: () => unused.connect(),
    connectToShadowDb: () => unused.connect(),
  });
  const { stdout: sql } = await engine.diff({
    from: existsSync(migrated) ? model(schemaFor(provider, migrated)) : { tag: 'empty' },
    to: model(schemaFor(provider)),
    script: true,
    exitCode: null,
    filters: NO_FILTERS,
  });
  const folder = new URL(`${provider}/`, migrations);
  mkdirSync(folder, { recursive: true });
  const number = String(readdirSync(folder).length + 1).padStart(4, '0');
  writeFileSync(new URL(`${number}_${name}.sql`, folder), sql ?? '');
}
copyFileSync(SCHEMA_FILE, migrated);
