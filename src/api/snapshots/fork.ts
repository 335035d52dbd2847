import type { ArgBuilder } from '@pothos/core';
import { MAX_FORKS_AT_ONCE } from '../../model/forks.js';
import type { ApplyPlan } from '../../snapshots/forks/apply-plan.js';
import { builder, type SchemaTypes } from '../builder.js';
import { callsEngine } from '../engine-fields.js';
import { ChangeKind } from '../enums.js';
import { ContainerRef, OperationRef, SandboxRef, SnapshotRef } from '../refs.js';
import { forceArg, sandboxArg, waitArg } from './operation.js';
import { restartsOf } from './restore-plan.js';

/** A longer list is of no use to a reader. */
const MAX_LISTED_PATHS = 1000;

type Conflict = ApplyPlan['conflicts'][number];

const pathFields = <T extends Conflict>(t: PothosSchemaTypes.ObjectFieldBuilder<SchemaTypes, T>) => ({
  boundaryId: t.id({
    description: 'The original directory, a domain of `forkOf`.',
    resolve: ({ boundaryId }) => boundaryId,
  }),
  path: t.string({ description: 'Written as in `FileChange.path`.', resolve: ({ path }) => path }),
});

const excludeArg = (arg: ArgBuilder<SchemaTypes>) => ({
  exclude: arg.stringList({
    description:
      'What stays as the original has it, such as a log that both have written. Patterns as in .gitignore.',
  }),
});

const ConflictRef = builder.objectRef<Conflict>('ApplyConflict').implement({
  description: 'A path that both a fork and its original have changed.',
  fields: pathFields,
});

const ChangeRef = builder.objectRef<ApplyPlan['changes'][number]>('ApplyChange').implement({
  description: 'A path that applying a fork would change in the original.',
  fields: (t) => ({
    ...pathFields(t),
    kind: t.expose('kind', { type: ChangeKind, description: 'What would happen to it.' }),
    isDirectory: t.exposeBoolean('isDirectory', { description: 'It is, or would be, a directory.' }),
  }),
});

const ApplyPlanRef = builder.objectRef<ApplyPlan>('ApplyPlan').implement({
  description: 'What `sandboxApply` would do now.',
  fields: (t) => ({
    changes: t.field({
      type: [ChangeRef],
      description: `The first ${MAX_LISTED_PATHS}.`,
      resolve: ({ changes }) => changes.slice(0, MAX_LISTED_PATHS),
    }),
    changeCount: t.int({
      description: 'How many changes there are.',
      resolve: ({ changes }) => changes.length,
    }),
    conflicts: t.field({
      type: [ConflictRef],
      description: `The first ${MAX_LISTED_PATHS}. With any, nothing would be written.`,
      resolve: ({ conflicts }) => conflicts.slice(0, MAX_LISTED_PATHS),
    }),
    branches: t.exposeStringList('branches', { description: "The new branches, with the fork's commits." }),
    restarts: t.field({
      type: [ContainerRef],
      description: 'The containers that use the original directories, which it stops and starts again.',
      resolve: ({ restore }, _, { sandboxes }) => restartsOf(sandboxes.context, restore),
    }),
    needsForce: t.boolean({
      description: 'True if containers outside `forkOf` run on those directories.',
      resolve: ({ restore }) => restore.forcedUsers.length > 0,
    }),
  }),
});

builder.objectFields(SandboxRef, (t) => ({
  forkOf: t.field({
    type: SnapshotRef,
    nullable: true,
    description: 'Set for a fork. The snapshot stays for as long as the fork is open.',
    resolve: ({ forkOf }, _, { catalog }) => catalog.readySnapshot(forkOf ?? null),
  }),
  parent: t.field({
    type: SandboxRef,
    nullable: true,
    description:
      'The sandbox that `forkOf` belongs to. If that is a fork too, an apply writes to its copies.',
    resolve: ({ parentId }, _, { catalog }) => catalog.get('sandbox', parentId ?? null),
  }),
  isFork: t.boolean({
    description: 'Also true once `forkOf` is gone.',
    resolve: ({ fork }) => fork !== undefined,
  }),
  diskBytes: t.field({
    type: 'ByteCount',
    nullable: true,
    description:
      'For a fork, the disk that its volumes, directories and writable layers take now, without its snapshots.',
    extensions: callsEngine(),
    resolve: (sandbox, _, { sandboxes }) => sandboxes.queries.readForkBytes(sandbox),
  }),
  applyPlan: t.field({
    type: ApplyPlanRef,
    nullable: true,
    description:
      'What `sandboxApply` would do now. Null, with an error, where it would be refused for more than a conflict or lack of `force`.',
    args: excludeArg(t.arg),
    extensions: callsEngine(),
    resolve: ({ id }, { exclude }, { sandboxes }) => sandboxes.planApply(id, exclude),
  }),
}));

builder.objectFields(OperationRef, (t) => ({
  forks: t.field({
    type: [SandboxRef],
    description: 'The forks that it made.',
    resolve: ({ forks }, _, { catalog }) =>
      forks?.ids.flatMap((id) => catalog.get('sandbox', id) ?? []) ?? [],
  }),
  branches: t.stringList({
    description: "After an apply: the new branches, with the fork's commits.",
    resolve: ({ branches }) => branches ?? [],
  }),
}));

builder.mutationFields((t) => ({
  snapshotFork: t.field({
    type: OperationRef,
    description:
      "Running copies of a snapshot's containers on copies of their storage. Each is an open sandbox.",
    args: {
      id: t.arg.id({ required: true, description: "The snapshot's id." }),
      count: t.arg.int({
        defaultValue: 1,
        description: `How many, up to ${MAX_FORKS_AT_ONCE}. It makes all or none.`,
      }),
      label: t.arg.string({ description: 'A few words to know them by.' }),
      ...waitArg(t.arg),
    },
    resolve: (_, { id, count, label, wait }, { sandboxes }) =>
      sandboxes.fork(id, count ?? 1, label, wait ?? true),
  }),
  sandboxApply: t.field({
    type: OperationRef,
    description:
      'Writes what a fork changed in its directories into the originals, undoably. A path that both changed is a CONFLICT, and nothing is written.',
    args: { ...sandboxArg(t.arg), ...excludeArg(t.arg), ...forceArg(t.arg), ...waitArg(t.arg) },
    resolve: (_, { id, wait, ...input }, { sandboxes }) => sandboxes.apply(id, input, wait ?? true),
  }),
  sandboxDiscard: t.field({
    type: OperationRef,
    description:
      'Closes a fork, and removes its containers, networks, storage and snapshots. It is a CONFLICT while a fork of it is open.',
    args: { ...sandboxArg(t.arg), ...waitArg(t.arg) },
    resolve: (_, { id, wait }, { sandboxes }) => sandboxes.discard(id, wait ?? true),
  }),
}));
