import { parseRequirement } from '../../src/cli/arguments.js';
import type { TestServer } from './portolan.js';

const EXECUTABLE =
  'id command path realPath contentHash sizeBytes version versionSource interpreter shadowed';

export const WHERE = `query ($requirements: [RequirementInput!]!, $filter: PlacementFilter, $maxAgeSeconds: Int) {
  whereCanRun(requirements: $requirements, filter: $filter, maxAgeSeconds: $maxAgeSeconds) {
    container { containerName } satisfied view { path } findings { verdict reason executable { ${EXECUTABLE} } }
  }
}`;

export function executableLookups({ client, container }: TestServer) {
  /** The placement of each environment, by its container's name or as `host`, with its first finding beside it. */
  const where = async (typed: string, filter = {}, maxAgeSeconds?: number): Promise<Record<string, any>> => {
    const requirements = typed.split(' ').map(parseRequirement);
    const { whereCanRun } = await client.query(WHERE, {
      requirements,
      filter: { includeUnsatisfied: true, ...filter },
      maxAgeSeconds,
    });
    return Object.fromEntries(
      whereCanRun.map((each) => [each.container?.containerName ?? 'host', { ...each, ...each.findings[0] }]),
    );
  };
  return {
    where,
    onHost: async (typed: string, maxAgeSeconds?: number) =>
      (await where(typed, { includeHosts: true }, maxAgeSeconds)).host,
    which: async (name: string, command: string, maxAgeSeconds = 60) =>
      (
        await container(
          name,
          `execEnv { which(command: ${JSON.stringify(command)}, maxAgeSeconds: ${maxAgeSeconds}) { ${EXECUTABLE} } }`,
        )
      ).execEnv.which,
    /** In pages, since Podman can take longer for all of it than `fetch` waits. */
    async wholePath(name: string) {
      const all: any[] = [];
      for (let after = null, hasMore = true; hasMore;) {
        const fields = `executables(first: 100, after: ${JSON.stringify(after)}) { nodes { ${EXECUTABLE} } pageInfo { hasNextPage endCursor } }`;
        const { nodes, pageInfo } = (await container(name, `execEnv { ${fields} }`)).execEnv.executables;
        all.push(...nodes);
        [after, hasMore] = [pageInfo.endCursor, pageInfo.hasNextPage];
      }
      return all;
    },
  };
}
