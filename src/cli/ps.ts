import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import { choose, collect, toEnum } from './arguments.js';
import { PAGE_INFO, type ClientOptions } from './client.js';
import { statusOf, STATUS_FIELDS, type ContainerStatus } from './container-status.js';
import { addListingOptions, PastClient } from './past.js';
import { print, printJson, printStderr, printTable, type Cell } from './terminal.js';

interface PsOptions extends ClientOptions {
  readonly all?: true;
  readonly quiet?: true;
  readonly needsAttention?: true;
  readonly filter?: readonly string[];
}

interface Row extends ContainerStatus {
  readonly containerId: string | null;
  readonly containerName: string;
  readonly imageRef: string | null;
  readonly runtime: { readonly id: string; readonly displayName: string };
  readonly ports: readonly { readonly displayName: string }[];
}

const LIST = `query ($filter: ContainerFilter, $after: String) {
  page: containers(filter: $filter, after: $after, first: 1000) {
    nodes { id containerId containerName group service imageRef runtime { id engineType host displayName } ports { displayName } ${STATUS_FIELDS} }
    ${PAGE_INFO}
  }
}`;

const UP_STATES = ['RUNNING', 'PAUSED', 'RESTARTING'];
const STATES = [
  'created',
  'running',
  'paused',
  'restarting',
  'exited',
  'stopped',
  'removing',
  'dead',
  'unknown',
];
const FILTER_KEYS = ['name', 'id', 'label', 'status', 'health', 'group', 'publish'] as const;

export function addPsCommand(program: Command): void {
  const command = program
    .command('ps')
    .description('List the containers of all engines')
    .option('-a, --all', 'Also those that do not run')
    .option('--needs-attention', 'Only those that have failed, restart in a loop, or are unhealthy')
    .option('-f, --filter <KEY=VALUE>', `Only those with this ${FILTER_KEYS.join(', ')}`, collect)
    .option('-q, --quiet', 'Print only their ids');
  const connect = addListingOptions(command);
  command.action(async (options: PsOptions) => {
    const { names, ids, ...rest } = parseFilters(options.filter ?? []);
    const filter = { ...rest, needsAttention: options.needsAttention };
    const client = await connect();
    const matching = (await client.listAll<Row>(LIST, { filter })).filter(
      ({ containerName, containerId }) =>
        (names?.some((part) => containerName.toLowerCase().includes(part.toLowerCase())) ?? true) &&
        (ids?.some((start) => containerId?.startsWith(start.toLowerCase())) ?? true),
    );
    const showsAll = options.all || options.needsAttention || filter.states;
    const rows = matching
      .filter(({ state }) => showsAll || UP_STATES.includes(state))
      .toSorted((a, b) => a.containerName.localeCompare(b.containerName, 'en', { numeric: true }));
    if (options.json) return printJson(rows);
    if (options.quiet) return rows.forEach((row) => print(shortIdOf(row)));
    printRows(rows, client instanceof PastClient ? Date.parse(client.time) : Date.now());
    const hidden =
      matching.filter(({ attention }) => attention).length - rows.filter(({ attention }) => attention).length;
    if (hidden > 0)
      printStderr(
        `${hidden} more ${hidden === 1 ? 'has' : 'have'} failed. See \`portolan ps --needs-attention\`.`,
      );
  });
}

function printRows(rows: readonly Row[], now: number): void {
  const hasEngines = new Set(rows.map(({ runtime }) => runtime.id)).size > 1;
  const cellsOf = (row: Row): Cell[] => [
    shortIdOf(row),
    row.containerName,
    row.imageRef,
    statusOf(row, now),
    // One that does not run listens on none.
    row.state === 'RUNNING' || row.state === 'PAUSED'
      ? row.ports.map(({ displayName }) => displayName).join(', ')
      : '',
    ...(hasEngines ? [row.runtime.displayName] : []),
  ];
  printTable(
    ['CONTAINER ID', 'NAME', 'IMAGE', 'STATUS', 'PORTS', ...(hasEngines ? ['ENGINE'] : [])],
    rows.map(cellsOf),
  );
  for (const { containerName, failure } of rows)
    if (failure) printStderr(`${containerName} did not start: ${failure}`);
}

function shortIdOf({ containerId, containerName }: Row): string {
  return containerId?.replace(/^([\da-f]{12})[\da-f]{52}$/, '$1') ?? containerName;
}

function parseFilters(
  texts: readonly string[],
): Record<string, unknown> & Record<'names' | 'ids' | 'states', string[] | undefined> {
  const pairs = texts.map((text) => {
    const [key = '', ...rest] = text.split('=');
    if (rest.length === 0)
      throw badInput('--filter', `--filter must be KEY=VALUE, not ${JSON.stringify(text)}.`);
    return { key: choose(key, FILTER_KEYS, 'The key of --filter'), value: rest.join('=').trim() };
  });
  const all = (wanted: (typeof FILTER_KEYS)[number]): string[] | undefined => {
    const values = pairs.filter(({ key }) => key === wanted).map(({ value }) => value);
    return values.length > 0 ? values : undefined;
  };
  const one = (wanted: (typeof FILTER_KEYS)[number]): string | undefined => {
    const [value, another] = all(wanted) ?? [];
    if (another !== undefined) throw badInput('--filter', `--filter takes only one ${wanted}.`);
    return value;
  };
  const port = one('publish');
  if (port !== undefined && !/^\d{1,5}$/.test(port))
    throw badInput('--filter', '--filter publish takes the number of a host port.');
  return {
    names: all('name'),
    ids: all('id'),
    group: one('group'),
    hostPort: port && Number(port),
    labels: all('label'),
    states: all('status')?.map((each) =>
      toEnum(choose(each, STATES, '--filter status').replace('exited', 'stopped')),
    ),
    health: all('health')?.map((each) =>
      toEnum(choose(each, ['starting', 'healthy', 'unhealthy'], '--filter health')),
    ),
  };
}
