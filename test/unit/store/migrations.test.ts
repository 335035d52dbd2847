// Tests migrating and opening SQLite and PostgreSQL databases.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { schemaFor } from '../../../scripts/prisma-schema.js';
import { NO_FILTERS, openSchemaEngine } from '../../../scripts/schema-engine.js';
import { findMissingMigrations } from '../../../src/store/migrations.js';
import { connect, openStore, throwOpenError, type DatabaseAddress } from '../../../src/store/open.js';
import { ROOT } from '../../support/cli.js';
import { NO_POSTGRES_REASON, newPostgres, newSqlite, onEachDatabase } from '../../support/databases.js';
import { skipIf } from '../../support/prerequisites.js';

/** The adapter refuses PostgreSQL's `char` and `name` and their arrays, which the catalogue is made of. */
const AS_TEXT = { 18: 25, 19: 25, 1002: 1009, 1003: 1009 };

function adapterFor(address: DatabaseAddress) {
  if (address.provider === 'sqlite') return new PrismaLibSql({ url: pathToFileURL(address.file).href });
  const pool = new pg.Pool({ connectionString: address.url });
  onTestFinished(() => pool.end());
  const query = pool.query.bind(pool) as any;
  pool.query = (async (...args) => {
    const result = await query(...args);
    for (const field of result.fields ?? []) field.dataTypeID = AS_TEXT[field.dataTypeID] ?? field.dataTypeID;
    return result;
  }) as any;
  return new PrismaPg(pool);
}

async function countStepsToSchema(content: string, address: DatabaseAddress) {
  const engine = await openSchemaEngine(content, adapterFor(address));
  const schema = { files: [{ path: 'schema.prisma', content }] };
  return (await engine.schemaPush({ force: false, schema, filters: NO_FILTERS })).executedSteps;
}

test('migrated.prisma, the base of the next migration, equals schema.prisma', () => {
  const read = (file: string) => readFileSync(join(ROOT, 'prisma', file), 'utf8');
  expect(read('migrations/migrated.prisma')).toBe(read('schema.prisma'));
});

test('an installation without its migrations is not blamed on the database', async () => {
  const opening = findMissingMigrations({ provider: 'absent' } as any, 'portolan.db');
  await expect(opening.catch(throwOpenError(await newSqlite()))).rejects.toThrow(
    /^Portolan's own files are incomplete .*migrations\/absent.* Install it again\.$/,
  );
});

onEachDatabase((newDatabase) => {
  test('the migrations lead to the Prisma model, and drift is detected', async () => {
    const address = await newDatabase();
    await (await openStore(address)).close();
    const model = schemaFor(address.provider);
    expect(await countStepsToSchema(model, address)).toBe(0);
    expect(await countStepsToSchema(`${model}\nmodel Extra {\n id Int @id\n}`, address)).toBeGreaterThan(0);
  });

  test('a database from a newer version is refused', async () => {
    const address = await newDatabase();
    await (await openStore(address)).close();
    const database = await connect(address);
    await database.runScript("INSERT INTO portolan_migration (name) VALUES ('9999_future.sql')");
    await database.close();
    await expect(openStore(address)).rejects.toThrow(/written by a newer Portolan/);
  });

  test('a script that fails midway leaves nothing behind', async () => {
    const address = await newDatabase();
    const database = await connect(address);
    await expect(database.runScript('CREATE TABLE half (id INT); SELECT * FROM nothing')).rejects.toThrow(
      /nothing/,
    );
    await database.close();
    const again = await connect(address);
    onTestFinished(() => again.close());
    expect(await again.hasTable('half')).toBe(false);
  });
});

test('a second server on SQLite is refused until the first has closed', async () => {
  const address = await newSqlite();
  const first = await openStore(address);
  await expect(openStore(address)).rejects.toThrow(/Another Portolan server.*SQLite database has one server/);
  await first.close();
  const second = await openStore(address);
  onTestFinished(() => second.close());
  expect(second.databaseId).toBe(first.databaseId);
});

describe('on PostgreSQL', () => {
  skipIf(NO_POSTGRES_REASON);

  test('servers that start together on an empty database all open it, and get the same database id', async () => {
    const address = await newPostgres();
    const stores = await Promise.all(Array.from({ length: 6 }, () => openStore(address)));
    await Promise.all(stores.map((store) => store.close()));
    expect(new Set(stores.map(({ databaseId }) => databaseId)).size).toBe(1);
  });
});
