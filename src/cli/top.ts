import type { Command } from 'commander';
import { addClientOptions, type ClientOptions } from './client.js';
import { NAME_HELP, resolveFilter } from './container-refs.js';
import { subscribeResuming } from './subscribe.js';
import { formatBytes, print, printJson, printTable, type Cell } from './terminal.js';

interface Usage {
  readonly container: { readonly containerName: string; readonly memoryLimitBytes: number | null };
  readonly cpuPercent: number | null;
  readonly memoryBytes: number | null;
  readonly networkReceivedBytes: number | null;
  readonly networkSentBytes: number | null;
  readonly processes: number | null;
  readonly problem: string | null;
}

const USAGE = `($filter: ContainerFilter) {
  usage(filter: $filter) {
    container { id containerName memoryLimitBytes } at cpuPercent memoryBytes networkReceivedBytes networkSentBytes processes problem
  }
}`;

export function addTopCommand(program: Command): void {
  const command = program
    .command('top')
    .alias('stats')
    .description('Show the CPU, memory and network usage of running containers, busiest first')
    .argument('[name...]', NAME_HELP)
    .option('--no-stream', 'Print it once, as it does where the output is not a terminal');
  const connect = addClientOptions(command);
  command.action(async (names: string[], { json, stream }: ClientOptions & { readonly stream: boolean }) => {
    const client = await connect();
    const variables = { filter: names.length > 0 ? (await resolveFilter(client, names)).filter : null };
    if (json || !stream || !process.stdout.isTTY) {
      const { usage } = await client.request<{ usage: Usage[] }>(`query ${USAGE}`, variables);
      return json ? printJson(usage) : printUsage(usage, Infinity);
    }
    for await (const { usage } of subscribeResuming<{ usage: Usage[] }>(
      client,
      `subscription ${USAGE}`,
      variables,
      () => variables,
    )) {
      process.stdout.cursorTo(0, 0);
      process.stdout.clearScreenDown();
      printUsage(usage, Math.max(1, process.stdout.rows - 3));
    }
  });
}

function printUsage(all: readonly Usage[], maxRows: number): void {
  const shown = all
    .toSorted(
      (a, b) => (b.cpuPercent ?? -1) - (a.cpuPercent ?? -1) || (b.memoryBytes ?? -1) - (a.memoryBytes ?? -1),
    )
    .slice(0, maxRows);
  const hasProblems = shown.some(({ problem }) => problem);
  const size = (count: number | null): string => (count === null ? '-' : formatBytes(count));
  const cellsOf = ({
    container: { containerName, memoryLimitBytes },
    cpuPercent,
    memoryBytes,
    ...rest
  }: Usage): Cell[] => [
    containerName,
    cpuPercent === null ? '-' : `${cpuPercent.toFixed(1)}%`,
    size(memoryBytes) + (memoryLimitBytes === null ? '' : ` / ${size(memoryLimitBytes)}`),
    size(rest.networkReceivedBytes),
    size(rest.networkSentBytes),
    String(rest.processes ?? '-'),
    ...(hasProblems ? [rest.problem] : []),
  ];
  printTable(
    ['NAME', 'CPU', 'MEMORY', 'RECEIVED', 'SENT', 'PIDS', ...(hasProblems ? ['PROBLEM'] : [])],
    shown.map(cellsOf),
  );
  if (shown.length < all.length) print({ text: `and ${all.length - shown.length} more`, style: 'dim' });
}
