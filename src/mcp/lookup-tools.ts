// The tools that only read the graph.
import { z } from 'zod';
import {
  CONTAINER,
  describeContainer,
  findContainerRef,
  readOpenSandboxes,
  sandboxInput,
  type ContainerView,
  type Sandbox,
} from './sandboxes.js';
import { defineTool, joinParts, toAll } from './tool.js';

const MAX_CONTAINERS = 50;
const MAX_CHECKPOINTS = 10;

function describeSandbox(
  { id, label, isFork, parent, base, checkpoints, containers }: Sandbox,
  ownId: string | undefined,
): string {
  return joinParts([
    `${isFork ? 'Fork' : 'Sandbox'} ${id}${label ? ` (${label})` : ''}${id === ownId ? ', yours' : ''}`,
    parent && `  forked from: ${parent.id}`,
    `  containers: ${containers.map(({ containerName }) => containerName).join(', ')}`,
    `  a rollback restores: ${base?.domains.flatMap(({ displayName, strategy }) => (strategy === 'NONE' ? [] : displayName)).join(', ')}`,
    checkpoints.length > MAX_CHECKPOINTS && `  ${checkpoints.length - MAX_CHECKPOINTS} older checkpoints`,
    ...checkpoints
      .slice(-MAX_CHECKPOINTS)
      .map((each) => `  checkpoint ${each.id}: ${each.label ?? each.createdAt}`),
  ]);
}

const lookAround = defineTool({
  name: 'look_around',
  description:
    'Start here. Lists the open sandboxes and forks with their checkpoints, and the containers with their state, why they failed, their ports and their mounts.',
  input: z.object({ search: z.string().optional().describe('Only containers with this in their name.') }),
  effect: 'reads',
  isOffered: toAll,
  async run({ search }, request) {
    const { all, ownId } = await readOpenSandboxes(request);
    const { containers } = await request<{ containers: { totalCount: number; nodes: ContainerView[] } }>(
      `query ($search: String) { containers(filter: { search: $search }, first: ${MAX_CONTAINERS}) { totalCount nodes { ${CONTAINER} } } }`,
      { search },
    );
    const more = containers.totalCount - containers.nodes.length;
    return joinParts([
      all.length === 0 && 'No sandbox is open.',
      ...all.map((each) => describeSandbox(each, ownId)),
      containers.totalCount === 0 ? 'No containers.' : 'Containers:',
      ...containers.nodes.map(describeContainer),
      more && `${more} more. Narrow it with search.`,
    ]);
  },
});

interface Placement {
  readonly container: { readonly containerName: string };
  readonly satisfied: boolean;
  readonly findings: readonly {
    readonly reason: string | null;
    readonly executable: { readonly path: string; readonly version: string | null } | null;
  }[];
}

const whereCanRun = defineTool({
  name: 'where_can_run',
  description:
    'Finds the running containers that have some commands, such as a compiler or a test runner, with their paths and versions. For the others it says what is missing.',
  input: z.object({
    requirements: z
      .array(
        z.object({
          command: z.string(),
          version: z.string().optional().describe('A range, such as >=18 or 3.11.'),
        }),
      )
      .min(1),
  }),
  effect: 'reads',
  isOffered: toAll,
  async run(variables, request) {
    const { whereCanRun: placements } = await request<{ whereCanRun: Placement[] }>(
      `query ($requirements: [RequirementInput!]!) {
        whereCanRun(requirements: $requirements, filter: { includeUnsatisfied: true }) {
          container { containerName } satisfied findings { reason executable { path version } }
        }
      }`,
      variables,
    );
    const describe = ({ container, satisfied, findings }: Placement): string => {
      const details = findings.map(({ reason, executable }) =>
        satisfied ? joinParts([executable?.path, executable?.version], ' ') : reason,
      );
      return `${container.containerName}: ${satisfied ? 'yes' : 'no'}. ${joinParts(details, satisfied ? ', ' : ' ')}`;
    };
    const more = placements.length - MAX_CONTAINERS;
    return (
      joinParts([...placements.slice(0, MAX_CONTAINERS).map(describe), more > 0 && `${more} more.`]) ||
      'No container runs.'
    );
  },
});

interface View {
  readonly container: { readonly containerName: string } | null;
  readonly path: string;
  readonly writable: boolean;
  readonly coherence: string;
}

const translatePath = defineTool({
  name: 'translate_path',
  description:
    "Says where the same file is on the host and in each container. Use it to turn a path from a container's error message into the host's, or the other way round.",
  input: z.object({
    path: z.string().describe('Absolute.'),
    container: z
      .string()
      .optional()
      .describe(
        'The container, or Compose service, that the path is in. Leave it out for a path on the host.',
      ),
    sandbox: sandboxInput,
  }),
  effect: 'reads',
  isOffered: toAll,
  async run({ path: typed, container: name, sandbox }, request) {
    const variables = { path: typed, container: name && (await findContainerRef(request, name, sandbox)) };
    const { pathViews } = await request<{ pathViews: View[] }>(
      'query ($path: String!, $container: String) { pathViews(path: $path, container: $container) { container { containerName } path writable coherence } }',
      variables,
    );
    const describe = ({ container, path, writable, coherence }: View): string =>
      joinParts(
        [
          `${container?.containerName ?? 'the host'}: ${path}`,
          !writable && 'read-only',
          coherence === 'INDEPENDENT' && 'a separate copy',
        ],
        ', ',
      );
    return pathViews.map(describe).join('\n') || 'None of your containers sees that path.';
  },
});

export const LOOKUP_TOOLS = [lookAround, whereCanRun, translatePath];
