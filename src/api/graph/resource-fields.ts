// Helpers and fields that the GraphQL resource types share.
import type { FieldMap, ObjectFieldsShape, ObjectRef } from '@pothos/core';
import { containerOf, runtimeOf } from '../../graph/inherited-state.js';
import { dependentsOfType } from '../../graph/traversal.js';
import type { FactsByType } from '../../model/facts.js';
import { TYPE_TABLE } from '../../model/resource-types.js';
import type { Resource } from '../../model/resource.js';
import type { ResourceType } from '../../model/vocabulary.js';
import { builder, type SchemaTypes } from '../builder.js';
import { requirePresent, type Context } from '../context.js';
import { EngineType } from '../enums.js';
import { pageOf, type Page, type PageArgs } from '../pagination.js';
import { ContainerRef, NodeRef, ResourceRef, RuntimeRef } from '../refs.js';

type Fields = PothosSchemaTypes.ObjectFieldBuilder<SchemaTypes, Resource>;

export const GRAPHQL_TYPE_NAMES = new Map<ResourceType, string>();

export function implementResource<T extends ResourceType>(
  ref: ObjectRef<SchemaTypes, Resource<T>>,
  type: T,
  fields: ObjectFieldsShape<SchemaTypes, Resource<T>>,
  shared: readonly ((t: Fields) => FieldMap)[] = [],
): void {
  GRAPHQL_TYPE_NAMES.set(type, ref.name);
  const general = ref as unknown as ObjectRef<SchemaTypes, Resource>;
  builder.objectType(general, {
    description: TYPE_TABLE[type].description,
    interfaces: [ResourceRef, NodeRef],
  });
  builder.objectFields(ref, fields);
  for (const each of shared) builder.objectFields(general, each);
}

/** The description and resolver of a field that returns `facts[name]`. */
export function fact<Name extends string>(name: Name, description: string) {
  const resolve = <Facts extends Partial<Record<Name, unknown>> & FactsByType[ResourceType]>(resource: {
    facts: Facts;
  }): Facts[Name] => resource.facts[name];
  return { description, resolve };
}

/** The resolver of a field that lists the resources of one type that are linked to this one. */
export function pageOfDependents<T extends ResourceType>(type: T) {
  return ({ id }: { id: string }, args: PageArgs, { graph, limits }: Context): Page<Resource<T>> =>
    pageOf(dependentsOfType(graph, id, type), args, limits);
}

export const KeyValueRef = builder.objectRef<readonly [string, string | null]>('KeyValue').implement({
  description: 'A label or an environment variable.',
  fields: (t) => ({
    key: t.string({ description: 'Its name.', resolve: ([key]) => key }),
    value: t.string({
      nullable: true,
      description: 'Null where it is withheld as a secret.',
      resolve: ([, value]) => value,
    }),
  }),
});

export function sortedByKey<V>(entries: Iterable<readonly [string, V]>): (readonly [string, V])[] {
  return [...entries].toSorted(([a], [b]) => (a < b ? -1 : 1));
}

export const runtimeFields = (t: Fields): FieldMap => ({
  runtime: t.field({
    type: RuntimeRef,
    description: 'The runtime that has it.',
    resolve: (resource, _, { graph }) => requirePresent(runtimeOf(graph, resource)),
  }),
  engineType: t.field({
    type: EngineType,
    description: "Its runtime's engine.",
    resolve: (resource, _, { graph }) => requirePresent(runtimeOf(graph, resource)).facts.engineType,
  }),
});

export const containerField = (t: Fields): FieldMap => ({
  container: t.field({
    type: ContainerRef,
    description: 'The container that it is a part of.',
    resolve: (resource, _, { graph }) => requirePresent(containerOf(graph, resource)),
  }),
});
