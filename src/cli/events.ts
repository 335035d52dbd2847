import type { Command } from 'commander';
import { CONTAINER_ACTIONS } from '../model/vocabulary.js';
import { choose, collect, toEnum } from './arguments.js';
import { addClientOptions, PAGE_INFO, type ClientOptions } from './client.js';
import { addRangeOptions, printOmissions, readLatest } from './log-range.js';
import { printJson, printTable, type Cell } from './terminal.js';
import { formatTime } from './times.js';

export interface EventRow {
  readonly at: string;
  readonly action: string;
  readonly resourceId: string | null;
  readonly containerName: string;
  readonly previousName: string | null;
  readonly exitCode: number | null;
  readonly health: string | null;
  readonly inferred: boolean;
  readonly isHelper: boolean;
}

export const EVENTS = `query ($search: String, $actions: [ContainerAction!], $since: DateTime, $until: DateTime, $after: String) {
  page: containerEvents(order: TIME, search: $search, actions: $actions, since: $since, until: $until, after: $after) {
    nodes { revision at action runtimeId resourceId containerId containerName previousName exitCode health inferred isHelper }
    ${PAGE_INFO}
  }
}`;

export function addEventsCommand(program: Command): void {
  const command = program
    .command('events')
    .description('List what happened to containers, oldest first')
    .argument('[name]', "Part of a container's name, also of one that is gone")
    .option('--action <ACTION>', `Only these (repeatable): ${CONTAINER_ACTIONS.join(', ')}`, collect);
  const [readRange, connect] = [addRangeOptions(command), addClientOptions(command)];
  command.action(async (search: string | undefined, options: ClientOptions & { action?: string[] }) => {
    const range = readRange();
    const { last, ...times } = range;
    const actions = options.action
      ?.flatMap((each) => each.split(','))
      .map((each) => toEnum(choose(each, CONTAINER_ACTIONS, '--action')));
    const variables = { search, actions, ...times };
    const client = await connect();
    const latest = await readLatest<EventRow>(client, EVENTS, variables, last, ({ isHelper }) => !isHelper);
    const events = latest.slice(0, last).toReversed();
    if (options.json) printJson(events);
    else printTable(['TIME', 'CONTAINER', 'EVENT', 'DETAILS'], events.map(cellsOf));
    await printOmissions(client, range, latest);
  });
}

function cellsOf({ at, containerName, action, exitCode, health, previousName, inferred }: EventRow): Cell[] {
  const details = [
    exitCode !== null && `exit code ${exitCode}`,
    health?.toLowerCase(),
    previousName && `was ${previousName}`,
    inferred && 'inferred',
  ];
  return [
    formatTime(at),
    containerName,
    action.toLowerCase().replaceAll('_', ' '),
    details.filter(Boolean).join(', '),
  ];
}
