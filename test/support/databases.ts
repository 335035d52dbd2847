import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import pg from 'pg';
import { describe, inject } from 'vitest';
import type { DatabaseAddress } from '../../src/store/open.js';
import { skipIf } from './prerequisites.js';
import { urlOf } from './postgres.js';
import { temporaryDirectory } from './temporary.js';

const socketDirectory = inject('postgresSocketDirectory');

export const NO_POSTGRES_REASON = !socketDirectory && 'PostgreSQL is not installed';

const postgresUrl = (database: string) => urlOf(socketDirectory, database);

export async function newPostgres(): Promise<DatabaseAddress & { provider: 'postgresql' }> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const admin = new pg.Client(postgresUrl('postgres'));
  await admin.connect();
  await admin.query(`CREATE DATABASE ${name}`).finally(() => admin.end());
  return { provider: 'postgresql', url: postgresUrl(name) };
}

export async function newSqlite(): Promise<DatabaseAddress> {
  return { provider: 'sqlite', file: join(temporaryDirectory(), 'portolan.db') };
}

/** Runs a suite once on each kind of database. */
export function onEachDatabase(suite: (newDatabase: () => Promise<DatabaseAddress>) => void) {
  describe('on SQLite', () => {
    suite(newSqlite);
  });
  describe('on PostgreSQL', () => {
    skipIf(NO_POSTGRES_REASON);
    suite(newPostgres);
  });
}
