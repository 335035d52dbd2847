// The statements that Prisma has no quick form of.
import type { Client, Database, Notice } from './database.js';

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
    await this.database.runOnRows(
      this.client,
      `DELETE FROM ${table} WHERE id IN (SELECT value->>0 FROM ${this.database.jsonRows})`,
      JSON.stringify(ids.map((id) => [id])),
    );
  }

  /** One statement with one parameter, which is some ten times as fast as `createMany`. */
  async insert<Column extends string>(
    table: string,
    columns: Readonly<Record<Column, string>>,
    rows: readonly Record<Column, unknown>[],
    onConflict = '',
  ): Promise<void> {
    if (rows.length === 0) return;
    const names = Object.keys(columns) as Column[];
    const values = names.map((name, index) => `CAST(value->>${index} AS ${columns[name]})`);
    // Without a WHERE, SQLite would read ON CONFLICT as the start of a join.
    await this.database.runOnRows(
      this.client,
      `INSERT INTO ${table} (${names.join(', ')})
       SELECT ${values.join(', ')} FROM ${this.database.jsonRows} WHERE true ${onConflict}`,
      JSON.stringify(rows.map((row) => names.map((name) => row[name]))),
    );
  }

  /** The other servers hear it when the transaction commits. */
  async announce(notice: Notice): Promise<void> {
    if (this.database.commons)
      await this.client.$executeRaw`SELECT pg_notify(${CHANNEL}, ${JSON.stringify(notice)})`;
  }
}
