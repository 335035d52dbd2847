import type { TestServer } from './portolan.js';

const PLACE = ['FsDirectory', 'FsFile']
  .map((type) => `... on ${type} { path inContainer { containerName } }`)
  .join(' ');
const spell = ({ path, inContainer }) => (inContainer ? `${inContainer.containerName}:${path}` : path);

/** File queries. A place is formatted as on the command line, with `~` after it if it is INDEPENDENT. */
export function fileLookups({ client, resource, container }: TestServer) {
  const mark = (coherence: string) => (coherence === 'TRANSPARENT' ? '' : '~');
  return {
    rootOf: async (name: string, target: string): Promise<string> =>
      (await container(name, 'mounts { target root { id } }')).mounts.find((each) => each.target === target)
        .root.id,
    async equivalents(id: string): Promise<string[]> {
      const { equivalents } = await resource(id, `equivalents { nodes { coherence resource { ${PLACE} } } }`);
      return equivalents.nodes.map((each): string => spell(each.resource) + mark(each.coherence)).toSorted();
    },
    /** Keyed by name. */
    async entries(id: string, page = ''): Promise<Record<string, any>> {
      const fields = 'id type location contentHash isReadOnly ... on FsFile { sizeBytes }';
      const { entries } = await resource(id, `... on FsDirectory { entries${page} { nodes { ${fields} } } }`);
      return Object.fromEntries(entries.nodes.map((entry) => [entry.location.split('/').at(-1), entry]));
    },
    async views(path: string, where = {}): Promise<string[]> {
      const { pathViews } = await client.query(
        `query ($path: String!, $container: String, $host: String) {
          pathViews(path: $path, container: $container, host: $host) { path writable coherence inContainer: container { containerName } }
        }`,
        { path, ...where },
      );
      return pathViews.map((view) => spell(view) + mark(view.coherence) + (view.writable ? '' : ' ro'));
    },
  };
}
