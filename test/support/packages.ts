import type { Client } from './client.js';

const SEARCH = `query ($name: String!, $version: String, $filter: ContainerFilter) {
  packages(name: $name, version: $version, filter: $filter) {
    matches { container { containerName } packageName version } unknown { containerName } problems { reason }
  }
}`;

export const packageLookups = ({ client }: { client: Client }) => ({
  /** Each match as `container package version`, and the reason for each unknown container by its name. */
  async search(name: string, version?: string, filter?: object) {
    const { matches, unknown, problems } = (await client.query(SEARCH, { name, version, filter })).packages;
    const found: string[] = matches.map(
      (each) => `${each.container.containerName} ${each.packageName} ${each.version}`,
    );
    return {
      found: found.toSorted(),
      unknown: Object.fromEntries(
        unknown.map(({ containerName }, index) => [containerName, problems[index].reason]),
      ),
    };
  },
});
