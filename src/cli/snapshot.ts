import type { Command } from 'commander';
import { collect } from './arguments.js';
import { addClientOptions, PAGE_INFO, type ClientOptions } from './client.js';
import { addSnapshotFork } from './fork.js';
import { addInputOptions, keptNamesOf, runOperation, SNAPSHOT, type SnapshotView } from './operation.js';
import { printPatch } from './patch.js';
import { Progress } from './progress.js';
import { lookUpId } from './resource-filter.js';
import { addRestoreOptions, confirmRestore, undoHint, type RestoreOptions } from './restore-options.js';
import { domainsOf, findSelections } from './selection.js';
import { lineOf, readDiff, readSnapshot } from './snapshot-diff.js';
import { CHANGE_STYLES, formatBytes, print, printJson, printStderr, printTable } from './terminal.js';
import { formatTime } from './times.js';

interface DiffOptions extends ClientOptions {
  readonly only?: readonly string[];
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly patch?: true;
}

interface CheckView {
  readonly snapshot: { readonly id: string };
  readonly problems: readonly string[];
}

export function addSnapshotCommands(program: Command): void {
  const snapshot = program
    .command('snapshot')
    .description('Keep containers with their data, and bring them back');
  for (const add of [addCreate, addList, addDiff, addRestore, addSnapshotFork, addVerify, addDelete])
    add(snapshot);
}

function addCreate(snapshot: Command): void {
  const command = snapshot.command('create').description('Take a snapshot');
  const [readInput, connect] = [addInputOptions(command), addClientOptions(command)];
  command.action(async (_: string[], { json }: ClientOptions) => {
    const request = {
      parameters: '$input: SnapshotInput!',
      call: 'snapshotCreate(input: $input)',
      variables: { input: readInput() },
    };
    await runOperation(
      await connect(),
      request,
      json,
      (operation) => `Took the snapshot ${operation.snapshot?.id}`,
    );
  });
}

function addList(snapshot: Command): void {
  const command = snapshot
    .command('list')
    .alias('ls')
    .description('List snapshots')
    .argument('[ref]', 'Only those of this resource');
  const connect = addClientOptions(command);
  command.action(async (ref: string | undefined, { json }: ClientOptions) => {
    const client = await connect();
    const all = await client.listAll<SnapshotView & { ownBytes: number | null }>(
      `query ($id: ID, $after: String) { page: snapshots(resourceId: $id, after: $after) { nodes { ${SNAPSHOT} ownBytes } ${PAGE_INFO} } }`,
      { id: ref === undefined ? undefined : await lookUpId(client, ref) },
    );
    if (json) return printJson(all);
    printTable(
      ['ID', 'TAKEN', 'SIZE', 'DELETING FREES', 'EXPIRES', 'LABEL', 'COVERS'],
      all.map((each) => [
        each.id,
        formatTime(each.createdAt),
        formatBytes(each.sizeBytes ?? 0),
        each.ownBytes === null ? null : formatBytes(each.ownBytes),
        each.expiresAt ? formatTime(each.expiresAt) : 'never',
        each.label,
        keptNamesOf(each) + (each.hasMemory ? ', with memory' : ''),
      ]),
    );
  });
}

function addDiff(snapshot: Command): void {
  const command = snapshot
    .command('diff')
    .description('List what has changed since a snapshot')
    .argument('<id>', 'The snapshot')
    .argument('[other]', 'The snapshot to compare it with (default: the present state)')
    .option(
      '--only <NAME[:PATH]>',
      'Only this container, volume or directory, or this path in it or on the host (repeatable)',
      collect,
    )
    .option('--include <PATTERN>', 'Only paths that match, as in .gitignore (repeatable)', collect)
    .option('--exclude <PATTERN>', 'Leave out paths that match (repeatable)', collect)
    .option('--patch', 'Also print a unified diff of each text file');
  const connect = addClientOptions(command);
  command.action(async (id: string, to: string | undefined, options: DiffOptions) => {
    const client = await connect();
    const { include, exclude, patch, json } = options;
    const snapshots = [
      await readSnapshot(client, id),
      ...(to === undefined ? [] : [await readSnapshot(client, to)]),
    ];
    const [only, domains] = [await findSelections(client, options.only, snapshots), domainsOf(snapshots)];
    const { changes } = await readDiff(client, { id, to, only, include, exclude, patch });
    if (json) return printJson(changes);
    for (const change of changes) {
      print({ text: lineOf({ domains }, change), style: CHANGE_STYLES[change.kind] });
      printPatch(change);
    }
  });
}

function addRestore(snapshot: Command): void {
  const command = addRestoreOptions(
    snapshot
      .command('restore')
      .description('Bring a snapshot back, after saving what it replaces')
      .argument('<id>', 'The snapshot'),
  );
  const connect = addClientOptions(command);
  command.action(async (id: string, options: RestoreOptions) => {
    const client = await connect();
    const found = await readSnapshot(client, id);
    const only = await findSelections(client, options.only, [found]);
    if (!(await confirmRestore(client, { snapshot: found, only }, options))) return;
    const request = {
      parameters: '$id: ID!, $only: [RestoreSelection!], $force: Boolean',
      call: 'snapshotRestore(id: $id, only: $only, force: $force)',
      variables: { id, only, force: options.force },
    };
    await runOperation(client, request, options.json, (operation) => `Restored.${undoHint(operation)}`);
  });
}

function addVerify(snapshot: Command): void {
  const command = snapshot
    .command('verify')
    .description('Check that snapshots can still be read whole')
    .argument('[id...]', "The snapshots (default: all of this server's)");
  const connect = addClientOptions(command);
  command.action(async (ids: string[], { json }: ClientOptions) => {
    const client = await connect();
    const progress = new Progress();
    progress.show('Verifying');
    const { snapshotVerify: checks, snapshots } = await client
      .request<{ snapshotVerify: CheckView[]; snapshots: { totalCount: number } }>(
        'query ($ids: [ID!]) { snapshotVerify(ids: $ids) { snapshot { id label createdAt } problems } snapshots { totalCount } }',
        { ids: ids.length > 0 ? ids : undefined },
      )
      .finally(() => progress.end());
    if (checks.some(({ problems }) => problems.length > 0)) process.exitCode = 1;
    const elsewhere = ids.length === 0 ? snapshots.totalCount - checks.length : 0;
    if (elsewhere > 0)
      printStderr(`Not checked: ${elsewhere} that other servers store. Run this on each of them.`);
    if (json) return printJson(checks);
    if (snapshots.totalCount === 0) print('There are no snapshots.');
    for (const {
      snapshot: { id },
      problems,
    } of checks) {
      print(
        `${id}  `,
        problems.length > 0 ? { text: 'damaged', style: 'red' } : { text: 'ok', style: 'green' },
      );
      for (const problem of problems) print(`  ${problem}`);
    }
  });
}

function addDelete(snapshot: Command): void {
  const command = snapshot
    .command('delete')
    .alias('rm')
    .description('Delete snapshots')
    .argument('<id...>', 'The snapshots');
  const connect = addClientOptions(command);
  command.action(async (ids: string[], { json }: ClientOptions) => {
    const client = await connect();
    const removals: object[] = [];
    for (const id of ids) {
      const { snapshotDelete } = await client.request<{ snapshotDelete: { removedId: string } }>(
        'mutation ($id: ID!) { snapshotDelete(id: $id) { removedId } }',
        { id },
      );
      removals.push(snapshotDelete);
      if (!json) print(`Deleted ${snapshotDelete.removedId}`);
    }
    if (json) printJson(removals);
  });
}
