import { resourceMatcher } from '../../graph/filters.js';
import { findResource } from '../../graph/refs.js';
import { capabilitiesOf, hostOf, presenceOf, runtimeOf, strategyOf } from '../../graph/inherited-state.js';
import {
  ancestorsOf,
  byId,
  dependentsBy,
  descendantsOf,
  linksOf,
  linkedResourcesOf,
} from '../../graph/traversal.js';
import { contentHashOf, displayNameOf, locationOf, propertiesOf } from '../../model/presentation.js';
import { TYPE_TABLE } from '../../model/resource-types.js';
import type { Resource } from '../../model/resource.js';
import type * as Word from '../../model/vocabulary.js';
import { builder } from '../builder.js';
import { Classification, LinkKind, Origin, Presence, ResourceType, SandboxStrategy } from '../enums.js';
import { ResourceFilterInput } from './filters.js';
import { pageArgs, pageOf } from '../pagination.js';
import { LinkConnection, NodeRef, ResourceConnection, ResourceRef } from '../refs.js';
import { GRAPHQL_TYPE_NAMES } from './resource-fields.js';

const resolveType = (resource: Resource): string | undefined => GRAPHQL_TYPE_NAMES.get(resource.type);
const classificationOf = (resource: Resource): Word.Classification =>
  TYPE_TABLE[resource.type].classification;

function ofTypes(resources: Resource[], types: readonly Word.ResourceType[] | null | undefined): Resource[] {
  return types ? resources.filter((resource) => types.includes(resource.type)) : resources;
}

export const CapabilitiesRef = builder.objectRef<Word.Capabilities>('Capabilities').implement({
  description: 'What can be done with a resource.',
  fields: (t) => ({
    readable: t.exposeBoolean('readable', { description: 'It can be read.' }),
    writable: t.exposeBoolean('writable', { description: 'It can be written.' }),
    sandboxable: t.exposeBoolean('sandboxable', { description: 'Changes to it can be rolled back.' }),
    checkpointable: t.exposeBoolean('checkpointable', { description: 'Several states of it can be kept.' }),
  }),
});

ResourceRef.implement({
  description: 'Anything in the graph. Its id is a ULID and stays the same for as long as the thing exists.',
  interfaces: [NodeRef],
  resolveType,
  fields: (t) => ({
    name: t.exposeString('name', {
      nullable: true,
      description: 'The registry name, `namespace/name`. Null until a user gives one.',
    }),
    displayName: t.string({
      description: "What a person calls it: the container's name, the image's tag, the path.",
      resolve: (resource) => displayNameOf<Word.ResourceType>(resource),
    }),
    type: t.expose('type', { type: ResourceType, description: 'What kind of thing it is.' }),
    typeName: t.exposeString('type', {
      description: 'The type as the CLI spells it, such as `container-instance`.',
    }),
    classification: t.field({
      type: Classification,
      description: 'Physical or virtual.',
      resolve: classificationOf,
    }),
    description: t.exposeString('description', {
      nullable: true,
      description: 'What a user wrote about it.',
    }),
    properties: t.field({
      type: 'JSON',
      description: "The type's properties under their snake_case names.",
      resolve: (resource, _, { graph }) =>
        propertiesOf<Word.ResourceType>(resource, {
          engineType: runtimeOf(graph, resource)?.facts.engineType ?? null,
          host: hostOf(graph, resource),
        }),
    }),
    location: t.string({
      nullable: true,
      description:
        'Where it is: an endpoint or a path. Null for virtual resources, and for those with neither.',
      resolve: (resource) => locationOf<Word.ResourceType>(resource),
    }),
    contentHash: t.string({
      nullable: true,
      description: 'SHA-256 in lower-case hex, where it is known.',
      resolve: contentHashOf,
    }),
    origin: t.expose('origin', { type: Origin, description: 'Whether a user has registered it.' }),
    presence: t.field({
      type: Presence,
      description: 'Whether it is known to be there now.',
      resolve: (resource, _, { graph }) => presenceOf(graph, resource),
    }),
    linkedProjects: t.exposeStringList('linkedProjects', {
      description: 'The projects that users have linked it to.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it came into the graph.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it last changed in the graph.' }),
  }),
});

builder.interfaceFields(ResourceRef, (t) => {
  const flag = (description: string, pick: (capabilities: Word.Capabilities) => boolean) =>
    t.boolean({ description, resolve: (resource, _, { graph }) => pick(capabilitiesOf(graph, resource)) });
  return {
    sandboxStrategy: t.field({
      type: SandboxStrategy,
      description: 'The strategy in force, after override, inheritance and what the engine can do.',
      resolve: (resource, _, { graph }) => strategyOf(graph, resource),
    }),
    sandboxStrategyOverride: t.expose('sandboxStrategyOverride', {
      type: SandboxStrategy,
      nullable: true,
      description: 'The strategy that a user asked for.',
    }),
    capabilities: t.field({
      type: CapabilitiesRef,
      description: 'What it can really do, on its engine and behind its mount.',
      resolve: (resource, _, { graph }) => capabilitiesOf(graph, resource),
    }),
    isPhysical: t.boolean({
      description: 'It is PHYSICAL.',
      resolve: (each) => classificationOf(each) === 'physical',
    }),
    isVirtual: t.boolean({
      description: 'It is VIRTUAL.',
      resolve: (each) => classificationOf(each) === 'virtual',
    }),
    isReadOnly: flag('It is not writable.', ({ writable }) => !writable),
    canSandbox: flag('It is sandboxable.', ({ sandboxable }) => sandboxable),
    canCheckpoint: flag('It is checkpointable.', ({ checkpointable }) => checkpointable),
  };
});

builder.interfaceFields(ResourceRef, (t) => {
  const types = () => t.arg({ type: [ResourceType], description: 'Only those of these types.' });
  return {
    parents: t.field({
      type: [ResourceRef],
      description: 'Containment and virtual parents. `ancestors` and `descendants` follow CONTAINS alone.',
      resolve: (resource, _, { graph }) => [
        ...linkedResourcesOf(graph, resource, 'contains'),
        ...linkedResourcesOf(graph, resource, 'equivalence'),
      ],
    }),
    children: t.field({
      type: ResourceConnection,
      description: 'What it contains directly or, for a virtual parent, its members.',
      args: { types: types(), ...pageArgs(t.arg) },
      resolve: ({ id }, args, { graph, limits }) =>
        pageOf(ofTypes(dependentsBy(graph, id, 'contains', 'equivalence'), args.types), args, limits),
    }),
    ancestors: t.field({
      type: [ResourceRef],
      description: 'All that contains it, nearest first.',
      args: { types: types() },
      resolve: (resource, args, { graph }) => ofTypes(ancestorsOf(graph, resource), args.types),
    }),
    descendants: t.field({
      type: ResourceConnection,
      description: 'All that it contains, at any depth, each once.',
      args: { types: types(), ...pageArgs(t.arg) },
      resolve: (resource, args, { graph, limits }) =>
        pageOf(ofTypes(descendantsOf(graph, resource), args.types).toSorted(byId), args, limits),
    }),
    links: t.field({
      type: LinkConnection,
      description: 'Edges of every kind that start or end here.',
      args: {
        kinds: t.arg({ type: [LinkKind], description: 'Only those of these kinds.' }),
        ...pageArgs(t.arg),
      },
      resolve(resource, args, { graph, limits }) {
        const links = linksOf(graph, resource).filter((link) => args.kinds?.includes(link.kind) ?? true);
        return pageOf(links.toSorted(byId), args, limits);
      },
    }),
  };
});

builder.queryFields((t) => ({
  revision: t.field({
    type: 'Revision',
    description:
      'The revision that this response was read at. Fields that ask an engine may see a later one.',
    resolve: (_root, _args, { changelog, past }) => past?.moment.revision ?? changelog.live.revisionAt(),
  }),
  resource: t.field({
    type: ResourceRef,
    nullable: true,
    description: 'One resource, or null where there is none.',
    args: { ref: t.arg.string({ required: true, description: 'A ULID or a registry name.' }) },
    resolve: (_, { ref }, { graph }) => findResource(graph, ref),
  }),
  resources: t.field({
    type: ResourceConnection,
    description: 'Resources of any type, in the order in which they came into the graph.',
    args: { filter: t.arg({ type: ResourceFilterInput, description: 'Which ones.' }), ...pageArgs(t.arg) },
    resolve(_, args, { graph, limits }) {
      const matches = resourceMatcher(args.filter);
      return pageOf(
        graph.all().filter((resource) => matches(graph, resource)),
        args,
        limits,
      );
    },
  }),
}));
