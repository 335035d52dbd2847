import type { Command } from 'commander';
import { PortolanError } from '../model/errors.js';
import { parseRequirement } from './arguments.js';
import { addClientOptions, type ClientOptions } from './client.js';
import { exitCodeOf } from './failures.js';
import { printJson, printStderr, printTable } from './terminal.js';

interface Named {
  readonly container: { readonly containerName: string; readonly state: string };
}

interface Search {
  readonly searchedCount: number;
  readonly installedCount: number;
  readonly similarNames: readonly string[];
  readonly unreadRuntimes: readonly { readonly displayName: string }[];
  readonly matches: readonly (Named &
    Record<'ecosystem' | 'packageName' | 'version', string> &
    Record<'sourceName' | 'sourceVersion', string | null>)[];
  readonly unknown: readonly (Named & { readonly reason: string })[];
}

const CONTAINER = 'container { id containerName state imageRef }';
const SEARCH = `query ($name: String!, $version: String, $filter: ContainerFilter) {
  packages(name: $name, version: $version, filter: $filter) {
    searchedCount installedCount similarNames unreadRuntimes { id displayName }
    matches { ${CONTAINER} ecosystem packageName version architecture sourceName sourceVersion }
    unknown: problems { ${CONTAINER} reason }
  }
}`;

const byContainer = (a: Named, b: Named): number =>
  a.container.containerName.localeCompare(b.container.containerName, 'en', { numeric: true });

export function addPackagesCommand(program: Command): void {
  const command = program
    .command('packages')
    .description('Say which containers have a package, and of which that is not known')
    .argument(
      '<package>',
      "Its name or its source's, perhaps with a range: zlib 'openssl<3.1' 'git<1:2.39.5-0+deb12u2'",
    )
    .option('--running', 'Only containers that run')
    .option('--group <NAME>', 'Only the containers of this Compose project or pod')
    .option('--project <NAME>', 'Only the containers that are linked to this project');
  const connect = addClientOptions(command);
  command.action(
    async (typed: string, options: ClientOptions & { running?: true; group?: string; project?: string }) => {
      const { command: name, version } = parseRequirement(typed);
      const filter = {
        states: options.running && ['RUNNING'],
        group: options.group,
        project: options.project,
      };
      const { packages } = await (
        await connect()
      ).request<{ packages: Search }>(SEARCH, { name, version, filter });
      const isKnown = packages.unknown.length + packages.unreadRuntimes.length === 0;
      const selected = options.group ?? options.project;
      if (isKnown && packages.searchedCount === 0 && selected !== undefined)
        throw new PortolanError(
          'NOT_FOUND',
          `No ${options.running ? 'running ' : ''}container belongs to ${JSON.stringify(selected)}.`,
        );
      // 1 is a plain no, which cannot be said while something is unknown.
      if (packages.matches.length === 0) process.exitCode = isKnown ? 1 : exitCodeOf({ code: 'UNSUPPORTED' });
      if (options.json) printJson(packages);
      else printSearch(packages, typed.trim());
    },
  );
}

function printSearch(
  { matches, unknown, searchedCount, installedCount, similarNames, unreadRuntimes }: Search,
  typed: string,
): void {
  if (matches.length > 0)
    printTable(
      ['CONTAINER', 'STATE', 'PACKAGE', 'VERSION', 'SOURCE', 'ECOSYSTEM'],
      matches
        .toSorted(byContainer)
        .map(({ container, packageName, version, sourceName, sourceVersion, ecosystem }) => [
          container.containerName,
          container.state.toLowerCase(),
          packageName,
          version,
          [sourceName, sourceVersion].filter(Boolean).join(' '),
          ecosystem,
        ]),
    );
  else
    printStderr(
      `No match for ${typed}. Containers read in full: ${searchedCount - unknown.length} of ${searchedCount}. ` +
        (installedCount > 0
          ? `With another version: ${installedCount}.`
          : 'None has a package of that name.'),
    );
  if (similarNames.length > 0) printStderr(`Similar names: ${similarNames.join(', ')}`);
  for (const { displayName } of unreadRuntimes)
    printStderr(`Not known for ${displayName}: it is not live, and may have more containers.`);
  for (const { container, reason } of unknown.toSorted(byContainer))
    printStderr(`Not known for ${container.containerName}: ${reason}`);
}
