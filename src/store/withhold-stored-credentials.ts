// Version 0.1.0 stored every label, and engines' error messages, as they were.
import { maskValues, withholdCredentials } from '../model/credentials.js';
import type { Labels } from '../model/facts.js';
import type { Client, Database } from './database.js';

const BATCH_SIZE = 500;

interface Table<Key> {
  read(client: Client, after: Key | undefined): Promise<{ key: Key; document: string }[]>;
  write(client: Client, key: Key, document: string): Promise<unknown>;
}

const byId = (after: string | undefined) =>
  ({ where: { id: { gt: after } }, orderBy: { id: 'asc' }, take: BATCH_SIZE }) as const;
const keyed = (rows: { id: string; document: string }[]) =>
  rows.map(({ id, document }) => ({ key: id, document }));

/** It can be repeated after a kill. */
export async function withholdStoredCredentials(database: Database): Promise<void> {
  await rewrite<string>(database, {
    read: (client, after) => client.resource.findMany(byId(after)).then(keyed),
    write: (client, id, document) => client.resource.updateMany({ where: { id }, data: { document } }),
  });
  await rewrite<string>(database, {
    read: (client, after) => client.record.findMany(byId(after)).then(keyed),
    write: (client, id, document) => client.record.updateMany({ where: { id }, data: { document } }),
  });
  await rewrite<bigint>(database, {
    async read(client, after) {
      const rows = await client.logEntry.findMany({
        where: { sequence: { gt: after } },
        orderBy: { sequence: 'asc' },
        take: BATCH_SIZE,
      });
      return rows.map(({ sequence, document }) => ({ key: sequence, document }));
    },
    write: (client, sequence, document) =>
      client.logEntry.updateMany({ where: { sequence }, data: { document } }),
  });
  await database.compact();
}

async function rewrite<Key>(database: Database, table: Table<Key>): Promise<void> {
  let after: Key | undefined;
  do {
    after = await database.write(async (client) => {
      const rows = await table.read(client, after);
      for (const { key, document } of rows) {
        const cleaned = JSON.stringify(JSON.parse(document), withoutSecrets);
        if (cleaned !== document) await table.write(client, key, cleaned);
      }
      return rows.at(-1)?.key;
    });
  } while (after !== undefined);
}

/** A `message` beside a `code` is an operation's error or warning, and a `problem` beside a `connection` is a runtime's. */
function withoutSecrets(this: object, field: string, value: unknown): unknown {
  if (field === 'labels' && typeof value === 'object' && value !== null)
    return withholdCredentials(value as Labels);
  const isMessage = (field === 'message' && 'code' in this) || (field === 'problem' && 'connection' in this);
  return isMessage && typeof value === 'string' ? maskValues(value) : value;
}
