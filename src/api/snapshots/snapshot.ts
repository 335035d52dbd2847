import { boundariesOf } from '../../derive/boundaries.js';
import { parseId } from '../../model/ids.js';
import { buildPlan, type SnapshotInput } from '../../snapshots/capture/plan.js';
import type { Location } from '../../snapshots/locate.js';
import type { Domain, Plan, Snapshot, Warning } from '../../snapshots/records.js';
import type { SnapshotCheck } from '../../snapshots/repository/verify.js';
import { formatPath } from '../../snapshots/trees/paths.js';
import { builder, type SchemaTypes } from '../builder.js';
import { requireAdmin } from '../context.js';
import { SandboxStrategy, defineEnum } from '../enums.js';
import { connectionOf, pageArgs, pageOf } from '../pagination.js';
import { NodeRef, ResourceRef, SnapshotRef } from '../refs.js';
import { payloadOf, RemovalPayload } from '../graph/registry.js';
import { callsEngine } from '../engine-fields.js';

const WarningCode = defineEnum<Warning['code']>('WarningCode', 'What a plan warns of.', {
  strategy_unavailable:
    'The engine or the resource cannot do the strategy, so it fell back to NONE, or a restore will leave it out.',
  not_covered:
    'Writable storage that no domain covers, such as a bind mount or a tmpfs; or memory that is not kept.',
  shared_storage: 'Something outside the plan writes to the same storage.',
  not_restored: "The restore brings back less than the snapshot's whole, and the message says what stays.",
  image_moved:
    "A tag now names another image, so Compose's next `up` would run that image on the restored data.",
});

export const WarningRef = builder.objectRef<Warning>('Warning').implement({
  description: 'Something to know before relying on a snapshot.',
  fields: (t) => ({
    code: t.expose('code', { type: WarningCode, description: 'Its kind.' }),
    message: t.exposeString('message', { description: 'What it is, and what to do.' }),
    resourceId: t.exposeID('resourceId', { nullable: true, description: 'What it is about.' }),
  }),
});

export const DomainRef = builder.objectRef<Domain>('SandboxDomain').implement({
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
      description: 'How it is kept, such as `writable layer`. Null for NONE.',
    }),
    reason: t.string({
      nullable: true,
      description: 'Why it is not kept. Null if it is.',
      resolve: (domain) => (domain.kind === 'none' ? domain.reason : null),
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

const LocationRef = builder.objectRef<Location>('SnapshotLocation').implement({
  description: 'A part of a snapshot, as `only` selects it.',
  fields: (t) => ({
    boundaryId: t.exposeID('boundaryId', { description: "Its domain's id." }),
    path: t.string({
      nullable: true,
      description: "Relative to the domain's root, and written as in a diff. Null for the whole domain.",
      resolve: ({ path }) => formatPath(path) || null,
    }),
  }),
});

SnapshotRef.implement({
  description: 'Containers and their storage at one moment.',
  interfaces: [NodeRef],
  fields: (t) => ({
    ...planFields(t),
    label: t.exposeString('label', { nullable: true, description: 'What a user called it.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was taken.' }),
    isUndo: t.exposeBoolean('isUndo', { description: 'A restore took it of what it replaced.' }),
    hasMemory: t.boolean({
      description: 'It has the running processes of at least one container. The warnings name the others.',
      resolve: ({ hasMemory }) => hasMemory ?? false,
    }),
    exclude: t.stringList({
      description: 'The patterns of what it leaves out in its volumes and directories.',
      resolve: ({ exclude }) => exclude ?? [],
    }),
    expiresAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When it is deleted by itself. Null for never.',
      resolve: ({ expiresAt }) => expiresAt,
    }),
    sizeBytes: t.expose('sizeBytes', {
      type: 'ByteCount',
      nullable: true,
      description:
        'The size of its files, without the images below them. Snapshots share what they have in common.',
    }),
    locate: t.field({
      type: [LocationRef],
      description:
        'Where it has a path. One in a container may lie in a volume or directory that was mounted there. What is kept of the mounts below the path follows. It is NOT_FOUND in a mount that was not kept.',
      args: {
        boundaryId: t.arg.id({ required: true, description: 'One of its domains.' }),
        path: t.arg.string({ required: true, description: 'A path in that, written as in a diff.' }),
      },
      extensions: callsEngine(),
      resolve: (snapshot, { boundaryId, path }, { sandboxes }) =>
        sandboxes.queries.locate(snapshot, boundaryId, path),
    }),
    ownBytes: t.field({
      type: 'ByteCount',
      nullable: true,
      description: 'What deleting it alone would free. Null where an engine or another server stores it.',
      extensions: callsEngine(),
      resolve: (snapshot, _, { sandboxes }) => sandboxes.queries.readOwnBytes(snapshot),
    }),
  }),
});

export const SnapshotInputRef = builder.inputRef<SnapshotInput>('SnapshotInput').implement({
  description: 'What to keep.',
  fields: (t) => ({
    resources: t.stringList({
      required: true,
      description: 'Refs, or names of Compose projects or pods. Each stands for its sandbox boundaries.',
    }),
    includeMounts: t.boolean({
      defaultValue: true,
      description:
        "Also cover the containers' writable volumes, and bound host directories registered with COPY_ON_WRITE.",
    }),
    label: t.string({ description: 'A few words to know it by.' }),
    memory: t.boolean({
      defaultValue: false,
      description:
        'Also keep the running processes. Where the engine cannot, the files are kept, with a warning.',
    }),
    exclude: t.stringList({
      description:
        'Patterns as in .gitignore. What matches in a volume or directory is neither kept nor touched by a restore.',
    }),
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

const CheckRef = builder.objectRef<SnapshotCheck>('SnapshotCheck').implement({
  description: 'Whether a snapshot can still be read whole.',
  fields: (t) => ({
    snapshot: t.expose('snapshot', { type: SnapshotRef, description: 'The snapshot.' }),
    problems: t.exposeStringList('problems', {
      description: 'What is missing or damaged. Empty if nothing is.',
    }),
  }),
});

const ChangesRef = builder.objectRef<string[]>('SnapshotChanges').implement({
  description: 'What to ask for again.',
  fields: (t) => ({
    ids: t.idList({
      description: 'The snapshots, sandboxes and operations that were added, changed or removed.',
      resolve: (ids) => ids,
    }),
  }),
});

builder.subscriptionField('snapshotChanges', (t) =>
  t.field({
    type: ChangesRef,
    description:
      'Follows the snapshots, sandboxes and operations of all servers. The first event is empty: query them after it. For progress, use `operation`.',
    subscribe: (_, __, { sandboxes }) => sandboxes.context.records.followChanges(),
    resolve: (ids) => ids,
  }),
);

builder.queryFields((t) => ({
  snapshotVerify: t.field({
    type: [CheckRef],
    description:
      'Reads all the content of these snapshots, and checks it against its hashes. It needs the admin token.',
    args: { ids: t.arg.idList({ description: "Left out, all of this server's." }) },
    resolve(_, { ids }, context) {
      requireAdmin(context, 'snapshotVerify');
      return context.sandboxes.queries.verify(ids);
    },
  }),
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
    description: 'Deletes it, and all content that no other snapshot needs.',
    args: { id: t.arg.id({ required: true, description: "The snapshot's id." }) },
    resolve: async (_, { id }, context) => payloadOf(context, await context.sandboxes.delete(id)),
  }),
);
