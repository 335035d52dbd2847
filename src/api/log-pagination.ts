import type { ArgBuilder } from '@pothos/core';
import { badInput } from '../model/errors.js';
import { parseId } from '../model/ids.js';
import { happenedAtOf, type LogEntry } from '../model/log.js';
import type { SchemaTypes } from './builder.js';
import type { Context } from './context.js';
import { cursorAt, pageArgs, parsePageArgs, type Page, type PageArgs } from './pagination.js';

export type LogOrder = 'logged' | 'time';

interface LogArgs extends PageArgs {
  readonly resourceId?: string | null;
  readonly since?: Date | null;
  readonly until?: Date | null;
  readonly search?: string | null;
  readonly order?: LogOrder | null;
}

export const logArgs = (arg: ArgBuilder<SchemaTypes>) => ({
  resourceId: arg.id({ description: 'Only those of this resource, which may be gone.' }),
  since: arg({ type: 'DateTime', description: 'Only those at or after this time.' }),
  until: arg({ type: 'DateTime', description: 'Only those at or before this time.' }),
  ...pageArgs(arg),
});

/** A page of the log, newest first. */
export async function readLogPage<Kind extends LogEntry['kind']>(
  kind: Kind,
  topics: readonly string[] | null | undefined,
  args: LogArgs,
  { changelog: { store }, limits, past }: Context,
): Promise<Page<Extract<LogEntry, { kind: Kind }>>> {
  const ordering = args.order === 'time' ? 'time' : 'sequence';
  const { size, afterKey } = parsePageArgs(args, ordering, limits);
  const [since, until] = [args.since ?? undefined, args.until ?? undefined];
  if (since && until && since > until) throw badInput('since', 'since is later than until.');
  const resourceId = args.resourceId == null ? undefined : parseId(args.resourceId, 'resourceId');
  const query = {
    kind,
    topics: topics ?? undefined,
    resourceId,
    since,
    until,
    search: args.search?.trim(),
    through: past?.moment.sequence,
  };

  const [key, sequence = 0] = afterKey?.split(' ').map(Number) ?? [];
  const entries = await (ordering === 'time'
    ? store.readLogByTime(query, key === undefined ? undefined : { happenedAt: key, sequence }, size + 1)
    : store.readLog(query, { order: 'desc', beyond: key, limit: size + 1 }));
  return {
    nodes: entries.slice(0, size),
    cursorOf: (entry) =>
      cursorAt(ordering, ordering === 'time' ? `${happenedAtOf(entry)} ${entry.sequence}` : entry.sequence),
    hasNextPage: entries.length > size,
    hasPreviousPage: afterKey !== undefined,
    totalCount: () => store.countLog(query),
  };
}
