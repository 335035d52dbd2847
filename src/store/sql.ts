// The statements that Prisma has no quick form of.
import type { Client, Database, Notice, Value } from './database.js';

export const CHANNEL = 'portolan';
/** PostgreSQL's clock, which all its servers share. */
export const NOW_MS = '(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
export const DOCUMENT_COLUMNS = { id: 'TEXT', type: 'TEXT', document: 'TEXT' } as const;
export const REPLACE_DOCUMENT = 'ON CONFLICT (id) DO UPDATE SET document = excluded.document';

/** Those of one transaction. */
export class Statements {
  constructor(
    readonly database: Database,
    readonly client: Client,
  ) {}

  async delete(table: string, ids: readonly string[]): Promise<void> {
    if (ids.length === 0) return;
    const rows = { types: ['TEXT'], values: ids.map((id) => [id]) };
    await this.database.runOnRows(
      this.client,
      rows,
      (query) => `DELETE FROM ${table} WHERE id IN (${query})`,
    );
  }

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

  /** The other servers hear it when the transaction commits. */
  async announce(notice: Notice): Promise<void> {
    if (this.database.commons)
      await this.client.$executeRaw`SELECT pg_notify(${CHANNEL}, ${JSON.stringify(notice)})`;
  }
}
