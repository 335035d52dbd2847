import { Kind } from 'graphql';
import { readMomentAt, type Moment } from '../../changelog/moments.js';
import { netChanges } from '../../changelog/net-changes.js';
import type { Change } from '../../changelog/subscriber-diff.js';
import { resourceMatcher } from '../../graph/filters.js';
import { badInput } from '../../model/errors.js';
import { builder } from '../builder.js';
import { ChangeRef } from '../graph/changes.js';
import { ResourceFilterInput } from '../graph/filters.js';
import { FieldChangeRef } from '../graph/history.js';
import { connectionOf, cursorAt, pageArgs, pageOf, parsePageArgs, type Page } from '../pagination.js';
import { setSubtreeContext } from '../plugins/subtree-context.js';
import { MomentRef } from './moment.js';
import { pastContextOf, refusePresentFields } from './past-context.js';

type ChangePage = Page<Change> & { readonly since: Moment; readonly until: Moment | undefined };

const ChangeConnection = connectionOf(ChangeRef);

builder.objectField(ChangeRef, 'fields', (t) =>
  t.field({
    type: [FieldChangeRef],
    nullable: true,
    description:
      "What differs, as in `history`. `parts` names a container's ports, mounts and exec-env that differ. Null in a subscription.",
    resolve: ({ fields }) => fields?.(),
  }),
);

builder.objectFields(ChangeConnection, (t) => ({
  since: t.field({
    type: MomentRef,
    description: 'The earlier moment. Where it has gaps, some of the changes may have happened before it.',
    resolve: (page) => (page as ChangePage).since,
  }),
  until: t.field({
    type: MomentRef,
    nullable: true,
    description: 'The later moment, or null for now. Where it has gaps, changes may lack.',
    resolve: (page) => (page as ChangePage).until,
  }),
}));

builder.queryField('changesBetween', (t) =>
  t.field({
    type: ChangeConnection,
    description:
      'The net difference between two moments: what came and went between them is left out. Each `resource`, and all ' +
      'below it, is as it was at `until`.',
    args: {
      since: t.arg({ type: 'DateTime', required: true, description: 'The earlier moment.' }),
      until: t.arg({
        type: 'DateTime',
        description: 'The later moment. By default now, or that of `@asOf`.',
      }),
      filter: t.arg({ type: ResourceFilterInput, description: 'Which resources.' }),
      ...pageArgs(t.arg),
    },
    async resolve(_, args, context, info): Promise<ChangePage> {
      const { past, limits } = context;
      const matches = resourceMatcher(args.filter);
      parsePageArgs(args, 'id', limits);
      const end = past && new Date(past.moment.time);
      if (end && args.until && args.until > end) throw badInput('until', 'until is later than @asOf.');
      if (args.since > (args.until ?? end ?? args.since))
        throw badInput('since', 'since is later than until.');
      const selectionSet = { kind: Kind.SELECTION_SET, selections: info.fieldNodes } as const;
      if (args.until) refusePresentFields({ ...info, operation: { ...info.operation, selectionSet } });

      const source = past?.source ?? context;
      // The later one first, since the earlier is then built from it.
      const until = args.until ? await readMomentAt(source, args.until) : past?.moment;
      const since = await readMomentAt(source, args.since);
      if (until) setSubtreeContext(context, info, { ...context, ...pastContextOf(context, until) });
      const changes = netChanges(since.storedGraph, until?.storedGraph ?? context.graph, matches);
      const cursorOf = ({ resource }: Change): string => cursorAt('id', resource.id);
      return { ...pageOf(changes, args, limits), cursorOf, since, until };
    },
  }),
);
