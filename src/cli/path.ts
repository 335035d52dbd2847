import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import { absolute } from './arguments.js';
import type { ClientOptions } from './client.js';
import { addListingOptions } from './past.js';
import { printJson, printTable } from './terminal.js';

interface View {
  readonly host: string;
  readonly container: { readonly containerName: string; readonly state: string } | null;
  readonly path: string;
  readonly writable: boolean;
  readonly coherence: string;
}

const VIEWS = `query ($path: String!, $container: String, $host: String) {
  pathViews(path: $path, container: $container, host: $host) {
    host container { id containerName state } path writable coherence
  }
}`;

export function addPathCommand(program: Command): void {
  const command = program
    .command('path')
    .description('List every place that sees a path')
    .argument(
      '<[container:]path>',
      'A path on the host, or in a container. Start a host path that holds a colon with ./ or /',
    )
    .option('--host <NAME>', 'The host that the path is on, where there are several');
  const connect = addListingOptions(command);
  command.action(async (text: string, { json, host, at }: ClientOptions & { host?: string; at?: string }) => {
    const [, container, inside] = /^\s*([^/.~:][^:]*):(.*)$/s.exec(text) ?? [];
    if (at !== undefined && container === undefined)
      throw badInput('--at', "--at needs CONTAINER:PATH. The history does not have a host's symbolic links.");
    const path = inside ?? (host ? text : absolute(text));
    const { pathViews } = await (
      await connect()
    ).request<{ pathViews: View[] }>(VIEWS, { path, container, host });
    if (json) return printJson(pathViews);
    printTable(
      ['HOST', 'CONTAINER', 'STATE', 'PATH', 'ACCESS'],
      pathViews.map((view) => [
        view.host,
        view.container?.containerName ?? { text: '(the host)', style: 'dim' },
        view.container?.state.toLowerCase(),
        view.path,
        (view.writable ? 'read-write' : 'read-only') +
          (view.coherence === 'INDEPENDENT' ? ', a separate copy' : ''),
      ]),
    );
  });
}
