import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import { absolute, parseRequirement } from './arguments.js';
import { addClientOptions, PAGE_INFO, type Client, type ClientOptions } from './client.js';
import { Progress } from './progress.js';
import { printStderr, printJson, printTable, type Cell } from './terminal.js';

interface WhereOptions extends ClientOptions {
  readonly sees?: string;
  readonly host?: string;
  readonly writable?: true;
  readonly stopped?: true;
  readonly project?: string;
  readonly fresh?: true;
}

interface Placement {
  readonly host: string;
  readonly container: { readonly containerName: string; readonly state: string } | null;
  readonly satisfied: boolean;
  readonly view: { readonly path: string } | null;
  readonly findings: readonly {
    readonly reason: string | null;
    readonly executable: { readonly path: string; readonly version: string | null } | null;
  }[];
}

/** Each batch is one request, and one progress update. */
const CONTAINERS_AT_ONCE = 32;

const WHERE = `query ($requirements: [RequirementInput!]!, $filter: PlacementFilter, $maxAgeSeconds: Int) {
  whereCanRun(requirements: $requirements, filter: $filter, maxAgeSeconds: $maxAgeSeconds) {
    host container { id containerName state } satisfied view { path writable }
    findings { requirement { command version } verdict reason executable { path version versionSource contentHash } }
  }
}`;

export function addWhereCommand(program: Command): void {
  const command = program
    .command('where')
    .description('Say which containers and hosts can run these commands, and why the others cannot')
    .argument('<requirement...>', "A command, perhaps with a range: git 'node>=18' python3@3.11")
    .option('--sees <DIR>', 'Only where this host directory is mounted')
    .option('--host <NAME>', 'With --sees: the host that it is on, where there are several')
    .option('--writable', 'With --sees: only where it can be written')
    .option('--project <NAME>', 'Only the containers of this project')
    .option('--stopped', 'Also look in containers that do not run')
    .option('--fresh', 'Take no earlier answer');
  const connect = addClientOptions(command);
  command.action(async (typed: string[], options: WhereOptions) => {
    if (options.writable && options.sees === undefined)
      throw badInput('--writable', '--writable needs --sees.');
    if (options.host !== undefined && options.sees === undefined)
      throw badInput('--host', '--host needs --sees.');
    const placements = await scan(await connect(), typed, options);
    const nowhere = !placements.some(({ satisfied }) => satisfied);
    process.exitCode = Number(nowhere);
    if (options.json) return printJson(placements);
    printTable(
      ['CAN RUN', 'HOST', 'CONTAINER', ...(options.sees ? ['SEES IT AT'] : []), 'DETAILS'],
      placements.map(rowOf),
    );
    if (nowhere) printStderr(`Nothing can run ${typed.join(' and ')}.`);
    if (nowhere && typed.some((each) => parseRequirement(each).version?.startsWith('<')))
      printStderr(
        'This looked only for commands. For libraries and other packages, use `portolan packages`.',
      );
  });
}

async function scan(
  client: Client,
  typed: readonly string[],
  { sees, host, writable, stopped, project, fresh }: WhereOptions,
): Promise<Placement[]> {
  const states = stopped ? ['RUNNING', 'PAUSED', 'STOPPED', 'CREATED', 'RESTARTING', 'UNKNOWN'] : ['RUNNING'];
  const containers = await client.listAll<{ id: string }>(
    `query ($filter: ContainerFilter, $after: String) { page: containers(filter: $filter, after: $after) { nodes { id } ${PAGE_INFO} } }`,
    { filter: { states, project } },
  );
  const variables = { requirements: typed.map(parseRequirement), maxAgeSeconds: fresh ? 0 : undefined };
  const common = {
    includeUnsatisfied: true,
    sees: sees === undefined ? undefined : { path: absolute(sees), host, writable },
  };

  const placements: Placement[] = [];
  const progress = new Progress();
  try {
    for (let done = 0; done === 0 || done < containers.length; done += CONTAINERS_AT_ONCE) {
      progress.show(`Looked in ${done} of ${containers.length} containers`, done, containers.length);
      const ids = containers.slice(done, done + CONTAINERS_AT_ONCE).map(({ id }) => id);
      const filter = {
        ...common,
        containers: { ids, states },
        includeHosts: done === 0 && project === undefined,
      };
      placements.push(
        ...(await client.request<{ whereCanRun: Placement[] }>(WHERE, { ...variables, filter })).whereCanRun,
      );
    }
  } finally {
    progress.end();
  }
  const sortKey = ({ satisfied, host, container }: Placement): string =>
    [!satisfied, host, container?.containerName].join(' ');
  return placements.toSorted((a, b) => sortKey(a).localeCompare(sortKey(b), 'en', { numeric: true }));
}

function rowOf({ host, container, satisfied, view, findings }: Placement): Cell[] {
  const details = satisfied
    ? findings
        .map(({ executable }) => [executable?.path, executable?.version].filter(Boolean).join(' '))
        .join(', ')
    : [...new Set(findings.flatMap(({ reason }) => reason ?? []))].join(' ');
  return [
    satisfied ? { text: 'yes', style: 'green' } : { text: 'no', style: 'red' },
    host,
    container
      ? container.containerName + (container.state === 'RUNNING' ? '' : ` (${container.state.toLowerCase()})`)
      : { text: '(the host)', style: 'dim' },
    ...(view ? [view.path] : []),
    details,
  ];
}
