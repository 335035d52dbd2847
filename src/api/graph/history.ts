import { fieldChangesOf, type FieldChange } from '../../changelog/field-changes.js';
import { changeKindOf, subjectOf, type ChangeEntry } from '../../model/log.js';
import { displayNameOf } from '../../model/presentation.js';
import { builder } from '../builder.js';
import { ChangeKind, ResourceType } from '../enums.js';
import { logArgs, readLogPage } from '../log-pagination.js';
import { connectionOf } from '../pagination.js';

export const FieldChangeRef = builder.objectRef<FieldChange>('FieldChange').implement({
  description: 'One value that changed. Enumerations are in lower case, as in `properties`.',
  fields: (t) => ({
    field: t.exposeString('field', { description: 'Its name, such as `state` or `containerName`.' }),
    before: t.expose('before', { type: 'JSON', nullable: true, description: 'The old value.' }),
    after: t.expose('after', { type: 'JSON', nullable: true, description: 'The new value.' }),
  }),
});

const HistoryEntryRef = builder.objectRef<ChangeEntry>('HistoryEntry').implement({
  description: 'One stored change of one resource.',
  fields: (t) => ({
    revision: t.field({
      type: 'Revision',
      description: 'The revision that it came with. A container and its parts share one.',
      resolve: (entry, _, { changelog }) => changelog.live.revisionAt(entry),
    }),
    at: t.expose('loggedAt', { type: 'DateTime', description: 'When it was stored.' }),
    kind: t.field({ type: ChangeKind, description: 'What happened.', resolve: changeKindOf }),
    resourceId: t.id({ description: "The resource's id.", resolve: (entry) => subjectOf(entry).id }),
    type: t.field({
      type: ResourceType,
      description: "The resource's type.",
      resolve: (entry) => subjectOf(entry).type,
    }),
    displayName: t.string({
      description: 'What it was called then.',
      resolve: (entry) => displayNameOf(subjectOf(entry)),
    }),
    host: t.exposeString('host', { nullable: true, description: 'The machine that it was on.' }),
    runtimeId: t.exposeID('runtimeId', { nullable: true, description: 'The runtime that it was in.' }),
    fields: t.field({
      type: [FieldChangeRef],
      description: 'What differs. For a resource that was added or removed, all that it had.',
      resolve: fieldChangesOf,
    }),
  }),
});

const HistoryConnection = connectionOf(HistoryEntryRef);

builder.queryField('history', (t) =>
  t.field({
    type: HistoryConnection,
    description: 'Past changes, newest first. It keeps those of resources that are gone.',
    args: {
      types: t.arg({ type: [ResourceType], description: 'Only those of these types.' }),
      ...logArgs(t.arg),
    },
    resolve: (_, args, context) => readLogPage('change', args.types, args, context),
  }),
);
