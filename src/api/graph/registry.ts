import { refreshExecutable } from '../../executables/lookups.js';
import { whereCanRun } from '../../executables/placements.js';
import { refreshEntry } from '../../files/refresh.js';
import { findAnything, required } from '../../graph/refs.js';
import { dependentsBy } from '../../graph/traversal.js';
import { PortolanError } from '../../model/errors.js';
import { displayNameOf } from '../../model/presentation.js';
import { isA, isFsEntry, type Resource } from '../../model/resource.js';
import { refreshFromEngine } from '../../registry/refresh.js';
import { updateRegistration, checkRegistrationFields, unregister } from '../../registry/registration.js';
import { removeRuntime } from '../../registry/runtimes.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { SandboxStrategy } from '../enums.js';
import { ResourceRef } from '../refs.js';
import { addResource, ResourceSpecInput } from './resource-specs.js';

const REF = 'A ULID, a registry name, or what its engine or host calls it: a name, a tag, a path.';

export interface MutationPayload {
  readonly id: string;
  readonly resource: Resource | undefined;
  readonly revision: string;
}

export function payloadOf({ graph, changelog }: Context, { id }: { readonly id: string }): MutationPayload {
  return { id, resource: graph.get(id), revision: changelog.live.revisionAt() };
}

export const ResourcePayload = builder.objectRef<MutationPayload>('ResourcePayload').implement({
  description: 'A resource after a mutation.',
  fields: (t) => ({
    resource: t.expose('resource', {
      type: ResourceRef,
      nullable: true,
      description: 'Null where it is gone, as a `--rm` container is after a stop.',
    }),
    revision: t.expose('revision', { type: 'Revision', description: 'A revision that has the change.' }),
  }),
});

export const RemovalPayload = builder.objectRef<MutationPayload>('RemovalPayload').implement({
  description: 'What is left after a removal.',
  fields: (t) => ({
    removedId: t.exposeID('id', { description: 'The id of what was removed.' }),
    resource: t.expose('resource', {
      type: ResourceRef,
      nullable: true,
      description: 'Still set where discovery keeps it in the graph.',
    }),
    revision: t.expose('revision', { type: 'Revision', description: 'A revision that has the change.' }),
  }),
});

const AddInput = builder.inputType('ResourceAddInput', {
  description: 'A resource to register.',
  fields: (t) => ({
    name: t.string({ description: '`namespace/name`; a bare name goes into `local/`.' }),
    description: t.string({ description: 'Any text.' }),
    projects: t.stringList({ description: 'The projects to link it to.' }),
    sandboxStrategy: t.field({ type: SandboxStrategy, description: "Overrides its type's strategy." }),
    spec: t.field({ type: ResourceSpecInput, required: true, description: 'What it is.' }),
  }),
});

const UpdateInput = builder.inputType('ResourceUpdateInput', {
  description:
    'A field left out stays as it is; null clears it. What is updated counts as REGISTERED from then on.',
  fields: (t) => ({
    ref: t.string({ required: true, description: REF }),
    name: t.string({ description: '`namespace/name`; a bare name goes into `local/`.' }),
    description: t.string({ description: 'Any text.' }),
    sandboxStrategy: t.field({ type: SandboxStrategy, description: "Overrides its type's strategy." }),
    linkProjects: t.stringList({ description: 'Projects to link it to.' }),
    unlinkProjects: t.stringList({ description: 'Projects to take it out of.' }),
  }),
});

async function refresh(context: Context, resource: Resource): Promise<void> {
  if (isFsEntry(resource)) return refreshEntry(context, resource);
  if (isA(resource, 'executable')) return refreshExecutable(context.finder, resource);
  if (isA(resource, 'tool')) {
    await whereCanRun(context.finder, resource.facts.requirements, null, 0);
    return;
  }
  if (resource.type !== 'directory' && resource.type !== 'file') return refreshFromEngine(context, resource);
  for (const member of dependentsBy(context.graph, resource.id, 'equivalence'))
    await refresh(context, member);
}

builder.queryField('lookup', (t) =>
  t.field({
    type: ResourceRef,
    description:
      'The resource that a mutation would take this ref for. None is NOT_FOUND, and several are AMBIGUOUS.',
    args: { ref: t.arg.string({ required: true, description: REF }) },
    resolve: (_, { ref }, { graph }) => findAnything(graph, ref),
  }),
);

builder.mutationFields((t) => ({
  resourceAdd: t.field({
    type: ResourcePayload,
    description:
      'Registers a resource, or adopts the one that discovery found. A runtime is synced once before the answer.',
    args: { input: t.arg({ type: AddInput, required: true, description: 'What to add.' }) },
    async resolve(_, { input: { spec, projects, ...rest } }, context) {
      const id = await addResource(
        context,
        spec,
        checkRegistrationFields({ ...rest, linkProjects: projects }),
      );
      return payloadOf(context, { id });
    },
  }),
  resourceUpdate: t.field({
    type: ResourcePayload,
    description: 'Changes what users say about a resource.',
    args: { input: t.arg({ type: UpdateInput, required: true, description: 'What to change.' }) },
    async resolve(_, { input }, context) {
      const fields = checkRegistrationFields(input);
      const { id } = findAnything(context.graph, input.ref);
      await context.changelog.write((draft) =>
        updateRegistration(draft, required(draft.get(id), 'resource', input.ref), fields),
      );
      return payloadOf(context, { id });
    },
  }),
  resourceRemove: t.field({
    type: RemovalPayload,
    description: 'Forgets a registration. It never deletes a container, image, volume or file.',
    args: { ref: t.arg.string({ required: true, description: REF }) },
    async resolve(_, { ref }, context) {
      const resource = findAnything(context.graph, ref);
      if (resource.origin === 'discovered') {
        throw new PortolanError(
          'CONFLICT',
          `${displayNameOf(resource)} is not registered, so there is nothing to forget.`,
        );
      }
      if (isA(resource, 'container-runtime')) await removeRuntime(context, resource);
      else
        await context.changelog.write((draft) =>
          unregister(draft, required(draft.get(resource.id), 'resource', ref)),
        );
      return payloadOf(context, resource);
    },
  }),
  resourceRefresh: t.field({
    type: ResourcePayload,
    description: 'Reads it from its source again, now.',
    args: { ref: t.arg.string({ required: true, description: REF }) },
    async resolve(_, { ref }, context) {
      const resource = findAnything(context.graph, ref);
      await refresh(context, resource);
      return payloadOf(context, resource);
    },
  }),
}));
