import { propertyNamesOf } from '../../model/presentation.js';
import {
  TYPE_TABLE,
  type ArgumentDefinition,
  type Cardinality,
  type TypeDefinition,
} from '../../model/resource-types.js';
import { RESOURCE_TYPES, type ResourceType as TypeWord } from '../../model/vocabulary.js';
import { builder } from '../builder.js';
import { Classification, ResourceType, SandboxStrategy } from '../enums.js';
import { CapabilitiesRef } from './resource.js';

const ArgumentRef = builder.objectRef<ArgumentDefinition>('ArgumentDefinition').implement({
  description: 'A flag of `portolan resource add`.',
  fields: (t) => ({
    flag: t.exposeString('flag', { description: 'As typed, such as `--engine-type`.' }),
    required: t.boolean({ description: 'It has to be given.', resolve: ({ required }) => required ?? false }),
    choices: t.stringList({
      nullable: true,
      description: 'Its values, where they are fixed.',
      resolve: ({ choices }) => choices,
    }),
    description: t.exposeString('description', { description: 'What it means.' }),
  }),
});

const CardinalityRef = builder.objectRef<Cardinality>('Cardinality').implement({
  description: 'How many CONTAINS links there may be with one type.',
  fields: (t) => ({
    type: t.expose('type', { type: ResourceType, description: 'The type at the other end.' }),
    min: t.exposeInt('min', { description: 'The fewest.' }),
    max: t.exposeInt('max', { nullable: true, description: 'Null for any number.' }),
  }),
});

const DefinitionRef = builder
  .objectRef<TypeDefinition & { type: TypeWord }>('ResourceTypeDefinition')
  .implement({
    description:
      "The rules of one resource type. Validation, the CLI's flags and the docs all come from these.",
    fields: (t) => ({
      type: t.expose('type', { type: ResourceType, description: 'The type.' }),
      name: t.exposeString('type', { description: 'As the CLI spells it.' }),
      description: t.exposeString('description', { description: 'What it stands for.' }),
      classification: t.expose('classification', {
        type: Classification,
        description: 'Physical or virtual.',
      }),
      sandboxStrategy: t.expose('strategy', {
        type: SandboxStrategy,
        nullable: true,
        description: 'Null where it is inherited from the container.',
      }),
      capabilities: t.expose('capabilities', {
        type: CapabilitiesRef,
        description: 'The most that a resource of this type can do.',
      }),
      userAddable: t.boolean({
        description: '`resourceAdd` takes it.',
        resolve: (each) => each.arguments !== null,
      }),
      arguments: t.field({
        type: [ArgumentRef],
        description: 'What it is added with.',
        resolve: (each) => each.arguments ?? [],
      }),
      parents: t.expose('parents', { type: [CardinalityRef], description: 'What may contain it.' }),
      children: t.expose('children', { type: [CardinalityRef], description: 'What it may contain.' }),
      properties: t.stringList({
        description: 'The keys of its `properties`.',
        resolve: ({ type }) => propertyNamesOf(type),
      }),
    }),
  });

builder.queryField('resourceTypes', (t) =>
  t.field({
    type: [DefinitionRef],
    description: 'Every type of resource, with its rules.',
    resolve: () => RESOURCE_TYPES.map((type) => ({ type, ...TYPE_TABLE[type] })),
  }),
);
