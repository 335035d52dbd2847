// Resolves the names that users give: each is a container, or a Compose project or pod.
import { PortolanError } from '../model/errors.js';
import { PAGE_INFO, type Client } from './client.js';

export const NAME_HELP = 'A container by name or id, or a Compose project or pod';

export interface NamedContainer {
  readonly id: string;
  readonly containerName: string;
  readonly engineCreatedAt: string | null;
  readonly state: string;
  readonly namespace: string | null;
  readonly runtime: { readonly id: string };
}

export interface Named {
  /** Set where the name is that of a project or pod. */
  readonly group?: string;
  /** Oldest first, which in a project puts each after those that it depends on. */
  readonly containers: readonly NamedContainer[];
}

const FIELDS = 'id containerName engineCreatedAt state namespace runtime { id }';

/** A container's name wins over a project's, and that over the start of an id. */
export async function resolveName(client: Client, name: string): Promise<Named> {
  const list = (filter: object): Promise<NamedContainer[]> =>
    client.listAll(
      `query ($filter: ContainerFilter, $after: String) { page: containers(filter: $filter, after: $after) { nodes { ${FIELDS} } ${PAGE_INFO} } }`,
      { filter },
    );
  const [namesakes, members] = await Promise.all([list({ names: [name] }), list({ group: name })]);
  if (namesakes.length === 0 && members.length > 0) {
    if (new Set(members.map(({ runtime, namespace }) => `${runtime.id} ${namespace}`)).size > 1) {
      const candidates = members.map(({ id, containerName }) => ({ id, displayName: containerName }));
      throw new PortolanError(
        'AMBIGUOUS',
        `Several engines or namespaces have a project ${JSON.stringify(name)}. Give its containers:`,
        { candidates },
      );
    }
    return {
      group: name,
      containers: members.toSorted((a, b) =>
        (a.engineCreatedAt ?? '').localeCompare(b.engineCreatedAt ?? ''),
      ),
    };
  }
  const { container } = await client.request<{ container: NamedContainer | null }>(
    `query ($ref: String!) { container(ref: $ref) { ${FIELDS} } }`,
    { ref: name },
  );
  if (container) return { containers: [container] };
  throw new PortolanError(
    'NOT_FOUND',
    `There is no container, project or pod ${JSON.stringify(name.trim())}.`,
  );
}

/** A ContainerFilter for all of these. Where it can, it also matches the containers that will replace them. */
export async function resolveFilter(
  client: Client,
  names: readonly string[],
): Promise<{ filter: object; isSingle: boolean }> {
  const named = await Promise.all(names.map((name) => resolveName(client, name)));
  const containers = named.flatMap((each) => each.containers);
  const [runtimeId, ...others] = new Set(containers.map(({ runtime }) => runtime.id));
  const group = named.length === 1 ? named[0]?.group : undefined;
  const areNamesUnique = others.length === 0 && containers.every(({ namespace }) => namespace === null);
  const byName = areNamesUnique && { runtimeId, names: containers.map(({ containerName }) => containerName) };
  return {
    filter: group === undefined ? byName || { ids: containers.map(({ id }) => id) } : { runtimeId, group },
    isSingle: group === undefined && containers.length === 1,
  };
}
