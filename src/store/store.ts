import { newId } from '../model/ids.js';
import { subjectOf, type LogEntry } from '../model/log.js';
import type { Resource } from '../model/resource.js';
import type { Client, Database } from './database.js';
import type { Prisma } from './generated/sqlite/client.js';
import { fromLogRow, LOG_COLUMNS, toLogRow } from './log-rows.js';

const HEAD = { id: 1 };
const DOCUMENT_COLUMNS = { id: 'TEXT', type: 'TEXT', document: 'TEXT' } as const;
const REPLACE_DOCUMENT = 'ON CONFLICT (id) DO UPDATE SET document = excluded.document';

export interface StoredRecord {
  readonly id: string;
  readonly kind: string;
}

export interface StoredState {
  readonly head: number;
  readonly prunedThrough: number;
  readonly resources: readonly Resource[];
  /** The end of the log, oldest first. */
  readonly recent: readonly LogEntry[];
}

export interface LogQuery<Kind extends LogEntry['kind']> {
  readonly kind: Kind;
  readonly resourceId?: string;
  /** Resource types for changes, actions for events. */
  readonly topics?: readonly string[];
  readonly since?: Date;
  readonly until?: Date;
}

export interface LogRange {
  readonly order: 'asc' | 'desc';
  /** The sequence that the range starts beyond, in its order. */
  readonly beyond?: number;
  readonly limit: number;
}

/** The present state, and the log that led to it. */
export class Store {
  readonly #database: Database;

  private constructor(
    database: Database,
    readonly databaseId: string,
  ) {
    this.#database = database;
  }

  static async open(database: Database): Promise<Store> {
    const create = { ...HEAD, databaseId: newId(), sequence: 0, prunedThrough: 0 };
    const head = await database.write(
      async (client) =>
        (await client.head.findUnique({ where: HEAD })) ?? client.head.create({ data: create }),
    );
    return new Store(database, head.databaseId);
  }

  /** State and head as of one moment, with up to `recentCount` of the last entries. */
  load(recentCount: number): Promise<StoredState> {
    return this.#database.read(async (client) => {
      const { sequence, prunedThrough } = await client.head.findUniqueOrThrow({ where: HEAD });
      const rows = await client.resource.findMany({ select: { document: true }, orderBy: { id: 'asc' } });
      return {
        head: Number(sequence),
        prunedThrough: Number(prunedThrough),
        resources: rows.map((row) => JSON.parse(row.document) as Resource),
        recent: await entriesAfter(client, Number(sequence) - recentCount),
      };
    });
  }

  /**
   * Locks the head, gives `decide` the entries after `knownHead` that the caller has yet to see, and stores
   * the entries that it returns together with their effect on the state.
   */
  append(knownHead: number, decide: (unseen: LogEntry[]) => readonly LogEntry[]): Promise<void> {
    return this.#database.write(async (client) => {
      const [locked] = await client.$queryRaw<{ sequence: bigint }[]>`
        UPDATE portolan_head SET sequence = sequence RETURNING sequence`;
      const behind = Number(locked?.sequence) - knownHead;
      const unseen = behind === 0 ? [] : await entriesAfter(client, knownHead);
      if (unseen.length !== behind) {
        throw new Error(
          'The database no longer continues from what this server has read. Restart the server.',
        );
      }

      const entries = decide(unseen);
      const last = entries.at(-1);
      if (!last) return;
      await this.#insert(client, 'portolan_log', LOG_COLUMNS, entries.map(toLogRow));
      await this.#storeEffects(client, entries);
      await client.$executeRaw`UPDATE portolan_head SET sequence = ${BigInt(last.sequence)}`;
    });
  }

  async readLog<Kind extends LogEntry['kind']>(
    query: LogQuery<Kind>,
    { order, beyond, limit }: LogRange,
  ): Promise<Extract<LogEntry, { kind: Kind }>[]> {
    const sequence = order === 'asc' ? { gt: beyond } : { lt: beyond };
    const rows = await this.#database.read((client) =>
      client.logEntry.findMany({
        where: { ...whereOf(query), sequence },
        orderBy: { sequence: order },
        take: limit,
      }),
    );
    return rows.map(fromLogRow) as Extract<LogEntry, { kind: Kind }>[];
  }

  countLog(query: LogQuery<LogEntry['kind']>): Promise<number> {
    return this.#database.read((client) => client.logEntry.count({ where: whereOf(query) }));
  }

  async prunedThrough(): Promise<number> {
    const head = await this.#database.read((client) => client.head.findUniqueOrThrow({ where: HEAD }));
    return Number(head.prunedThrough);
  }

  /**
   * Drops whole revisions from the start of the log: those from before `olderThan` or beyond `maxEntries`,
   * about `step` entries at most. Gives the last sequence that is gone.
   */
  prune(olderThan: Date, maxEntries: number, step: number): Promise<number> {
    return this.#database.write(async (client) => {
      const head = await client.head.findUniqueOrThrow({ where: HEAD });
      const oldest = await client.logEntry.findMany({
        select: { sequence: true, revision: true, loggedAt: true },
        orderBy: { sequence: 'asc' },
        take: step,
      });
      const firstKept = oldest.findIndex(
        (row) => row.loggedAt >= olderThan.getTime() && head.sequence - row.sequence < maxEntries,
      );
      const prunedThrough = (firstKept < 0 ? oldest.at(-1) : oldest[firstKept - 1])?.revision;
      if (prunedThrough === undefined) return Number(head.prunedThrough);
      await client.$executeRaw`UPDATE portolan_head SET pruned_through = ${prunedThrough}`;
      await client.$executeRaw`DELETE FROM portolan_log WHERE sequence <= ${prunedThrough}`;
      return Number(prunedThrough);
    });
  }

  /** What is stored beside the graph, with no log: snapshots, sandboxes and operations. */
  async loadRecords(): Promise<StoredRecord[]> {
    const rows = await this.#database.read((client) => client.record.findMany());
    return rows.map((row) => JSON.parse(row.document) as StoredRecord);
  }

  putRecords(records: readonly StoredRecord[]): Promise<void> {
    const rows = records.map((record) => ({
      id: record.id,
      type: record.kind,
      document: JSON.stringify(record),
    }));
    return this.#database.write((client) =>
      this.#insert(client, 'portolan_record', DOCUMENT_COLUMNS, rows, REPLACE_DOCUMENT),
    );
  }

  dropRecords(ids: readonly string[]): Promise<void> {
    return this.#database.write((client) => this.#delete(client, 'portolan_record', ids));
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  async #storeEffects(client: Client, entries: readonly LogEntry[]): Promise<void> {
    const changes = entries.filter((entry) => entry.kind === 'change');
    const finalRows = [...new Map(changes.map((change) => [subjectOf(change).id, change.after]))];
    const removed = finalRows.flatMap(([id, after]) => (after ? [] : [id]));
    const kept = finalRows.flatMap(([id, after]) =>
      after ? [{ id, type: after.type, document: JSON.stringify(after) }] : [],
    );
    await this.#delete(client, 'portolan_resource', removed);
    await this.#insert(client, 'portolan_resource', DOCUMENT_COLUMNS, kept, REPLACE_DOCUMENT);
  }

  async #delete(client: Client, table: string, ids: readonly string[]): Promise<void> {
    if (ids.length === 0) return;
    await client.$executeRawUnsafe(
      `DELETE FROM ${table} WHERE id IN (SELECT value->>0 FROM ${this.#database.jsonRows})`,
      JSON.stringify(ids.map((id) => [id])),
    );
  }

  /** One statement with one parameter, which is some ten times as fast as `createMany`. */
  async #insert<Column extends string>(
    client: Client,
    table: string,
    columns: Readonly<Record<Column, string>>,
    rows: readonly Record<Column, unknown>[],
    onConflict = '',
  ): Promise<void> {
    if (rows.length === 0) return;
    const names = Object.keys(columns) as Column[];
    const values = names.map((name, index) => `CAST(value->>${index} AS ${columns[name]})`);
    // Without a WHERE, SQLite would read ON CONFLICT as the start of a join.
    await client.$executeRawUnsafe(
      `INSERT INTO ${table} (${names.join(', ')})
       SELECT ${values.join(', ')} FROM ${this.#database.jsonRows} WHERE true ${onConflict}`,
      JSON.stringify(rows.map((row) => names.map((name) => row[name]))),
    );
  }
}

async function entriesAfter(client: Client, sequence: number): Promise<LogEntry[]> {
  const rows = await client.logEntry.findMany({
    where: { sequence: { gt: sequence } },
    orderBy: { sequence: 'asc' },
  });
  return rows.map(fromLogRow);
}

function whereOf({
  kind,
  resourceId,
  topics,
  since,
  until,
}: LogQuery<LogEntry['kind']>): Prisma.LogEntryWhereInput {
  return {
    kind,
    resourceId,
    topic: topics && { in: [...new Set(topics)] },
    happenedAt: { gte: since?.getTime(), lte: until?.getTime() },
  };
}
