import type { Client, Database } from './database.js';
import { deleteByIds, Statements } from './sql.js';

export interface StoredRecord {
  readonly id: string;
  readonly kind: string;
}

/** Stores the records outside the graph and its log: snapshots, sandboxes and operations. Each belongs to one server. */
export class RecordStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async listOwners(): Promise<string[]> {
    const rows = await this.#database.read((client) => client.record.groupBy({ by: ['serverId'] }));
    return rows.map(({ serverId }) => serverId);
  }

  async load(serverId: string): Promise<StoredRecord[]> {
    const rows = await this.#database.read((client) => client.record.findMany({ where: { serverId } }));
    return rows.map((row) => JSON.parse(row.document) as StoredRecord);
  }

  put(serverId: string, records: readonly StoredRecord[]): Promise<void> {
    return this.#change(serverId, async (client) => {
      for (const record of records) {
        const [{ id, kind: type }, document] = [record, JSON.stringify(record)];
        await client.record.upsert({
          where: { id },
          create: { id, type, serverId, document },
          update: { document },
          select: { id: true },
        });
      }
    });
  }

  drop(serverId: string, ids: readonly string[]): Promise<void> {
    return this.#change(serverId, (client) => deleteByIds(client.record, ids));
  }

  #change(serverId: string, work: (client: Client) => Promise<unknown>): Promise<void> {
    return this.#database.write(async (client) => {
      await work(client);
      await new Statements(this.#database, client).notify({ about: 'records', serverId });
    });
  }
}
