import { boundariesOf } from '../../derive/boundaries.js';
import { badInput } from '../../model/errors.js';
import { parseId } from '../../model/ids.js';
import type { FileChange } from '../../snapshots/diff.js';
import { buildPlan, type SnapshotInput } from '../../snapshots/plan.js';
import type { Domain, Plan, Snapshot, Warning } from '../../snapshots/records.js';
import { builder, type SchemaTypes } from '../builder.js';
import { ChangeKind, SandboxStrategy, defineEnum } from '../enums.js';
import { connectionOf, cursorAt, pageArgs, pageOf, parsePageArgs } from '../pagination.js';
import { NodeRef, ResourceRef, SnapshotRef } from '../refs.js';
import { payloadOf, RemovalPayload } from '../graph/registry.js';
import { callsEngine } from '../engine-fields.js';

const WarningCode = defineEnum<Warning['code']>('WarningCode', 'What a plan warns of.', {
  strategy_unavailable:
    'The engine or the resource cannot do the strategy, so it fell back to NONE, or its restore will be refused.',
  not_covered: 'Writable storage that no domain covers, such as a bind mount or a tmpfs.',
  shared_storage: 'Something outside the plan writes to the same storage.',
});

export const WarningRef = builder.objectRef<Warning>('Warning').implement({
  description: 'Something to know before relying on a snapshot.',
  fields: (t) => ({
    code: t.expose('code', { type: WarningCode, description: 'Its kind.' }),
    message: t.exposeString('message', { description: 'What it is, and what to do.' }),
    resourceId: t.exposeID('resourceId', { nullable: true, description: 'What it is about.' }),
  }),
});

const DomainRef = builder.objectRef<Domain>('SandboxDomain').implement({
  description: 'A container, volume or host directory that is kept as a whole.',
  fields: (t) => ({
    boundaryId: t.exposeID('boundaryId', { description: "The boundary's id." }),
    displayName: t.exposeString('title', { description: 'What the boundary was called then.' }),
    boundary: t.field({
      type: ResourceRef,
      nullable: true,
      description: 'Null once it is gone.',
      resolve: ({ boundaryId }, _, { graph }) => graph.get(boundaryId),
    }),
    strategy: t.expose('strategy', { type: SandboxStrategy, description: 'The strategy in force.' }),
    mechanism: t.exposeString('mechanism', {
      nullable: true,
      description: 'How it is kept, such as `docker commit`. Null for NONE.',
    }),
  }),
});

const planFields = <T extends Plan>(t: PothosSchemaTypes.ObjectFieldBuilder<SchemaTypes, T>) => ({
  domains: t.field({ type: [DomainRef], description: 'What is covered.', resolve: ({ domains }) => domains }),
  warnings: t.field({ type: [WarningRef], description: 'What is not.', resolve: ({ warnings }) => warnings }),
});

const PlanRef = builder.objectRef<Plan>('SandboxPlan').implement({
  description: 'What a snapshot of these resources covers, and what it does not.',
  fields: planFields,
});

const FileChangeRef = builder.objectRef<FileChange>('FileChange').implement({
  description: 'A path whose content, type, owner or mode differs from a snapshot.',
  fields: (t) => ({
    boundaryId: t.exposeID('boundaryId', { description: 'The domain that it is in.' }),
    kind: t.expose('kind', { type: ChangeKind, description: 'What has happened to it since.' }),
    path: t.exposeString('path', {
      description: 'Absolute in a container; relative to the root of a volume or directory.',
    }),
    isDirectory: t.exposeBoolean('isDirectory', { description: 'It is, or was, a directory.' }),
  }),
});
const FileChangeConnection = connectionOf(FileChangeRef);

SnapshotRef.implement({
  description: 'Containers and their storage at one moment.',
  interfaces: [NodeRef],
  fields: (t) => ({
    ...planFields(t),
    label: t.exposeString('label', { nullable: true, description: 'What a user called it.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was taken.' }),
    isUndo: t.exposeBoolean('isUndo', {
      description: "A restore took it of what it replaced. A boundary's last three are kept.",
    }),
    sizeBytes: t.expose('sizeBytes', {
      type: 'ByteCount',
      nullable: true,
      description: 'Its copies, and what it adds to its images.',
    }),
    diff: t.field({
      type: FileChangeConnection,
      nullable: true,
      description:
        'What differs now, which is what a restore would undo. It reads every file. Null, with an error, where it cannot.',
      args: pageArgs(t.arg),
      extensions: callsEngine(),
      async resolve(snapshot, args, { sandboxes, limits }) {
        const { size, afterKey } = parsePageArgs(args, 'name', limits);
        const all = await sandboxes.diff(snapshot, afterKey === undefined);
        const keyOf = ({ boundaryId, path }: FileChange): string => `${boundaryId} ${path}`;
        const start = afterKey === undefined ? 0 : all.findIndex((change) => keyOf(change) === afterKey) + 1;
        if (afterKey !== undefined && start === 0)
          throw badInput('after', 'The diff has changed since that cursor. Start from its first page.');
        return {
          nodes: all.slice(start, start + size),
          cursorOf: (change: FileChange) => cursorAt('name', keyOf(change)),
          hasNextPage: start + size < all.length,
          hasPreviousPage: start > 0,
          totalCount: () => all.length,
        };
      },
    }),
  }),
});

export const SnapshotInputRef = builder.inputRef<SnapshotInput>('SnapshotInput').implement({
  description: 'What to keep.',
  fields: (t) => ({
    resources: t.stringList({ required: true, description: 'Refs. Each stands for its sandbox boundary.' }),
    includeMounts: t.boolean({
      defaultValue: true,
      description:
        "Also cover the containers' writable volumes, and bound host directories registered with COPY_ON_WRITE.",
    }),
    label: t.string({ description: 'A few words to know it by.' }),
  }),
});

builder.interfaceField(ResourceRef, 'sandboxBoundaries', (t) =>
  t.field({
    type: [ResourceRef],
    description:
      'The containers, volumes and host directories in whose domains it lies, the one that can restore it first.',
    resolve: (resource, _, { graph }) => boundariesOf(graph, resource),
  }),
);

const SnapshotConnection = connectionOf<Snapshot>(SnapshotRef);

builder.queryFields((t) => ({
  sandboxPlan: t.field({
    type: PlanRef,
    description: 'What a snapshot or sandbox would cover. It changes nothing.',
    args: { input: t.arg({ type: SnapshotInputRef, required: true, description: 'What to keep.' }) },
    resolve: (_, { input }, { sandboxes }) => buildPlan(sandboxes.context, input),
  }),
  snapshots: t.field({
    type: SnapshotConnection,
    description: 'Oldest first, with those of sandboxes and restores.',
    args: {
      resourceId: t.arg.id({ description: 'Only those that cover this resource, which may be gone.' }),
      ...pageArgs(t.arg),
    },
    resolve(_, args, { graph, catalog, limits }) {
      const id = args.resourceId == null ? undefined : parseId(args.resourceId, 'resourceId');
      const resource = graph.get(id ?? '');
      const wanted = [id, resource && boundariesOf(graph, resource)[0]?.id];
      const covers = ({ domains }: Snapshot): boolean =>
        !id || domains.some(({ boundaryId }) => wanted.includes(boundaryId));
      return pageOf(catalog.readySnapshots().filter(covers), args, limits);
    },
  }),
}));

builder.mutationField('snapshotDelete', (t) =>
  t.field({
    type: RemovalPayload,
    description: 'Deletes its copies, and each of its images once no container is made from it.',
    args: { id: t.arg.id({ required: true, description: "The snapshot's id." }) },
    resolve: async (_, { id }, context) => payloadOf(context, await context.sandboxes.delete(id)),
  }),
);
