import { posix } from 'node:path';
import type { FieldMap } from '@pothos/core';
import type { PathView } from '../../derive/path-views.js';
import { readEntries } from '../../files/entries.js';
import { readPathViews, viewsInContainer } from '../../files/views.js';
import { containerOf, hostOf } from '../../graph/inherited-state.js';
import { dependentsBy, dependentsOfType } from '../../graph/traversal.js';
import { locationOf } from '../../model/presentation.js';
import { isFsEntry, type Resource } from '../../model/resource.js';
import type { ResourceType } from '../../model/vocabulary.js';
import { builder, type SchemaTypes } from '../builder.js';
import { callsEngine } from '../engine-fields.js';
import { Coherence } from '../enums.js';
import { cursorAt, pageArgs, parsePageArgs } from '../pagination.js';
import {
  ContainerRef,
  DirectoryRef,
  FileRef,
  MountRef,
  ResourceConnection,
  ResourceRef,
  VolumeRef,
} from '../refs.js';
import { fact, implementResource } from '../graph/resource-fields.js';

export const placeFields = (t: PothosSchemaTypes.ObjectFieldBuilder<SchemaTypes, Resource>): FieldMap => ({
  path: t.string({
    description: 'Absolute, as its own side sees it.',
    resolve: (each) => locationOf<ResourceType>(each) ?? '',
  }),
  host: t.string({
    description: 'The machine that it is on.',
    resolve: (each, _, { graph }) => hostOf(graph, each) ?? '',
  }),
  inContainer: t.field({
    type: ContainerRef,
    nullable: true,
    description: 'The container that sees it at this path. Null on a host or in a volume.',
    resolve: (each, _, { graph }) => containerOf(graph, each),
  }),
});

implementResource(
  DirectoryRef,
  'fs-directory',
  (t) => ({
    entries: t.field({
      type: ResourceConnection,
      nullable: true,
      description:
        'Reads this one level when asked, by name. A symbolic link is a file with no size, and is not followed. ' +
        'Null, with an error, where it cannot be read.',
      args: pageArgs(t.arg),
      extensions: callsEngine(),
      async resolve(directory, args, context) {
        const { size, afterKey = '' } = parsePageArgs(args, 'name', context.limits);
        const { entries, hasMore, count } = await readEntries(context, directory, afterKey, size);
        return {
          nodes: entries,
          cursorOf: (entry: Resource) =>
            cursorAt('name', posix.basename(locationOf<ResourceType>(entry) ?? '')),
          hasNextPage: hasMore,
          hasPreviousPage: afterKey !== '',
          totalCount: count,
        };
      },
    }),
  }),
  [placeFields],
);

implementResource(
  FileRef,
  'fs-file',
  (t) => ({
    sizeBytes: t.field({
      type: 'ByteCount',
      nullable: true,
      ...fact('sizeBytes', 'Null until it has been read, and for what is no regular file.'),
    }),
  }),
  [placeFields],
);

builder.objectField(MountRef, 'root', (t) =>
  t.field({
    type: ResourceRef,
    nullable: true,
    description: 'The FsDirectory or FsFile at the target. Null for what shares no storage, such as a tmpfs.',
    resolve: ({ id }, _, { graph }) =>
      dependentsBy(graph, id, 'contains').find((each) => isFsEntry(each) && !each.missing),
  }),
);

builder.objectField(VolumeRef, 'root', (t) =>
  t.field({
    type: DirectoryRef,
    nullable: true,
    description: 'Its top directory. Null while it is MISSING.',
    resolve: ({ id }, _, { graph }) =>
      dependentsOfType(graph, id, 'fs-directory').find(({ missing }) => !missing),
  }),
);

export const PathViewRef = builder.objectRef<PathView>('PathView').implement({
  description: "One place from which a path's storage is seen.",
  fields: (t) => ({
    host: t.exposeString('host', { description: 'The machine.' }),
    container: t.expose('container', {
      type: ContainerRef,
      nullable: true,
      description: 'Null for the host itself.',
    }),
    mount: t.expose('mount', { type: MountRef, nullable: true, description: 'The mount that shows it.' }),
    path: t.exposeString('path', { description: 'The path to use there.' }),
    writable: t.exposeBoolean('writable', {
      description: 'False behind a read-only mount. File permissions are not looked at.',
    }),
    coherence: t.expose('coherence', {
      type: Coherence,
      description: 'Whether it shows the same bytes as the path asked about.',
    }),
  }),
});

builder.queryField('pathViews', (t) =>
  t.field({
    type: [PathViewRef],
    description:
      "Every place that sees this path's storage, the one asked about first. It need not exist yet.",
    args: {
      path: t.arg.string({
        required: true,
        description: 'Absolute or, in a container, relative to its working directory.',
      }),
      container: t.arg.string({
        description: 'The container that the path is in: a ref, as `Query.container` takes.',
      }),
      host: t.arg.string({
        description: "The host that the path is on. By default the servers', where they are all on one.",
      }),
    },
    // A host path is resolved on the host as it is now.
    extensions: callsEngine((args) => args.container == null),
    resolve: (_, args, context) =>
      context.past ? viewsInContainer(context.graph, args) : readPathViews(context, args),
  }),
);
