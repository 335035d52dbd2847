import type { Command } from 'commander';
import pLimit from 'p-limit';
import { PortolanError } from '../model/errors.js';
import type { StateChange } from '../model/vocabulary.js';
import { parseSeconds } from './arguments.js';
import { addClientOptions, type Client, type ClientOptions } from './client.js';
import { NAME_HELP, resolveName, type Named, type NamedContainer } from './container-refs.js';
import { STATUS_FIELDS } from './container-status.js';
import { exitCodeOf } from './failures.js';
import { print, printJson, printStderr } from './terminal.js';

const NAMES_AT_ONCE = 50;

const COMMANDS: Readonly<Record<StateChange, { mutation: string; description: string }>> = {
  start: { mutation: 'containerStart', description: 'Start containers' },
  stop: { mutation: 'containerStop', description: 'Stop containers' },
  restart: { mutation: 'containerRestart', description: 'Stop containers and start them again' },
  pause: { mutation: 'containerPause', description: "Freeze containers' processes" },
  unpause: { mutation: 'containerUnpause', description: 'Let paused containers go on' },
};

export function addLifecycleCommands(program: Command): void {
  for (const change of Object.keys(COMMANDS) as StateChange[]) {
    const command = program
      .command(change)
      .description(COMMANDS[change].description)
      .argument('<name...>', NAME_HELP);
    if (change === 'stop' || change === 'restart')
      command.option(
        '-t, --timeout <SECONDS>',
        "How long to wait before the kill (default: the container's own setting)",
      );
    const connect = addClientOptions(command);
    command.action(
      async (names: string[], { json, timeout }: ClientOptions & { readonly timeout?: string }) => {
        const seconds = parseSeconds(timeout, '--timeout');
        await changeAll(await connect(), change, names, { seconds, json });
      },
    );
  }
}

/** The names are worked on at once, as by Docker, and the containers of a project in turn. */
async function changeAll(
  client: Client,
  change: StateChange,
  names: readonly string[],
  { seconds, json }: { seconds: number | undefined; json: true | undefined },
): Promise<void> {
  // A misspelt name ends it before anything is changed.
  const named = await Promise.all(names.map((name) => resolveName(client, name)));
  const [results, begun]: [unknown[], Set<string>] = [[], new Set()];
  const changeOne = async (container: NamedContainer): Promise<void> => {
    const { id, containerName } = container;
    if (begun.has(id)) return;
    begun.add(id);
    try {
      results.push(await changeState(client, change, container, seconds));
      if (!json) print(containerName);
    } catch (error) {
      if (!(error instanceof PortolanError)) throw error;
      printStderr(
        error.message.startsWith(containerName) ? error.message : `${containerName}: ${error.message}`,
      );
      process.exitCode = exitCodeOf(error);
    }
  };
  await pLimit(NAMES_AT_ONCE).map(named, async (each) => {
    for (const container of inOrder(each, change)) await changeOne(container);
  });
  if (json) printJson(results);
}

/** A project stops from its newest container to its oldest. Its pause leaves out those that do not run. */
function inOrder({ group, containers }: Named, change: StateChange): readonly NamedContainer[] {
  if (change === 'stop') return containers.toReversed();
  const skipsStopped = group !== undefined && (change === 'pause' || change === 'unpause');
  return containers.filter(({ state }) => !skipsStopped || state === 'RUNNING' || state === 'PAUSED');
}

async function changeState(
  client: Client,
  change: StateChange,
  { id }: NamedContainer,
  seconds: number | undefined,
): Promise<unknown> {
  const { payload } = await client.request<{ payload: { resource: unknown } }>(
    `mutation ($ref: String!) {
      payload: ${COMMANDS[change].mutation}(ref: $ref ${seconds === undefined ? '' : `timeoutSeconds: ${seconds}`}) {
        resource { id ... on ContainerInstance { containerName ${STATUS_FIELDS} } }
      }
    }`,
    { ref: id },
  );
  return payload.resource;
}
