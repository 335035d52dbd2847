import type { ArgBuilder } from '@pothos/core';
import { required } from '../../graph/refs.js';
import { parseId } from '../../model/ids.js';
import type { Operation } from '../../snapshots/records.js';
import { builder, type SchemaTypes } from '../builder.js';
import { refuseEngineFields } from '../engine-fields.js';
import { defineEnum } from '../enums.js';
import { connectionOf, pageArgs, pageOf } from '../pagination.js';
import { NodeRef, OperationRef, SandboxRef, SnapshotRef } from '../refs.js';
import { onlyArg } from './restore-plan.js';
import { SnapshotInputRef, WarningRef } from './snapshot.js';

const OperationStatus = defineEnum<Operation['status']>('OperationStatus', 'How an operation stands.', {
  running: 'It is under way, or waits for another on the same storage.',
  succeeded: 'It is done.',
  failed: 'It is not done. Its error says why, and what became of the rest.',
});

const ErrorRef = builder.objectRef<NonNullable<Operation['error']>>('OperationError').implement({
  description: 'Why an operation failed.',
  fields: (t) => ({
    code: t.exposeString('code', { description: 'As in `extensions.code`.' }),
    message: t.exposeString('message', { description: 'What happened, and what to do.' }),
  }),
});

OperationRef.implement({
  description: 'Long work. It goes on when the client that asked for it leaves.',
  interfaces: [NodeRef],
  fields: (t) => ({
    status: t.expose('status', { type: OperationStatus, description: 'Running, or how it ended.' }),
    step: t.exposeString('step', { description: 'What it is doing, for people.' }),
    bytesDone: t.expose('bytesDone', {
      type: 'ByteCount',
      nullable: true,
      description: 'How much its last step that copies has copied.',
    }),
    bytesTotal: t.expose('bytesTotal', {
      type: 'ByteCount',
      nullable: true,
      description: 'About how much that is in all, where it is known.',
    }),
    error: t.expose('error', { type: ErrorRef, nullable: true, description: 'Set where it failed.' }),
    snapshot: t.field({
      type: SnapshotRef,
      nullable: true,
      description: 'The snapshot that it took or restored, while that exists.',
      resolve: ({ snapshotId }, _, { catalog }) => catalog.readySnapshot(snapshotId),
    }),
    sandbox: t.field({
      type: SandboxRef,
      nullable: true,
      description: 'The sandbox that it opened or worked on.',
      resolve: ({ sandboxId }, _, { catalog }) => catalog.get('sandbox', sandboxId),
    }),
    undo: t.field({
      type: SnapshotRef,
      nullable: true,
      description:
        'After a restore: the state that it replaced, so that it can be undone. It outlives the sandbox.',
      resolve: ({ undoId }, _, { catalog }) => catalog.readySnapshot(undoId),
    }),
    warnings: t.expose('warnings', { type: [WarningRef], description: 'What it does not cover.' }),
  }),
});

const OperationConnection = connectionOf<Operation>(OperationRef);

builder.queryField('operations', (t) =>
  t.field({
    type: OperationConnection,
    description: "Newest first. Each server's last 1,000 are kept.",
    args: {
      statuses: t.arg({ type: [OperationStatus], description: 'Only those that stand so.' }),
      ...pageArgs(t.arg),
    },
    resolve(_, args, { catalog, limits }) {
      const all = catalog.all('operation').filter(({ status }) => args.statuses?.includes(status) ?? true);
      return pageOf(all.toReversed(), args, limits, 'desc');
    },
  }),
);

builder.subscriptionField('operation', (t) =>
  t.field({
    type: OperationRef,
    description: 'Its state now, then each step until it ends.',
    args: { id: t.arg.id({ required: true, description: "The operation's id." }) },
    subscribe(_, { id }, { sandboxes, catalog }, info) {
      refuseEngineFields(info);
      return sandboxes.operations.follow(
        required(catalog.get('operation', parseId(id, 'id')), 'operation', id).id,
      );
    },
    resolve: (operation) => operation,
  }),
);

type Arg = ArgBuilder<SchemaTypes>;
export const waitArg = (arg: Arg) => ({
  wait: arg.boolean({
    defaultValue: true,
    description: 'The answer comes when the operation has ended, and a failure is an error.',
  }),
});
export const forceArg = (arg: Arg) => ({
  force: arg.boolean({
    defaultValue: false,
    description: 'Stops, and afterwards starts, other containers that use the storage being restored.',
  }),
});
const inputArg = (arg: Arg) => ({
  input: arg({ type: SnapshotInputRef, required: true, description: 'What to keep.' }),
});
export const sandboxArg = (arg: Arg) => ({
  id: arg.id({ required: true, description: "The sandbox's id." }),
});

builder.mutationFields((t) => ({
  snapshotCreate: t.field({
    type: OperationRef,
    description:
      'Keeps containers and their storage as of one moment. All that can write to them is paused for the last pass.',
    args: { ...inputArg(t.arg), ...waitArg(t.arg) },
    resolve: (_, { input, wait }, { sandboxes }) => sandboxes.create(input, wait ?? true),
  }),
  snapshotRestore: t.field({
    type: OperationRef,
    description: 'Brings a snapshot back, after saving what it replaces as `undo`.',
    args: {
      id: t.arg.id({ required: true, description: "The snapshot's id." }),
      ...onlyArg(t.arg),
      ...forceArg(t.arg),
      ...waitArg(t.arg),
    },
    resolve: (_, { id, wait, ...input }, { sandboxes }) => sandboxes.restore(id, input, wait ?? true),
  }),
  sandboxOpen: t.field({
    type: OperationRef,
    description: 'Takes a snapshot and claims its storage.',
    args: {
      ...inputArg(t.arg),
      allowUncovered: t.arg.boolean({
        defaultValue: false,
        description:
          'Opens it although a writable bind mount or volume stays uncovered, or a container could not be restored.',
      }),
      ...waitArg(t.arg),
    },
    resolve: (_, { input, allowUncovered, wait }, { sandboxes }) =>
      sandboxes.open(input, allowUncovered ?? false, wait ?? true),
  }),
  sandboxCheckpoint: t.field({
    type: OperationRef,
    description: 'Takes another snapshot of the same domains.',
    args: {
      ...sandboxArg(t.arg),
      label: t.arg.string({ description: 'A few words to know it by.' }),
      memory: t.arg.boolean({ description: 'Also keep the running processes. Left out, as the base does.' }),
      ...waitArg(t.arg),
    },
    resolve: (_, { id, label, memory, wait }, { sandboxes }) =>
      sandboxes.checkpoint(id, label, wait ?? true, memory),
  }),
  sandboxCommit: t.field({
    type: OperationRef,
    description: 'Keeps the present state and closes the sandbox.',
    args: { ...sandboxArg(t.arg), ...waitArg(t.arg) },
    resolve: (_, { id, wait }, { sandboxes }) => sandboxes.commit(id, wait ?? true),
  }),
  sandboxRollback: t.field({
    type: OperationRef,
    description:
      'Back to a checkpoint, staying open; without one, back to the base, and closes. With `only` it stays open.',
    args: {
      ...sandboxArg(t.arg),
      checkpoint: t.arg.id({ description: "The checkpoint's id." }),
      ...onlyArg(t.arg),
      ...forceArg(t.arg),
      ...waitArg(t.arg),
    },
    resolve: (_, { id, checkpoint, wait, ...input }, { sandboxes }) =>
      sandboxes.rollback(id, checkpoint, input, wait ?? true),
  }),
}));
