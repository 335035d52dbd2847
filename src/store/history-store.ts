import type { Position, RowChange } from '../model/log.js';
import type { Resource } from '../model/resource.js';
import type { Database } from './database.js';
import { positionOf } from './log-rows.js';

/** A time in which a server followed a runtime without a break. Times are milliseconds since 1970. */
export interface WatchSpan {
  readonly id: string;
  readonly runtimeId: string;
  readonly since: number;
  readonly until: number;
  /** Its server meant to extend it. One that was killed leaves it so. */
  readonly isOpen: boolean;
}

const spanOf = (row: Omit<WatchSpan, 'since' | 'until'> & { since: bigint; until: bigint }): WatchSpan => ({
  ...row,
  since: Number(row.since),
  until: Number(row.until),
});

/** If `isAddition`, the resource did not exist before. If not, only the entry tells. */
export type ChangeVisitor = (resourceId: string, sequence: number, isAddition: boolean) => void;

/** Reads what it takes to rebuild an earlier graph, and stores when each runtime was watched. */
export class HistoryStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The oldest position that can be rebuilt. Undefined while nothing was ever logged. */
  readStart(): Promise<Position | undefined> {
    return this.#database.read(async (client) => {
      const head = await client.head.findFirstOrThrow();
      if (head.prunedLoggedAt !== null)
        return positionOf({ sequence: head.prunedThrough, loggedAt: head.prunedLoggedAt });
      const first = await client.logEntry.findFirst({
        select: { revision: true, loggedAt: true },
        orderBy: { sequence: 'asc' },
      });
      if (first) return positionOf({ sequence: first.revision, loggedAt: first.loggedAt });
      return head.sequence > 0 ? positionOf(head) : undefined;
    });
  }

  /** The revision that was the latest at this time. Undefined where the log has none that old. */
  readRevisionAt(timeMs: number): Promise<Position | undefined> {
    return this.#readLastRevision({ loggedAt: { lte: timeMs } });
  }

  /** The revision in which this entry became visible. */
  readRevisionOf(sequence: number): Promise<Position | undefined> {
    return this.#readLastRevision({ sequence });
  }

  /**
   * Visits each resource's first change after `after`, up to `through`, unless the resource came and went in that range.
   * It reads only an index.
   */
  async visitFirstChanges(after: number, through: number, visit: ChangeVisitor): Promise<void> {
    // The lowest bit tells an addition. Entries of version 0.1.0 have no `count_change`.
    const first = 'min(sequence * 2 + CASE count_change WHEN 1 THEN 1 ELSE 0 END)';
    const list = await this.#readJoined(
      `SELECT resource_id || ' ' || CAST(${first} AS TEXT) AS item FROM portolan_log
       WHERE kind = 'change' AND sequence > ${BigInt(after)} AND sequence <= ${BigInt(through)}
       GROUP BY resource_id HAVING ${first} % 2 = 0 OR sum(count_change) <> 0`,
    );
    for (const item of list?.split(',') ?? []) {
      const space = item.indexOf(' ');
      const code = Number(item.slice(space + 1));
      visit(item.slice(0, space), Math.floor(code / 2), code % 2 === 1);
    }
  }

  /** The rows as they were before these changes, without those that did not exist. */
  async readBeforeImages(sequences: readonly number[]): Promise<Resource[]> {
    const list = await this.#readJoined(
      `SELECT document AS item FROM portolan_log WHERE sequence IN (${sequences.map(BigInt).join()})`,
    );
    return (JSON.parse(`[${list ?? ''}]`) as RowChange[]).flatMap(({ before }) => before ?? []);
  }

  /** For each runtime, its last span that began by this time and its first one after. */
  readSpansAround(runtimeIds: readonly string[], timeMs: number): Promise<WatchSpan[]> {
    return this.#database.read(async ({ watchSpan }) => {
      const rows = [];
      for (const runtimeId of runtimeIds) {
        const last = await watchSpan.findFirst({
          where: { runtimeId, since: { lte: timeMs } },
          orderBy: { since: 'desc' },
        });
        rows.push(last);
        if (last && last.until >= timeMs) continue;
        rows.push(
          await watchSpan.findFirst({
            where: { runtimeId, since: { gt: timeMs } },
            orderBy: { since: 'asc' },
          }),
        );
      }
      return rows.flatMap((row) => (row ? spanOf(row) : []));
    });
  }

  /** Those that begin in this time, oldest first. */
  async readSpansBetween(
    runtimeIds: readonly string[],
    sinceMs: number,
    untilMs: number,
  ): Promise<WatchSpan[]> {
    const rows = await this.#database.read(({ watchSpan }) =>
      watchSpan.findMany({
        where: { runtimeId: { in: [...runtimeIds] }, since: { gt: sinceMs, lte: untilMs } },
        orderBy: { since: 'asc' },
      }),
    );
    return rows.map(spanOf);
  }

  async putSpan(span: WatchSpan): Promise<void> {
    await this.#database.write(({ watchSpan }) =>
      watchSpan.upsert({ where: { id: span.id }, create: span, update: span, select: { id: true } }),
    );
  }

  /** Raw, and as one string with commas: Prisma takes longer for each row than the database for the whole query. */
  async #readJoined(itemsQuery: string): Promise<string | null> {
    const [{ list }] = await this.#database.read((client) =>
      client.$queryRawUnsafe<[{ list: string | null }]>(
        `SELECT string_agg(item, ',') AS list FROM (${itemsQuery}) AS items`,
      ),
    );
    return list;
  }

  async #readLastRevision(
    where: { sequence: number } | { loggedAt: { lte: number } },
  ): Promise<Position | undefined> {
    const row = await this.#database.read((client) =>
      client.logEntry.findFirst({
        select: { revision: true, loggedAt: true },
        where,
        orderBy: [{ loggedAt: 'desc' }, { sequence: 'desc' }],
      }),
    );
    return row ? positionOf({ sequence: row.revision, loggedAt: row.loggedAt }) : undefined;
  }
}
