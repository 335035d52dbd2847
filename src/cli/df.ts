import type { Command } from 'commander';
import { addClientOptions, PAGE_INFO, type ClientOptions } from './client.js';
import { lookUpId } from './resource-filter.js';
import { print, printJson, printStderr, printTable, type Cell } from './terminal.js';

interface Runtime {
  readonly displayName: string;
}

interface Item {
  readonly resource: { readonly typeName: string; readonly displayName: string; readonly runtime: Runtime };
  readonly totalBytes: number | null;
  readonly ownBytes: number | null;
  readonly inUse: boolean;
  readonly usedBy: readonly { readonly containerName: string }[];
}

interface Total {
  readonly category: string;
  readonly runtime: Runtime | null;
  readonly count: number;
  readonly totalBytes: number | null;
  readonly reclaimableBytes: number | null;
  readonly problem: string | null;
}

const LARGEST = 15;
const MAX_USERS_NAMED = 3;
const UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
const RUNTIME = 'runtime { id engineType host displayName }';
const USAGE = `query ($runtimeId: ID, $maxAgeSeconds: Int, $first: Int, $after: String) {
  page: diskUsage(runtimeId: $runtimeId, maxAgeSeconds: $maxAgeSeconds, first: $first, after: $after) {
    totals { category ${RUNTIME} count totalBytes reclaimableBytes measuredAt problem }
    nodes {
      resource {
        id typeName displayName
        ... on ContainerImage { ${RUNTIME} } ... on ContainerInstance { ${RUNTIME} } ... on ContainerVolume { ${RUNTIME} }
      }
      totalBytes ownBytes inUse usedBy { id containerName } problem
    }
    totalCount ${PAGE_INFO}
  }
}`;

export function addDfCommand(program: Command): void {
  const command = program
    .command('df')
    .description('Say what takes disk space: images, containers, volumes and snapshots')
    .option('-a, --all', `List every item, not only the ${LARGEST} largest`)
    .option('--runtime <REF>', 'Only this runtime')
    .option('--fresh', 'Take no earlier measurement');
  const connect = addClientOptions(command);
  command.action(
    async ({ json, all, runtime, fresh }: ClientOptions & { all?: true; runtime?: string; fresh?: true }) => {
      const client = await connect();
      const showsAll = all || json;
      const variables = {
        runtimeId: runtime === undefined ? undefined : await lookUpId(client, runtime),
        maxAgeSeconds: fresh && 0,
        first: showsAll ? 1000 : LARGEST,
      };
      const items: Item[] = [];
      let [totals, count]: [readonly Total[], number] = [[], 0];
      for await (const page of client.readPages<Item>(USAGE, variables)) {
        items.push(...page.nodes);
        [totals, count] = [(page as typeof page & { totals: Total[] }).totals, page.totalCount ?? 0];
        if (!showsAll) break;
      }
      if (json) return printJson({ totals, items });
      printTotals(totals);
      if (items.length > 0)
        printItems(
          items,
          new Set(totals.flatMap((each) => (each.runtime ? whereOf(each.runtime) : []))).size > 1,
        );
      if (count > items.length)
        printStderr(`${count - items.length} more are smaller, or of unknown size. See --all.`);
    },
  );
}

function printTotals(totals: readonly Total[]): void {
  const nameOf = ({ category }: Total): string => category.toLowerCase().replace('_', ' ');
  printTable(
    ['WHERE', 'TYPE', 'COUNT', 'SIZE', 'RECLAIMABLE'],
    totals.map((total) => [
      whereOf(total.runtime),
      nameOf(total),
      String(total.count),
      formatSize(total.totalBytes),
      total.runtime && formatSize(total.reclaimableBytes),
    ]),
  );
  for (const total of totals)
    if (total.problem) printStderr(`${whereOf(total.runtime)}, ${nameOf(total)}: ${total.problem}`);
}

function printItems(items: readonly Item[], hasEngines: boolean): void {
  print();
  printTable(
    ['TYPE', 'NAME', 'SIZE', 'OWN', 'SHARED', 'USED BY', ...(hasEngines ? ['WHERE'] : [])],
    items.map((item) => {
      const { resource, totalBytes, ownBytes } = item;
      const shared = totalBytes === null || ownBytes === null ? null : totalBytes - ownBytes;
      return [
        resource.typeName.replace('-instance', '').replace('container-', ''),
        resource.displayName,
        ...[totalBytes, ownBytes, shared].map(formatSize),
        usersOf(item),
        ...(hasEngines ? [whereOf(resource.runtime)] : []),
      ];
    }),
  );
}

function usersOf({ resource, inUse, usedBy }: Item): Cell {
  if (resource.typeName === 'container-instance')
    return { text: inUse ? '(up)' : '(not running)', style: 'dim' };
  if (!inUse) return { text: '(unused)', style: 'yellow' };
  const names = usedBy.slice(0, MAX_USERS_NAMED).map(({ containerName }) => containerName);
  return names.join(', ') + (usedBy.length > names.length ? ` and ${usedBy.length - names.length} more` : '');
}

function whereOf(runtime: Runtime | null): string {
  return runtime?.displayName ?? 'portolan';
}

/** In powers of 1,000 and with four digits, as the engines' own `system df` has them. */
function formatSize(bytes: number | null): string {
  if (bytes === null) return '?';
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(4))}${UNITS[power]}`;
}
