import type { ArgBuilder } from '@pothos/core';
import type { Container } from '../../model/resource.js';
import { resourceOf } from '../../snapshots/container-configs.js';
import { newExpiry, type SnapshotContext } from '../../snapshots/context.js';
import type { RestorePlan } from '../../snapshots/restore/plan.js';
import type { RestoreSelection } from '../../snapshots/restore/selection.js';
import { builder, type SchemaTypes } from '../builder.js';
import { callsEngine } from '../engine-fields.js';
import { ContainerRef, SnapshotRef } from '../refs.js';
import { DomainRef, WarningRef } from './snapshot.js';

const SelectionRef = builder.inputRef<RestoreSelection>('RestoreSelection').implement({
  description: 'A part of a snapshot.',
  fields: (t) => ({
    boundaryId: t.id({ required: true, description: 'One of its domains.' }),
    paths: t.stringList({
      description: 'Files or directories, written as in `FileChange.path`. Left out, all of it.',
    }),
  }),
});

export const onlyArg = (arg: ArgBuilder<SchemaTypes>) => ({
  only: arg({ type: [SelectionRef], description: 'The parts to restore. Left out, everything.' }),
});

export function restartsOf(context: SnapshotContext, { containers, bystanders }: RestorePlan): Container[] {
  return [...containers.flatMap(({ swap }) => (swap.isInPlace && swap.old) || []), ...bystanders]
    .filter(({ state }) => state !== 'stopped')
    .flatMap((each) => resourceOf(context, each.runtimeId, each) ?? []);
}

const RestorePlanRef = builder.objectRef<RestorePlan>('RestorePlan').implement({
  description: 'What a restore would do now.',
  fields: (t) => ({
    restores: t.expose('domains', {
      type: [DomainRef],
      description: 'The domains that come back, wholly or in part.',
    }),
    restarts: t.field({
      type: [ContainerRef],
      description: 'The containers that it stops and starts again.',
      resolve: (plan, _, { sandboxes }) => restartsOf(sandboxes.context, plan),
    }),
    replaces: t.field({
      type: [ContainerRef],
      description:
        'The containers that it replaces with new ones: those that have taken the place of saved ones, and those that cannot be restored in place.',
      resolve: ({ containers }, _, { sandboxes }) =>
        containers
          .flatMap(({ swap }) => (!swap.isInPlace && swap.old) || [])
          .flatMap((each) => resourceOf(sandboxes.context, each.runtimeId, each) ?? []),
    }),
    needsForce: t.boolean({
      description: 'True if containers outside the snapshot run on its storage.',
      resolve: ({ forcedUsers }) => forcedUsers.length > 0,
    }),
    undoExpiresAt: t.field({
      type: 'DateTime',
      description: 'When its undo would be deleted.',
      resolve: (_, __, { sandboxes }) => newExpiry(sandboxes.context),
    }),
    warnings: t.expose('warnings', {
      type: [WarningRef],
      description: 'What stays as it is, and what to know afterwards.',
    }),
  }),
});

builder.objectField(SnapshotRef, 'restorePlan', (t) =>
  t.field({
    type: RestorePlanRef,
    description:
      'What a restore would do now. It fails where the restore would be refused, but not for lack of `force`.',
    args: onlyArg(t.arg),
    extensions: callsEngine(),
    resolve: (snapshot, { only }, { sandboxes }) => sandboxes.queries.planRestore(snapshot, only),
  }),
);
