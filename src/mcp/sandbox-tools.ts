// The tools that keep, compare and restore a sandbox's state.
import { z } from 'zod';
import { withoutSelectionWarnings } from '../model/selection-warnings.js';
import { PortolanError } from '../model/errors.js';
import {
  describeContainer,
  findSandbox,
  runOperation,
  sandboxInput,
  withWarnings,
  type Domain,
  type Operation,
  type Sandbox,
} from './sandboxes.js';
import { formatPath, resolveSelections } from './selections.js';
import {
  defineTool,
  joinParts,
  MAX_RESULT_LENGTH,
  shorten,
  toAdmin,
  toAll,
  toWriters,
  type Request,
} from './tool.js';

const MAX_CHANGES = 100;
const MAX_PATCH_LENGTH = 4000;

const label = z.string().optional().describe('A few words to know it by.');
const checkpointInput = z
  .string()
  .optional()
  .describe('The id of a checkpoint, or of an undo. By default the state in which the sandbox was opened.');

const snapshotIdOf = (sandbox: Sandbox, checkpoint: string | undefined): string =>
  checkpoint?.trim() || (sandbox.base?.id ?? '');

async function readSnapshot<T>(
  request: Request,
  id: string,
  fields: string,
  parameters = '',
  variables = {},
): Promise<T & { domains: Domain[] }> {
  const { node } = await request<{ node: (T & { domains?: Domain[] }) | null }>(
    `query ($id: ID! ${parameters}) { node(id: $id) { ... on Snapshot { domains { boundaryId displayName strategy } ${fields} } } }`,
    { id, ...variables },
  );
  if (!node?.domains) throw new PortolanError('NOT_FOUND', `There is no checkpoint ${id}.`);
  return { ...node, domains: node.domains };
}

function takeCheckpoint(request: Request, { id }: Sandbox, text: string | undefined): Promise<Operation> {
  return runOperation(request, '$id: ID!, $label: String', 'sandboxCheckpoint(id: $id, label: $label)', {
    id,
    label: text,
  });
}

const openSandbox = defineTool({
  name: 'open_sandbox',
  description:
    'Saves containers with their volumes and registered directories, so that whatever happens to them can be rolled back. Do this before you change anything.',
  input: z.object({
    resources: z.array(z.string()).min(1).describe('Names of containers, Compose projects or volumes.'),
    label,
  }),
  effect: 'adds',
  isOffered: toAdmin,
  async run(input, request) {
    const operation = await runOperation(request, '$input: SnapshotInput!', 'sandboxOpen(input: $input)', {
      input,
    });
    return withWarnings(`Opened the sandbox ${operation.sandbox?.id}.`, operation);
  },
});

interface Change {
  readonly boundaryId: string;
  readonly kind: string;
  readonly path: string;
  readonly isDirectory: boolean;
  readonly patch?: string | null;
}

const diff = defineTool({
  name: 'diff',
  description:
    "Lists the files that were added, updated or removed in a sandbox's containers, volumes and directories. `rollback` takes the paths as they are shown.",
  input: z.object({
    sandbox: sandboxInput,
    since: checkpointInput,
    include: z
      .array(z.string())
      .optional()
      .describe('Only what matches one of these patterns, as in .gitignore.'),
    exclude: z.array(z.string()).default(['.git']),
    patches: z.boolean().default(false).describe('Also show how each text file changed.'),
  }),
  effect: 'reads',
  isOffered: toAll,
  async run({ sandbox: id, since, patches, ...patterns }, request) {
    const sandbox = await findSandbox(request, id);
    const { domains, diff: changes } = await readSnapshot<{ diff: { totalCount: number; nodes: Change[] } }>(
      request,
      snapshotIdOf(sandbox, since),
      `diff(include: $include, exclude: $exclude, first: ${MAX_CHANGES}) { totalCount nodes { boundaryId kind path isDirectory ${patches ? 'patch' : ''} } }`,
      '$include: [String!], $exclude: [String!]',
      patterns,
    );
    const entries = changes.nodes.map(({ boundaryId, kind, path, isDirectory, patch }) => {
      const domain = domains.find((each) => each.boundaryId === boundaryId) ?? { displayName: boundaryId };
      return joinParts([
        `${kind.toLowerCase()} ${formatPath(sandbox, domain, path)}${isDirectory ? '/' : ''}`,
        patch && shorten(patch.trimEnd(), MAX_PATCH_LENGTH),
      ]);
    });
    let length = 0;
    const shown = entries.filter((entry) => (length += entry.length + 1) < MAX_RESULT_LENGTH - 100);
    const more = changes.totalCount - shown.length;
    return (
      joinParts([...shown, more && `${more} more. Narrow it with include or exclude.`]) ||
      'Nothing has changed.'
    );
  },
});

const checkpoint = defineTool({
  name: 'checkpoint',
  description:
    "Saves the sandbox's present state, files and databases alike, to roll back to later. It is quick, so take one before each risky step.",
  input: z.object({ sandbox: sandboxInput, label }),
  effect: 'adds',
  isOffered: toWriters,
  async run(input, request) {
    const operation = await takeCheckpoint(request, await findSandbox(request, input.sandbox), input.label);
    return withWarnings(`Took the checkpoint ${operation.snapshot?.id}.`, operation);
  },
});

const rollback = defineTool({
  name: 'rollback',
  description:
    'Brings the sandbox, or only some of its files, back to an earlier state. Containers may restart. The sandbox stays open, and the result names an undo to return to.',
  input: z.object({
    sandbox: sandboxInput,
    to: checkpointInput,
    paths: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('Only these: each a path as `diff` shows it, CONTAINER:/PATH, or the name of a volume.'),
  }),
  effect: 'changes',
  isOffered: toWriters,
  async run({ sandbox: id, to, paths }, request) {
    const sandbox = await findSandbox(request, id);
    const snapshotId = snapshotIdOf(sandbox, to);
    const only =
      paths &&
      (await resolveSelections(
        request,
        sandbox,
        { id: snapshotId, domains: (await readSnapshot(request, snapshotId, '')).domains },
        paths,
      ));
    const operation = await runOperation(
      request,
      '$id: ID!, $checkpoint: ID, $only: [RestoreSelection!]',
      'sandboxRollback(id: $id, checkpoint: $checkpoint, only: $only)',
      { id: sandbox.id, checkpoint: snapshotId, only },
    );
    const warnings = withoutSelectionWarnings(operation.warnings);
    return withWarnings(`Rolled back. To undo that, roll back to ${operation.undo?.id}.`, {
      ...operation,
      warnings,
    });
  },
});

const fork = defineTool({
  name: 'fork',
  description:
    "Starts independent copies of the sandbox's containers, on copies of their files and data, to try several things side by side. " +
    "Each fork is a sandbox of its own: give its id to the other tools. Only the admin can bring a fork's changes back.",
  input: z.object({
    sandbox: sandboxInput,
    from: z.string().optional().describe('The id of a checkpoint. By default the present state.'),
    count: z.int().min(1).default(1),
    label,
  }),
  effect: 'adds',
  isOffered: toWriters,
  async run({ sandbox, from, ...rest }, request) {
    const id =
      from?.trim() ||
      (await takeCheckpoint(request, await findSandbox(request, sandbox), 'Before a fork')).snapshot?.id;
    const operation = await runOperation(
      request,
      '$id: ID!, $count: Int, $label: String',
      'snapshotFork(id: $id, count: $count, label: $label)',
      { id, ...rest },
    );
    return withWarnings(
      operation.forks
        .flatMap((each) => [`Fork ${each.id}`, ...each.containers.map(describeContainer)])
        .join('\n'),
      operation,
    );
  },
});

const forkInput = z.object({ fork: z.string().describe("The fork's id.") });

const applyFork = defineTool({
  name: 'apply_fork',
  description:
    "Writes what a fork changed in its directories into the original's. Its volumes and containers are not applied. If both changed a file, nothing is written.",
  input: forkInput.extend({
    exclude: z.array(z.string()).optional().describe('What to leave as it is. Patterns as in .gitignore.'),
  }),
  effect: 'changes',
  isOffered: toAdmin,
  async run({ fork: id, exclude }, request) {
    const operation = await runOperation(
      request,
      '$id: ID!, $exclude: [String!]',
      'sandboxApply(id: $id, exclude: $exclude)',
      { id, exclude },
    );
    if (!operation.undo) return 'There was nothing to apply.';
    const parent = operation.sandbox?.parent;
    return withWarnings(
      joinParts(
        [
          parent?.isFork ? `Applied to the fork ${parent.id}, which it came from.` : 'Applied.',
          ...operation.branches.map((branch) => `Its commits are on the new branch ${branch}.`),
          `The snapshot ${operation.undo.id} has what it replaced.`,
        ],
        ' ',
      ),
      operation,
    );
  },
});

const discardFork = defineTool({
  name: 'discard_fork',
  description: 'Removes a fork with its containers, networks and data. This cannot be undone.',
  input: forkInput,
  effect: 'changes',
  isOffered: toAdmin,
  run: async ({ fork: id }, request) =>
    withWarnings('Discarded.', await runOperation(request, '$id: ID!', 'sandboxDiscard(id: $id)', { id })),
});

export const SANDBOX_TOOLS = [openSandbox, diff, checkpoint, rollback, fork, applyFork, discardFork];
