import type { Command } from 'commander';
import { PortolanError } from '../model/errors.js';
import { asId } from '../model/ids.js';
import { addClientOptions, PAGE_INFO, type Client, type ClientOptions } from './client.js';
import { addApply, addDiscard, addSandboxFork, portsOf } from './fork.js';
import {
  addInputOptions,
  keptNamesOf,
  runOperation,
  CONTAINERS,
  PLAN,
  SNAPSHOT,
  printWarnings,
  type ContainersView,
  type PlanView,
  type SnapshotView,
} from './operation.js';
import { addRestoreOptions, confirmRestore, undoHint, type RestoreOptions } from './restore-options.js';
import { addOpenCommand } from './sandbox-open.js';
import { addTokenCommand } from './sandbox-token.js';
import { findSelections } from './selection.js';
import { readSnapshot } from './snapshot-diff.js';
import { printJson, printTable } from './terminal.js';
import { formatTime } from './times.js';

interface SandboxView extends ContainersView {
  readonly id: string;
  readonly label: string | null;
  readonly sandboxState: string;
  readonly createdAt: string;
  readonly isFork: boolean;
  readonly forkOf: { readonly id: string } | null;
  readonly parent: { readonly id: string } | null;
  readonly base: SnapshotView | null;
  readonly checkpoints: readonly SnapshotView[];
}

const SANDBOX = `id label sandboxState createdAt isFork forkOf { id } parent { id } ${CONTAINERS}
  base { ${SNAPSHOT} } checkpoints { ${SNAPSHOT} }`;

export function addSandboxCommands(program: Command): void {
  const sandbox = program.command('sandbox').description('Let something loose in a container, and undo it');
  for (const add of [
    addPlan,
    addOpenCommand,
    addCheckpoint,
    addCommit,
    addRollback,
    addSandboxFork,
    addApply,
    addDiscard,
    addList,
    addTokenCommand,
  ])
    add(sandbox);
}

function addPlan(sandbox: Command): void {
  const command = sandbox
    .command('plan')
    .description('Say what a sandbox or snapshot would cover, and what not');
  const [readInput, connect] = [addInputOptions(command), addClientOptions(command)];
  command.action(async (_: string[], { json }: ClientOptions) => {
    const query = `query ($input: SnapshotInput!) { sandboxPlan(input: $input) { ${PLAN} } }`;
    const { sandboxPlan } = await (
      await connect()
    ).request<{ sandboxPlan: PlanView }>(query, { input: readInput() });
    if (json) return printJson(sandboxPlan);
    printTable(
      ['DOMAIN', 'STRATEGY', 'KEPT BY'],
      sandboxPlan.domains.map((each) => [
        each.displayName,
        each.strategy.toLowerCase(),
        each.mechanism ?? `not kept: ${each.reason}`,
      ]),
    );
    printWarnings(sandboxPlan);
  });
}

function addCheckpoint(sandbox: Command): void {
  const command = sandbox
    .command('checkpoint')
    .description('Take another snapshot to come back to')
    .argument('<id>', 'The sandbox')
    .option('--label <TEXT>', 'A few words to know it by')
    .option('--memory', 'Also keep the running processes (default: as when it was opened)')
    .option('--no-memory', 'Keep only the files');
  const connect = addClientOptions(command);
  command.action(
    async (id: string, { json, label, memory }: ClientOptions & { label?: string; memory?: boolean }) => {
      const request = {
        parameters: '$id: ID!, $label: String, $memory: Boolean',
        call: 'sandboxCheckpoint(id: $id, label: $label, memory: $memory)',
        variables: { id, label, memory },
      };
      await runOperation(
        await connect(),
        request,
        json,
        ({ snapshot }) => `Took the checkpoint ${snapshot?.id}`,
      );
    },
  );
}

function addCommit(sandbox: Command): void {
  const command = sandbox
    .command('commit')
    .description('Keep the present state, and close the sandbox')
    .argument('<id>', 'The sandbox');
  const connect = addClientOptions(command);
  command.action(async (id: string, { json }: ClientOptions) => {
    await runOperation(
      await connect(),
      { parameters: '$id: ID!', call: 'sandboxCommit(id: $id)', variables: { id } },
      json,
      () => 'Committed.',
    );
  });
}

function addRollback(sandbox: Command): void {
  const command = addRestoreOptions(
    sandbox
      .command('rollback')
      .description('Go back to its start and close it; with --checkpoint or --only it stays open')
      .argument('<id>', 'The sandbox'),
  ).option('--checkpoint <ID>', 'Go back to this checkpoint, and stay open');
  const connect = addClientOptions(command);
  command.action(async (id: string, options: RestoreOptions & { checkpoint?: string }) => {
    const client = await connect();
    const { checkpoint, force, json } = options;
    const snapshot = await readRollbackSnapshot(client, id, checkpoint);
    const only = await findSelections(client, options.only, [snapshot]);
    const closesSandbox = checkpoint === undefined && !only;
    if (!(await confirmRestore(client, { snapshot, only, closesSandbox }, options))) return;
    const request = {
      parameters: '$id: ID!, $checkpoint: ID, $only: [RestoreSelection!], $force: Boolean',
      call: 'sandboxRollback(id: $id, checkpoint: $checkpoint, only: $only, force: $force)',
      variables: { id, checkpoint, only, force },
    };
    const summary = closesSandbox ? 'Rolled back.' : 'Rolled back. The sandbox stays open.';
    await runOperation(client, request, json, (operation) => `${summary}${undoHint(operation)}`);
  });
}

/** Refuses what the rollback would refuse, so that nobody confirms a plan that cannot run. */
async function readRollbackSnapshot(client: Client, id: string, checkpoint?: string): Promise<SnapshotView> {
  const { node } = await client.request<{ node: SandboxView | null }>(
    `query ($id: ID!) { node(id: $id) { ... on Sandbox { ${SANDBOX} } } }`,
    { id },
  );
  if (!node?.id) throw new PortolanError('NOT_FOUND', `There is no sandbox ${id}.`);
  if (node.sandboxState !== 'OPEN' || !node.base) {
    const hint = node.base ? ` To go back to its start: portolan snapshot restore ${node.base.id}` : '';
    throw new PortolanError('CONFLICT', `The sandbox is closed already.${hint}`);
  }
  if (checkpoint === undefined) return node.base;
  const own = [node.base, ...node.checkpoints].find((each) => each.id === asId(checkpoint));
  const snapshot = own ?? (await readSnapshot(client, checkpoint));
  // Only the server knows which sandbox an undo belongs to.
  if (own || snapshot.isUndo) return snapshot;
  throw new PortolanError('NOT_FOUND', `The sandbox has no checkpoint ${snapshot.id}.`);
}

function addList(sandbox: Command): void {
  const command = sandbox
    .command('list')
    .alias('ls')
    .description('List the open sandboxes, and the forks that have not been discarded')
    .option('--all', 'Also the closed ones');
  const connect = addClientOptions(command);
  command.action(async ({ json, all }: ClientOptions & { all?: true }) => {
    const listed = await (
      await connect()
    ).listAll<SandboxView>(
      `query ($states: [SandboxState!], $after: String) { page: sandboxes(states: $states, after: $after) { nodes { ${SANDBOX} } ${PAGE_INFO} } }`,
      { states: all ? undefined : ['OPEN', 'COMMITTED', 'ROLLED_BACK'] },
    );
    const found = listed.filter(({ sandboxState, isFork }) => all || isFork || sandboxState === 'OPEN');
    if (json) return printJson(found);
    printTable(
      ['ID', 'STATE', 'OPENED', 'LABEL', 'FORK OF', 'PORTS', 'COVERS', 'CHECKPOINTS'],
      found.map((each) => [
        each.id,
        each.sandboxState.toLowerCase(),
        formatTime(each.createdAt),
        each.label,
        (each.parent ?? each.forkOf)?.id ?? null,
        each.isFork ? each.containers.flatMap(portsOf).join(', ') : null,
        each.base && keptNamesOf(each.base),
        each.checkpoints.map(({ id, label }) => (label ? `${id} (${label})` : id)).join(', '),
      ]),
    );
  });
}
