// SQL helpers for what Prisma does slowly or not at all: bulk inserts, bulk deletes and NOTIFY.
import type { Client, Database, Value } from './database.js';
import { CHANNEL, type Notification } from './notifications.js';

/** Prisma splits a longer list itself, in a nested transaction, which SQLite refuses. */
const IDS_PER_DELETE = 900;

export async function deleteByIds(
  table: { deleteMany(filter: { where: { id: { in: string[] } } }): Promise<unknown> },
  ids: readonly string[],
): Promise<void> {
  for (let start = 0; start < ids.length; start += IDS_PER_DELETE)
    await table.deleteMany({ where: { id: { in: ids.slice(start, start + IDS_PER_DELETE) } } });
}

/** Runs raw statements in one transaction. */
export class Statements {
  constructor(
    readonly database: Database,
    readonly client: Client,
  ) {}

  /** Some ten times as fast as `createMany`. */
  async insert<Column extends string>(
    table: string,
    columns: Readonly<Record<Column, string>>,
    rows: readonly Record<Column, Value>[],
    onConflict = '',
  ): Promise<void> {
    if (rows.length === 0) return;
    const names = Object.keys(columns) as Column[];
    await this.database.runOnRows(
      this.client,
      { types: Object.values(columns), values: rows.map((row) => names.map((name) => row[name])) },
      (query) => `INSERT INTO ${table} (${names.join()}) ${query} ${onConflict}`,
    );
  }

  /** The other servers receive the notice when the transaction commits. */
  async notify(notification: Notification): Promise<void> {
    if (this.database.clusterStore)
      await this.client.$executeRaw`SELECT pg_notify(${CHANNEL}, ${JSON.stringify(notification)})`;
  }
}
