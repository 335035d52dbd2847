import { findVolume } from '../../graph/refs.js';
import { builder } from '../builder.js';
import { Scope } from '../enums.js';
import { pageArgs, pageOf } from '../pagination.js';
import { MountConnection, VolumeConnection, VolumeRef } from '../refs.js';
import { labelsField } from './labels.js';
import { fact, implementResource, runtimeFields, pageOfDependents } from './resource-fields.js';

implementResource(
  VolumeRef,
  'container-volume',
  (t) => ({
    volumeName: t.string(fact('volumeName', 'Its name on its engine.')),
    driver: t.string(fact('driver', 'The driver that keeps it.')),
    mountPoint: t.string({
      nullable: true,
      ...fact('mountPoint', 'Where its engine keeps or mounts its files.'),
    }),
    backingPath: t.string({
      nullable: true,
      ...fact('backingPath', 'The host directory behind it, where it is only a name for a bind mount.'),
    }),
    scope: t.field({ type: Scope, ...fact('scope', 'How far it reaches.') }),
    mountedBy: t.field({
      type: MountConnection,
      description: 'Its mounts, in containers of every state.',
      args: pageArgs(t.arg),
      resolve: pageOfDependents('container-mount'),
    }),
  }),
  [runtimeFields, labelsField],
);

builder.queryFields((t) => ({
  volume: t.field({
    type: VolumeRef,
    nullable: true,
    description: 'One volume, or null where there is none. A ref that fits several is the error AMBIGUOUS.',
    args: {
      ref: t.arg.string({ required: true, description: 'A ULID, registry name or volume name.' }),
      runtimeId: t.arg.id({ description: 'Looks in this runtime only.' }),
    },
    resolve: (_, { ref, runtimeId }, { graph }) => findVolume(graph, ref, runtimeId),
  }),
  volumes: t.field({
    type: VolumeConnection,
    description: 'The volumes of all runtimes.',
    args: pageArgs(t.arg),
    resolve: (_, args, { graph, limits }) => pageOf(graph.ofType('container-volume'), args, limits),
  }),
}));
