import bytes from 'bytes';
import type { Command } from 'commander';
import { addClientOptions, PAGE_INFO, type ClientOptions } from './client.js';
import { addInputOptions, runOperation, SNAPSHOT, type SnapshotView } from './operation.js';
import { lookUpId } from './resource-filter.js';
import { addRestoreOptions, confirmRestore, undoHint, type RestoreOptions } from './restore-options.js';
import { lineOf, readDiff } from './snapshot-diff.js';
import { CHANGE_STYLES, print, printJson, printTable } from './terminal.js';

export function addSnapshotCommands(program: Command): void {
  const snapshot = program
    .command('snapshot')
    .description('Keep containers with their data, and bring them back');
  for (const add of [addCreate, addList, addDiff, addRestore, addDelete]) add(snapshot);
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
    const all = await client.listAll<SnapshotView>(
      `query ($id: ID, $after: String) { page: snapshots(resourceId: $id, after: $after) { nodes { ${SNAPSHOT} } ${PAGE_INFO} } }`,
      { id: ref === undefined ? undefined : await lookUpId(client, ref) },
    );
    if (json) return printJson(all);
    printTable(
      ['ID', 'TAKEN', 'SIZE', 'LABEL', 'COVERS'],
      all.map(({ id, createdAt, sizeBytes, label, domains }) => [
        id,
        createdAt,
        bytes(sizeBytes ?? 0),
        label,
        domains.map(({ displayName }) => displayName).join(', '),
      ]),
    );
  });
}

function addDiff(snapshot: Command): void {
  const command = snapshot
    .command('diff')
    .description('List what has changed since a snapshot')
    .argument('<id>', 'The snapshot');
  const connect = addClientOptions(command);
  command.action(async (id: string, { json }: ClientOptions) => {
    const found = await readDiff(await connect(), id);
    if (json) return printJson(found.changes);
    for (const change of found.changes)
      print({ text: lineOf(found.snapshot, change), style: CHANGE_STYLES[change.kind] });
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
    if (!(await confirmRestore(client, id, options))) return;
    const request = {
      parameters: '$id: ID!, $force: Boolean',
      call: 'snapshotRestore(id: $id, force: $force)',
      variables: { id, force: options.force },
    };
    await runOperation(client, request, options.json, (operation) => `Restored.${undoHint(operation)}`);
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
