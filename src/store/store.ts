import { PortolanError } from '../model/errors.js';
import { newId } from '../model/ids.js';
import { subjectOf, type LogEntry, type Position } from '../model/log.js';
import type { Resource } from '../model/resource.js';
import type { ClusterStore, LeaseToken } from './cluster-store.js';
import type { Client, Database } from './database.js';
import type { Head, Prisma } from './generated/sqlite/client.js';
import { HistoryStore } from './history-store.js';
import { ENTRY_FIELDS, fromLogRow, LOG_COLUMNS, positionOf, toLogRow } from './log-rows.js';
import { RecordStore } from './record-store.js';
import { deleteByIds, Statements } from './sql.js';

const HEAD = { id: 1 };
const RESOURCE_COLUMNS = { id: 'TEXT', type: 'TEXT', document: 'TEXT' } as const;
const REPLACE_DOCUMENT = 'ON CONFLICT (id) DO UPDATE SET document = excluded.document';
/** A server that is further behind loads the state afresh. */
const MAX_CATCH_UP_ENTRIES = 50_000;

export interface StoredState {
  readonly head: Position;
  readonly prunedThrough: number;
  readonly resources: readonly Resource[];
  /** The end of the log, oldest first. */
  readonly recent: readonly LogEntry[];
}

/** What has happened since some position. */
export interface LogTail {
  readonly entries: readonly LogEntry[];
  readonly prunedThrough: number;
}

/** The database is no longer the one that this server loaded, so the in-memory state is invalid. */
export class DatabaseReplaced extends PortolanError {
  constructor(how: string) {
    super('CONFLICT', `The database was ${how} while this server ran. Start the server again.`);
  }
}

export interface LogQuery<Kind extends LogEntry['kind']> {
  readonly kind: Kind;
  readonly resourceId?: string;
  /** Resource types for changes, actions for events. */
  readonly topics?: readonly string[];
  readonly since?: Date;
  readonly until?: Date;
  /** Part of an event's container name, in any letter case. */
  readonly search?: string;
  /** The last sequence to consider. */
  readonly through?: number;
}

export interface LogRange {
  readonly order: 'asc' | 'desc';
  /** The sequence that the range starts beyond, in its order. */
  readonly beyond?: number;
  readonly limit: number;
}

/** Reads and writes the stored resources and the log of changes and events. */
export class Store {
  readonly records: RecordStore;
  readonly history: HistoryStore;
  /** Null where the database has one server. */
  readonly clusterStore: ClusterStore | null;
  readonly #database: Database;

  private constructor(
    database: Database,
    readonly databaseId: string,
  ) {
    this.#database = database;
    this.records = new RecordStore(database);
    this.history = new HistoryStore(database);
    this.clusterStore = database.clusterStore;
  }

  static async open(database: Database): Promise<Store> {
    const create = { ...HEAD, databaseId: newId(), sequence: 0, loggedAt: 0, prunedThrough: 0 };
    const head = await database.write(
      async (client) =>
        (await client.head.findUnique({ where: HEAD })) ?? client.head.create({ data: create }),
    );
    return new Store(database, head.databaseId);
  }

  /** State and head as of one moment, with up to `recentCount` of the last entries. */
  load(recentCount: number): Promise<StoredState> {
    return this.#database.read(async (client) => {
      const { sequence, loggedAt, prunedThrough } = await client.head.findUniqueOrThrow({ where: HEAD });
      const rows = await client.resource.findMany({ select: { document: true }, orderBy: { id: 'asc' } });
      return {
        head: positionOf({ sequence, loggedAt }),
        prunedThrough: Number(prunedThrough),
        resources: rows.map((row) => JSON.parse(row.document) as Resource),
        recent: await readEntriesAfter(client, Number(sequence) - recentCount),
      };
    });
  }

  /** Null where the entries are pruned, or too many. */
  readAfter(known: Position): Promise<LogTail | null> {
    return this.#database.read(async (client) =>
      this.#readTail(client, known, await client.head.findUniqueOrThrow({ where: HEAD })),
    );
  }

  /**
   * Locks the head, passes `decide` the entries after `known` and those of its lease `tokens` that have lapsed, and
   * stores the entries that it returns together with their effect on the state. Where `readAfter` would give null,
   * it does nothing.
   */
  append(
    known: Position,
    tokens: readonly LeaseToken[],
    decide: (tail: LogTail, lapsed: readonly LeaseToken[]) => readonly LogEntry[],
  ): Promise<void> {
    return this.#database.write(async (client) => {
      // Raw, since Prisma has no row lock. An update takes one on both databases.
      const [head] = await client.$queryRaw<[Head]>`
        UPDATE portolan_head SET sequence = sequence
        RETURNING sequence, database_id AS "databaseId", logged_at AS "loggedAt", pruned_through AS "prunedThrough"`;
      const tail = await this.#readTail(client, known, head);
      if (!tail) return;

      const entries = decide(tail, this.clusterStore ? await findLapsedLeases(client, tokens) : []);
      const last = entries.at(-1);
      if (!last) return;
      const sql = new Statements(this.#database, client);
      await storeEntries(client, sql, entries);
      await client.head.updateMany({
        where: HEAD,
        data: { sequence: last.sequence, loggedAt: Date.parse(last.loggedAt) },
      });
      await sql.notify({ about: 'log', head: last.sequence });
    });
  }

  /** Undefined where the log has no such entry. */
  async readPosition(sequence: number): Promise<Position | undefined> {
    const row = await this.#database.read((client) => client.logEntry.findUnique({ where: { sequence } }));
    return row ? positionOf(row) : undefined;
  }

  async readLog<Kind extends LogEntry['kind']>(
    query: LogQuery<Kind>,
    { order, beyond, limit }: LogRange,
  ): Promise<Extract<LogEntry, { kind: Kind }>[]> {
    const sequence = order === 'asc' ? { gt: beyond } : { lt: beyond };
    const rows = await this.#database.read((client) =>
      client.logEntry.findMany({
        where: { AND: [whereOf(query), { sequence }] },
        orderBy: { sequence: order },
        take: limit,
      }),
    );
    return rows.map(fromLogRow) as Extract<LogEntry, { kind: Kind }>[];
  }

  /** Newest first by the time at which each happened, which need not be the order in which they were logged. */
  async readLogByTime<Kind extends LogEntry['kind']>(
    query: LogQuery<Kind>,
    before: { readonly happenedAt: number; readonly sequence: number } | undefined,
    limit: number,
  ): Promise<Extract<LogEntry, { kind: Kind }>[]> {
    const isEarlier: Prisma.LogEntryWhereInput = before
      ? {
          happenedAt: { lte: before.happenedAt },
          NOT: { happenedAt: before.happenedAt, sequence: { gte: before.sequence } },
        }
      : {};
    const rows = await this.#database.read((client) =>
      client.logEntry.findMany({
        where: { AND: [whereOf(query), isEarlier] },
        orderBy: [{ happenedAt: 'desc' }, { sequence: 'desc' }],
        take: limit,
      }),
    );
    return rows.map(fromLogRow) as Extract<LogEntry, { kind: Kind }>[];
  }

  countLog(query: LogQuery<LogEntry['kind']>): Promise<number> {
    return this.#database.read((client) => client.logEntry.count({ where: whereOf(query) }));
  }

  async readPrunedThrough(): Promise<number> {
    const head = await this.#database.read((client) => client.head.findUniqueOrThrow({ where: HEAD }));
    return Number(head.prunedThrough);
  }

  /**
   * Drops whole revisions from the start of the log: those from before `olderThan` or beyond `maxEntries`,
   * about `batchSize` entries at most. Returns the last pruned sequence.
   */
  prune(olderThan: Date, maxEntries: number, batchSize: number): Promise<number> {
    return this.#database.write(async (client) => {
      const head = await client.head.findUniqueOrThrow({ where: HEAD });
      const readOldest = (take: number) =>
        client.logEntry.findMany({
          select: { sequence: true, revision: true, loggedAt: true },
          orderBy: { sequence: 'asc' },
          take,
        });
      const isKept = (row: { sequence: bigint; loggedAt: bigint }): boolean =>
        row.loggedAt >= olderThan.getTime() && head.sequence - row.sequence < maxEntries;
      // Mostly there is nothing to drop, and the first entry tells.
      const oldest = (await readOldest(1)).every(isKept) ? [] : await readOldest(batchSize);
      const firstKept = oldest.findIndex(isKept);
      const lastPruned = firstKept < 0 ? oldest.at(-1) : oldest[firstKept - 1];
      if (!lastPruned) return Number(head.prunedThrough);
      const { revision: prunedThrough, loggedAt: prunedLoggedAt } = lastPruned;
      // Another server may have pruned further meanwhile.
      await client.head.updateMany({
        where: { prunedThrough: { lt: prunedThrough } },
        data: { prunedThrough, prunedLoggedAt },
      });
      await client.logEntry.deleteMany({ where: { sequence: { lte: prunedThrough } } });
      await client.watchSpan.deleteMany({ where: { until: { lt: prunedLoggedAt } } });
      return Number(prunedThrough);
    });
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  async #readTail(client: Client, known: Position, head: Head): Promise<LogTail | null> {
    const [behind, prunedThrough] = [Number(head.sequence) - known.sequence, Number(head.prunedThrough)];
    const canCatchUp = known.sequence >= prunedThrough && behind <= MAX_CATCH_UP_ENTRIES;
    const rows = behind > 0 && canCatchUp ? await readEntriesAfter(client, known.sequence - 1) : [];
    const stored = [positionOf(head), rows[0]].find((each) => each?.sequence === known.sequence);
    if (behind < 0 || head.databaseId !== this.databaseId || (stored && stored.loggedAt !== known.loggedAt))
      throw new DatabaseReplaced('restored or replaced');
    return canCatchUp
      ? { entries: rows.filter(({ sequence }) => sequence > known.sequence), prunedThrough }
      : null;
  }
}

async function findLapsedLeases(client: Client, tokens: readonly LeaseToken[]): Promise<LeaseToken[]> {
  if (tokens.length === 0) return [];
  const subjects = tokens.map(({ subject }) => subject);
  const leases = await client.lease.findMany({ where: { subject: { in: subjects } } });
  return tokens.filter(
    (token) => !leases.some(({ subject, epoch }) => subject === token.subject && epoch === token.epoch),
  );
}

/** Appends them to the log, and brings the state up to date. */
async function storeEntries(client: Client, sql: Statements, entries: readonly LogEntry[]): Promise<void> {
  const documents = new Map<Resource | null, string>();
  const documentOf = (resource: Resource | null): string => {
    const document = documents.get(resource) ?? JSON.stringify(resource);
    documents.set(resource, document);
    return document;
  };
  await sql.insert(
    'portolan_log',
    LOG_COLUMNS,
    entries.map((entry) => toLogRow(entry, documentOf)),
  );

  const changes = entries.filter((entry) => entry.kind === 'change');
  const finalRows = [...new Map(changes.map((change) => [subjectOf(change).id, change.after]))];
  const removed = finalRows.flatMap(([id, after]) => (after ? [] : [id]));
  const upserted = finalRows.flatMap(([id, after]) =>
    after ? [{ id, type: after.type, document: documentOf(after) }] : [],
  );
  await deleteByIds(client.resource, removed);
  await sql.insert('portolan_resource', RESOURCE_COLUMNS, upserted, REPLACE_DOCUMENT);
}

async function readEntriesAfter(client: Client, sequence: number): Promise<LogEntry[]> {
  const rows = await client.logEntry.findMany({
    select: ENTRY_FIELDS,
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
  search,
  through,
}: LogQuery<LogEntry['kind']>): Prisma.LogEntryWhereInput {
  return {
    kind,
    resourceId,
    sequence: { lte: through },
    // Prisma does not escape LIKE's wildcards. Of those, a name can hold `_`, which then matches any character.
    containerName:
      search === undefined ? undefined : { contains: search.toLowerCase().replaceAll(/[%\\]/g, ' ') },
    topic: topics && { in: [...new Set(topics)] },
    happenedAt: { gte: since?.getTime(), lte: until?.getTime() },
  };
}
