import { subscribeToChanges, type ChangeBatch } from '../../changelog/change-subscription.js';
import type { Change, LinkChange } from '../../changelog/subscriber-diff.js';
import { displayNameOf } from '../../model/presentation.js';
import { builder } from '../builder.js';
import { refuseEngineFields } from '../engine-fields.js';
import { ChangeKind, Coherence, LinkKind, ResourceType } from '../enums.js';
import { ResourceFilterInput } from './filters.js';
import { ResourceRef } from '../refs.js';

export const ChangeRef = builder.objectRef<Change>('Change').implement({
  description: 'With a filter, a resource that starts to match is ADDED and one that ceases to is REMOVED.',
  fields: (t) => ({
    kind: t.expose('kind', { type: ChangeKind, description: 'What happened.' }),
    resourceId: t.id({ description: "The resource's id.", resolve: ({ resource }) => resource.id }),
    type: t.field({
      type: ResourceType,
      description: "The resource's type.",
      resolve: ({ resource }) => resource.type,
    }),
    displayName: t.string({
      description: 'What a person calls it.',
      resolve: ({ resource }) => displayNameOf(resource),
    }),
    gone: t.exposeBoolean('gone', {
      description: 'True where it no longer exists, false where it only left the filter.',
    }),
    resource: t.field({
      type: ResourceRef,
      nullable: true,
      description: 'Null once it is gone.',
      resolve: ({ resource, gone }) => (gone ? null : resource),
    }),
  }),
});

const LinkChangeRef = builder.objectRef<LinkChange>('LinkChange').implement({
  description: 'A link that came, went, or changed its coherence.',
  fields: (t) => ({
    kind: t.expose('kind', { type: ChangeKind, description: 'What happened.' }),
    linkId: t.id({ description: "The link's id.", resolve: ({ link }) => link.id }),
    linkKind: t.field({
      type: LinkKind,
      description: 'What the link means.',
      resolve: ({ link }) => link.kind,
    }),
    fromId: t.id({ description: 'Where it starts.', resolve: ({ link }) => link.fromId }),
    toId: t.id({ description: 'Where it ends.', resolve: ({ link }) => link.toId }),
    coherence: t.field({
      type: Coherence,
      nullable: true,
      description: 'Set on EQUIVALENCE links.',
      resolve: ({ link }) => link.coherence,
    }),
  }),
});

const ChangeBatchRef = builder.objectRef<ChangeBatch>('ChangeBatch').implement({
  description:
    'Applying every batch in order leaves a client with exactly the part of the graph that its filter matches. ' +
    'Upsert what is ADDED or UPDATED. Quick steps may be merged into one batch.',
  fields: (t) => ({
    revision: t.expose('revision', {
      type: 'Revision',
      nullable: true,
      description: 'Resume from here. Null inside a full state that spans batches; its last batch has one.',
    }),
    reset: t.exposeBoolean('reset', {
      description: 'Drop what you hold: a full state starts with this batch.',
    }),
    databaseProblem: t.exposeString('databaseProblem', {
      nullable: true,
      description:
        'Set while the graph stands still, as `Query.databaseProblem`. A batch comes when this changes.',
    }),
    changes: t.expose('changes', { type: [ChangeRef], description: 'At most one for each resource.' }),
    linkChanges: t.expose('linkChanges', {
      type: [LinkChangeRef],
      description: 'A link is there while both of its ends match.',
    }),
  }),
});

builder.subscriptionField('changes', (t) =>
  t.field({
    type: ChangeBatchRef,
    description:
      "The graph's changes. Without `after` it starts with the full state; with it, right after that revision, or " +
      'with the full state again where that is too far back. The first batch comes at once, even if empty, and a ' +
      'quiet filter gets an empty one now and then to move its revision on. Fields that ask an engine cannot be ' +
      'selected here.',
    args: {
      filter: t.arg({ type: ResourceFilterInput, description: 'The part of the graph to follow.' }),
      after: t.arg({
        type: 'Revision',
        description: 'The last revision that you applied, under the same filter.',
      }),
    },
    subscribe(_, { filter, after }, { changelog }, info) {
      refuseEngineFields(info);
      return subscribeToChanges(changelog, filter, after);
    },
    resolve: (batch: ChangeBatch) => batch,
  }),
);
