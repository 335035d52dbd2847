import type { Database } from './database.js';
import { DOCUMENT_COLUMNS, REPLACE_DOCUMENT, Statements } from './sql.js';

const COLUMNS = { ...DOCUMENT_COLUMNS, server_id: 'TEXT' } as const;

export interface StoredRecord {
  readonly id: string;
  readonly kind: string;
}

/** What is stored beside the graph, with no log: snapshots, sandboxes and operations. Each is one server's. */
export class RecordStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async owners(): Promise<string[]> {
    const rows = await this.#database.read((client) => client.record.groupBy({ by: ['serverId'] }));
    return rows.map(({ serverId }) => serverId);
  }

  async load(serverId: string): Promise<StoredRecord[]> {
    const rows = await this.#database.read((client) => client.record.findMany({ where: { serverId } }));
    return rows.map((row) => JSON.parse(row.document) as StoredRecord);
  }

  put(serverId: string, records: readonly StoredRecord[]): Promise<void> {
    const rows = records.map((record) => ({
      id: record.id,
      type: record.kind,
      server_id: serverId,
      document: JSON.stringify(record),
    }));
    return this.#change(serverId, (sql) => sql.insert('portolan_record', COLUMNS, rows, REPLACE_DOCUMENT));
  }

  drop(serverId: string, ids: readonly string[]): Promise<void> {
    return this.#change(serverId, (sql) => sql.delete('portolan_record', ids));
  }

  #change(serverId: string, work: (sql: Statements) => Promise<void>): Promise<void> {
    return this.#database.write(async (client) => {
      const sql = new Statements(this.#database, client);
      await work(sql);
      await sql.announce({ about: 'records', serverId });
    });
  }
}
