// The flags that `history` and `events` share.
import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import type { Client } from './client.js';
import { describeGap, GAP_FIELDS, TIME_HELP, type Gap } from './past.js';
import { printStderr } from './terminal.js';
import { formatTime, parseTime } from './times.js';

const DEFAULT_LAST = 100;
const GAPS_SHOWN = 5;

export interface LogRange {
  readonly since: string | undefined;
  readonly until: string | undefined;
  readonly last: number;
}

export function addRangeOptions(command: Command): () => LogRange {
  command
    .option('--since <TIME>', `From this time, ${TIME_HELP}`)
    .option('--until <TIME>', 'Up to this time')
    .option('-n, --last <COUNT>', `Only the latest ones (default: ${DEFAULT_LAST}, or all with --since)`);
  return () => {
    const { since, until, last } = command.opts<{ since?: string; until?: string; last?: string }>();
    if (last !== undefined && !/^[1-9]\d{0,6}$/.test(last.trim()))
      throw badInput('--last', `--last must be a number from 1 to 9999999, not ${JSON.stringify(last)}.`);
    const now = Date.now();
    return {
      since: since === undefined ? undefined : parseTime(since, '--since', now),
      until: until === undefined ? undefined : parseTime(until, '--until', now),
      last: Number(last ?? (since === undefined ? DEFAULT_LAST : Infinity)),
    };
  };
}

/** The first `count` items of a list that `keeps` accepts, and one more if there is one. */
export async function readLatest<T>(
  client: Client,
  query: string,
  variables: object,
  count: number,
  keeps: (item: T) => boolean = () => true,
): Promise<T[]> {
  const items: T[] = [];
  for await (const { nodes } of client.readPages<T>(query, variables))
    if (items.push(...nodes.filter(keeps)) > count) break;
  return items.slice(0, count + 1);
}

/** Returns `since`, or the start of the history if that is later, which it then says. */
export async function limitToHistory(client: Client, since: string): Promise<string> {
  const { historyStart } = await client.request<{ historyStart: string }>('query { historyStart }');
  if (since >= historyStart) return since;
  printStderr(`The history begins at ${formatTime(historyStart)}. Nothing earlier is known.`);
  return historyStart;
}

/** Says what a list from `readLatest` may lack. */
export async function printOmissions(
  client: Client,
  { since, until, last }: LogRange,
  latest: readonly { readonly at: string }[],
): Promise<void> {
  const cutAt = latest[last]?.at;
  if (cutAt) printStderr(`These are the last ${last}. For earlier ones, give --since or --last.`);
  const { watchGaps } = await client.request<{ watchGaps: Gap[] }>(
    `query ($since: DateTime, $until: DateTime) { watchGaps(since: $since, until: $until) { ${GAP_FIELDS} } }`,
    { since: cutAt ?? (since && (await limitToHistory(client, since))), until },
  );
  for (const gap of watchGaps.slice(-GAPS_SHOWN))
    printStderr(`${describeGap(gap)} What happened then may be missing.`);
  if (watchGaps.length > GAPS_SHOWN) printStderr(`There are ${watchGaps.length - GAPS_SHOWN} earlier gaps.`);
}
