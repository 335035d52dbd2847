import type { ContainerFilter, ResourceFilter } from '../../graph/filters.js';
import { builder, type SchemaTypes } from '../builder.js';
import { ContainerState, EngineType, Health, Presence, ResourceType } from '../enums.js';

const COMBINING = 'Fields combine with AND, the items of a list with OR; `labels` all have to match.';

const sharedFields = (t: PothosSchemaTypes.InputFieldBuilder<SchemaTypes, 'InputObject'>) => ({
  ids: t.idList({ description: 'Has one of these ids.' }),
  labels: t.stringList({
    description:
      "`key` or `key=value`. A container's labels, like its state, also count for what it contains. A withheld value matches only by its key.",
  }),
  states: t.field({
    type: [ContainerState],
    description: 'Is, or lies in, a container in one of these states.',
  }),
  group: t.string({ description: 'Is, or lies in, a container of this Compose project or pod.' }),
  hosts: t.stringList({ description: 'Is on one of these machines.' }),
  project: t.string({ description: 'Is linked to this project, or lies in something that is.' }),
  search: t.string({ description: 'Part of a name, display name or engine id, in any letter case.' }),
});

export const ResourceFilterInput = builder.inputRef<ResourceFilter>('ResourceFilter').implement({
  description: `Chooses resources. ${COMBINING}`,
  fields: (t) => ({
    ...sharedFields(t),
    types: t.field({ type: [ResourceType], description: 'Is of one of these types.' }),
    within: t.id({ description: 'This resource and everything that it contains.' }),
    presence: t.field({ type: [Presence], description: 'Has one of these presences.' }),
  }),
});

export const ContainerFilterInput = builder.inputRef<ContainerFilter>('ContainerFilter').implement({
  description: `Chooses containers. ${COMBINING}`,
  fields: (t) => ({
    ...sharedFields(t),
    runtimeId: t.id({ description: 'Is in this runtime.' }),
    engineTypes: t.field({ type: [EngineType], description: 'Runs on one of these engines.' }),
    health: t.field({ type: [Health], description: 'Has one of these results from its health check.' }),
    needsAttention: t.boolean({ description: 'Has a value for `attention`, or has none.' }),
    names: t.stringList({ description: 'Has one of these names on its engine.' }),
    hostPort: t.int({
      description: "Has a mapping to this port. A container on the host's network has none.",
    }),
  }),
});
