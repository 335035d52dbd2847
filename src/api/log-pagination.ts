import type { ArgBuilder } from '@pothos/core';
import { badInput } from '../model/errors.js';
import { parseId } from '../model/ids.js';
import type { LogEntry } from '../model/log.js';
import type { SchemaTypes } from './builder.js';
import type { Context } from './context.js';
import { cursorAt, pageArgs, parsePageArgs, type Page, type PageArgs } from './pagination.js';

interface LogArgs extends PageArgs {
  readonly resourceId?: string | null;
  readonly since?: Date | null;
  readonly until?: Date | null;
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
  { changelog: { store }, limits }: Context,
): Promise<Page<Extract<LogEntry, { kind: Kind }>>> {
  const { size, afterKey } = parsePageArgs(args, 'sequence', limits);
  const [since, until] = [args.since ?? undefined, args.until ?? undefined];
  if (since && until && since > until) throw badInput('since', 'since is later than until.');
  const resourceId = args.resourceId == null ? undefined : parseId(args.resourceId, 'resourceId');
  const query = { kind, topics: topics ?? undefined, resourceId, since, until };

  const beyond = afterKey === undefined ? undefined : Number(afterKey);
  const entries = await store.readLog(query, { order: 'desc', beyond, limit: size + 1 });
  return {
    nodes: entries.slice(0, size),
    cursorOf: ({ sequence }) => cursorAt('sequence', sequence),
    hasNextPage: entries.length > size,
    hasPreviousPage: beyond !== undefined,
    totalCount: () => store.countLog(query),
  };
}
