// `snapshot fork`, and `sandbox fork`, `apply` and `discard`.
import type { Command } from 'commander';
import { badInput, PortolanError } from '../model/errors.js';
import { MAX_FORKS_AT_ONCE } from '../model/forks.js';
import { collect } from './arguments.js';
import { addClientOptions, type Client, type ClientOptions } from './client.js';
import {
  PLAN,
  runOperation,
  waitForOperation,
  type ContainersView,
  type ForkView,
  type PlanView,
} from './operation.js';
import { askToConfirm, CHANGES_SHOWN, undoHint, type RestoreOptions } from './restore-options.js';
import { lineOf, type FileChangeView } from './snapshot-diff.js';
import { print, printable, printJson } from './terminal.js';

interface ForkOptions extends ClientOptions {
  readonly count: number;
  readonly label?: string;
}

interface ApplyOptions extends RestoreOptions {
  readonly exclude?: readonly string[];
}

interface ApplyView {
  readonly forkOf: PlanView;
  readonly applyPlan: {
    readonly changes: readonly FileChangeView[];
    readonly changeCount: number;
    readonly conflicts: readonly Pick<FileChangeView, 'boundaryId' | 'path'>[];
    readonly branches: readonly string[];
    readonly restarts: readonly { readonly containerName: string }[];
    readonly needsForce: boolean;
  };
}

const APPLY_PLAN = `query ($id: ID!, $exclude: [String!]) { node(id: $id) { ... on Sandbox {
  forkOf { ${PLAN} }
  applyPlan(exclude: $exclude) {
    changes { boundaryId kind path isDirectory } changeCount conflicts { boundaryId path }
    branches restarts { containerName } needsForce
  }
} } }`;

function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_FORKS_AT_ONCE) return Number(text);
  throw badInput('--count', `--count must be from 1 to ${MAX_FORKS_AT_ONCE}, not ${JSON.stringify(text)}.`);
}

function addForkOptions(command: Command): Command {
  return command
    .option('--count <N>', 'How many forks', parseCount, 1)
    .option('--label <TEXT>', 'A few words to know them by');
}

/** As `HOST->CONTAINER`. A port that is published on IPv4 and IPv6 is listed once. */
export function portsOf({ ports }: ContainersView['containers'][number]): string[] {
  return [
    ...new Set(
      ports.flatMap(({ hostPort, containerPort }) => (hostPort ? `${hostPort}->${containerPort}` : [])),
    ),
  ];
}

function describeFork({ id, containers, base }: ForkView): string[] {
  const directories = (base?.domains ?? []).filter(({ displayName }) => displayName.startsWith('/'));
  return [
    `Opened the fork ${id}`,
    ...containers.map((container) => ['', container.containerName, ...portsOf(container)].join('  ')),
    ...directories.map(({ displayName }) => `  ${displayName}`),
  ];
}

function runFork(client: Client, id: string, { count, label, json }: ForkOptions): Promise<void> {
  const request = {
    parameters: '$id: ID!, $count: Int, $label: String',
    call: 'snapshotFork(id: $id, count: $count, label: $label)',
    variables: { id, count, label },
  };
  return runOperation(client, request, json, ({ forks }) => forks.flatMap(describeFork).join('\n'));
}

export function addSnapshotFork(snapshot: Command): void {
  const command = addForkOptions(
    snapshot
      .command('fork')
      .description("Run copies of a snapshot's containers, on copies of their storage")
      .argument('<id>', 'The snapshot'),
  );
  const connect = addClientOptions(command);
  command.action(async (id: string, options: ForkOptions) => runFork(await connect(), id, options));
}

export function addSandboxFork(sandbox: Command): void {
  const command = addForkOptions(
    sandbox
      .command('fork')
      .description('Take a checkpoint, and run copies of it')
      .argument('<id>', 'The sandbox'),
  );
  const connect = addClientOptions(command);
  command.action(async (id: string, options: ForkOptions) => {
    const client = await connect();
    const { snapshot } = await waitForOperation(client, {
      parameters: '$id: ID!, $label: String',
      call: 'sandboxCheckpoint(id: $id, label: $label, memory: false)',
      variables: { id, label: options.label },
    });
    await runFork(client, snapshot?.id ?? '', options);
  });
}

function describeApply({ forkOf, applyPlan }: ApplyView, limit: number): string[] {
  const { changes, changeCount, conflicts, branches, restarts } = applyPlan;
  const nameOf = (id: string): string | undefined =>
    forkOf.domains.find(({ boundaryId }) => boundaryId === id)?.displayName;
  if (conflicts.length > 0)
    return conflicts
      .slice(0, limit)
      .map(({ boundaryId, path }) => `conflict  ${nameOf(boundaryId)}: ${path}`);
  const shown = changes.slice(0, limit);
  return [
    ...shown.map((change) => lineOf(forkOf, change)),
    ...(changeCount > shown.length ? [`and ${changeCount - shown.length} more`] : []),
    ...(changeCount === 0 ? ['No file changes.'] : []),
    ...branches.map((branch) => `Adds the branch ${branch}.`),
    ...(restarts.length > 0
      ? [`Restarts ${restarts.map(({ containerName }) => containerName).join(', ')}.`]
      : []),
  ];
}

/** Shows what it would do, and returns whether to go ahead. */
async function confirmApply(
  client: Client,
  id: string,
  { dryRun, exclude, force, json, yes }: ApplyOptions,
): Promise<boolean> {
  if (yes && !dryRun) return true;
  const { node } = await client.request<{ node: ApplyView | null }>(APPLY_PLAN, { id, exclude });
  if (!node?.applyPlan) throw new PortolanError('NOT_FOUND', `There is no sandbox ${id}.`);
  if (!dryRun) process.stderr.write(`${describeApply(node, CHANGES_SHOWN).map(printable).join('\n')}\n`);
  else if (json) printJson(node.applyPlan);
  else for (const line of describeApply(node, Infinity)) print(line);
  if (node.applyPlan.conflicts.length > 0)
    throw new PortolanError(
      'CONFLICT',
      'Both the fork and the original have changed these paths. Make them alike, or leave them out with --exclude.',
    );
  if (node.applyPlan.needsForce && !force)
    throw new PortolanError(
      'CONFLICT',
      'Containers outside the snapshot use the same directories. Pass --force to stop them, and start them again afterwards.',
    );
  return !dryRun && askToConfirm('Apply', 'applied');
}

export function addApply(sandbox: Command): void {
  const command = sandbox
    .command('apply')
    .description('Write what a fork changed in its directories into the originals')
    .argument('<id>', 'The fork')
    .option('--exclude <PATTERN>', 'Leave paths that match as the original has them (repeatable)', collect)
    .option('--dry-run', 'Say what it would do, and change nothing')
    .option('--force', 'Stop, and start again, other containers that use the same directories')
    .option('-y, --yes', 'Do not ask');
  const connect = addClientOptions(command);
  command.action(async (id: string, options: ApplyOptions) => {
    const client = await connect();
    if (!(await confirmApply(client, id, options))) return;
    const request = {
      parameters: '$id: ID!, $exclude: [String!], $force: Boolean',
      call: 'sandboxApply(id: $id, exclude: $exclude, force: $force)',
      variables: { id, exclude: options.exclude, force: options.force },
    };
    await runOperation(client, request, options.json, (operation) => {
      if (!operation.undo) return 'There was nothing to apply.';
      const commits =
        operation.branches.length > 0 ? ` Its commits are on ${operation.branches.join(', ')}.` : '';
      const parent = operation.sandbox?.parent;
      const target = parent?.isFork ? ` to the fork ${parent.id}, which it came from` : '';
      return `Applied${target}.${commits}${undoHint(operation)}`;
    });
  });
}

export function addDiscard(sandbox: Command): void {
  const command = sandbox
    .command('discard')
    .description('Remove forks, with their containers, storage and snapshots')
    .argument('<id...>', 'The forks');
  const connect = addClientOptions(command);
  command.action(async (ids: string[], { json }: ClientOptions) => {
    const [client, operations] = [await connect(), [] as object[]];
    // A fork's own forks have to go first, and their ids are later.
    for (const id of ids.toSorted((a, b) => b.trim().localeCompare(a.trim()))) {
      const request = { parameters: '$id: ID!', call: 'sandboxDiscard(id: $id)', variables: { id } };
      const operation = await waitForOperation(client, request);
      operations.push(operation);
      if (!json) print(`Discarded ${operation.sandbox?.id}`);
    }
    if (json) printJson(operations);
  });
}
