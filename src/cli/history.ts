import type { Command } from 'commander';
import { badInput, hasCode, PortolanError } from '../model/errors.js';
import { asId } from '../model/ids.js';
import { chooseType, collect, toEnum } from './arguments.js';
import { addClientOptions, PAGE_INFO, type Client, type ClientOptions } from './client.js';
import { EVENTS, type EventRow } from './events.js';
import { addRangeOptions, limitToHistory, printOmissions, readLatest, type LogRange } from './log-range.js';
import { MOMENT_FIELDS, PastClient, printGaps, type Moment } from './past.js';
import { lookUpId } from './resource-filter.js';
import { CHANGE_STYLES, printJson, printTable, type Cell } from './terminal.js';
import { formatTime } from './times.js';

interface HistoryOptions extends ClientOptions {
  readonly type?: readonly string[];
  readonly net?: true;
  readonly last?: string;
}

interface Change {
  readonly kind: keyof typeof CHANGE_STYLES;
  readonly type: string;
  readonly displayName: string;
  readonly fields: readonly { readonly field: string; readonly before: unknown; readonly after: unknown }[];
}

type Entry = Change & { readonly at: string; readonly revision: string };

/** `ids` is undefined for all resources. */
type Scope = LogRange & { readonly ids: string[] | undefined; readonly types: string[] | undefined };

const CHANGE_FIELDS = 'kind resourceId type displayName fields { field before after }';
const ENTRIES = `query ($resourceId: ID, $types: [ResourceType!], $since: DateTime, $until: DateTime, $after: String) {
  page: history(resourceId: $resourceId, types: $types, since: $since, until: $until, after: $after) {
    nodes { revision at ${CHANGE_FIELDS} } ${PAGE_INFO}
  }
}`;
const NET = `query ($since: DateTime!, $until: DateTime, $filter: ResourceFilter, $after: String) {
  page: changesBetween(since: $since, until: $until, filter: $filter, after: $after, first: 1000) {
    nodes { ${CHANGE_FIELDS} } since { ${MOMENT_FIELDS} } until { ${MOMENT_FIELDS} } ${PAGE_INFO}
  }
}`;
const HEAD = ['CHANGE', 'TYPE', 'KNOWN AS', 'DETAILS'];
const MAX_VALUE_LENGTH = 40;

export function addHistoryCommand(program: Command): void {
  const command = program
    .command('history')
    .description('List past changes, oldest first')
    .argument('[ref]', "Only those of this resource. A container's name also finds those that had it before")
    .option('--type <TYPE>', 'Only resources of this type (repeatable)', collect)
    .option('--net', 'With --since: only the difference, without what came and went');
  const [readRange, connect] = [addRangeOptions(command), addClientOptions(command)];
  command.action(async (ref: string | undefined, { json, type, net, last }: HistoryOptions) => {
    const range = readRange();
    if (net && !range.since) throw badInput('--net', '--net needs --since.');
    if (net && last !== undefined) throw badInput('--last', '--net has no order, so it takes no --last.');
    const types = type?.flatMap((each) => each.split(',')).map((each) => toEnum(chooseType(each, '--type')));
    const client = await connect();
    const scope = { ...range, types, ids: ref === undefined ? undefined : await findIds(client, ref, range) };
    if (net) {
      const changes = await readNetChanges(client, scope);
      return json ? printJson(changes) : printTable(HEAD, changes.map(cellsOf));
    }
    const latest = await readEntries(client, scope);
    const entries = latest.slice(0, range.last).toReversed();
    if (json) printJson(entries);
    else
      printTable(
        ['TIME', ...HEAD],
        entries.map((entry) => [formatTime(entry.at), ...cellsOf(entry)]),
      );
    await printOmissions(client, range, latest);
  });
}

/** What the ref means now, what it meant at `since`, and the containers that had that name in between. */
async function findIds(client: Client, ref: string, { since, until }: LogRange): Promise<string[]> {
  const id = asId(ref.trim());
  if (id) return [id];
  const lookUpIn = (source: Client): Promise<string[]> =>
    lookUpId(source, ref).then(
      (found) => [found],
      (error: unknown) =>
        hasCode(error, 'NOT_FOUND') || hasCode(error, 'REVISION_EXPIRED') ? [] : Promise.reject(error),
    );
  const variables = { search: ref, actions: ['CREATED', 'RENAMED', 'REMOVED'], since, until };
  const events = await client.listAll<EventRow>(EVENTS, variables);
  const ids = new Set([
    ...(await lookUpIn(client)),
    ...(since ? await lookUpIn(new PastClient(client, since)) : []),
    ...events.flatMap(({ containerName, resourceId }) => (containerName === ref.trim() && resourceId) || []),
  ]);
  if (ids.size > 0) return [...ids];
  throw new PortolanError('NOT_FOUND', `Neither the graph nor the history has ${JSON.stringify(ref)}.`);
}

/** Newest first. */
async function readEntries(client: Client, { ids, last, ...variables }: Scope): Promise<Entry[]> {
  const lists: Entry[][] = [];
  for (const resourceId of ids ?? [undefined])
    lists.push(await readLatest<Entry>(client, ENTRIES, { ...variables, resourceId }, last));
  return lists.flat().toSorted((a, b) => Number(a.revision < b.revision) - Number(a.revision > b.revision));
}

async function readNetChanges(client: Client, { ids, types, since, until }: Scope): Promise<Change[]> {
  const changes: Change[] = [];
  let moments: (Moment | null)[] | undefined;
  // With a fixed end, all pages are of one difference.
  const variables = {
    since: since && (await limitToHistory(client, since)),
    until: until ?? new Date().toISOString(),
    filter: { ids, types },
  };
  for await (const page of client.readPages<Change>(NET, variables)) {
    const ends = page as typeof page & Record<'since' | 'until', Moment | null>;
    moments ??= [ends.since, ends.until];
    changes.push(...page.nodes);
  }
  for (const moment of moments ?? []) if (moment) printGaps(moment);
  return changes;
}

function cellsOf({ kind, type, displayName, fields }: Change): Cell[] {
  const textOf = (value: unknown): string =>
    typeof value === 'string' ? value : JSON.stringify(value ?? null);
  const details = fields.map(({ field, before, after }) => {
    const sides = [before, after].map((value) => (value === null ? '-' : textOf(value)));
    return sides.some(({ length }) => length > MAX_VALUE_LENGTH)
      ? `${field} changed`
      : `${field}: ${sides.join(' → ')}`;
  });
  return [
    { text: kind.toLowerCase(), style: CHANGE_STYLES[kind] },
    type.toLowerCase().replaceAll('_', '-'),
    displayName,
    kind === 'UPDATED' ? details.join(', ') : '',
  ];
}
