import { readHistoryStart, readWatchGaps, type Moment } from '../../changelog/moments.js';
import type { WatchGap } from '../../changelog/watch-log.js';
import type { GraphReader } from '../../graph/graph.js';
import { displayNameOf } from '../../model/presentation.js';
import { builder } from '../builder.js';
import { requirePresent } from '../context.js';

type NamedGap = WatchGap & { readonly runtimeName: string };

const MAX_GAPS = 1000;

const named = (graph: GraphReader, gaps: readonly WatchGap[]): NamedGap[] =>
  gaps.map((gap) => ({ ...gap, runtimeName: displayNameOf(requirePresent(graph.get(gap.runtimeId))) }));

const GapRef = builder.objectRef<NamedGap>('WatchGap').implement({
  description:
    'A time in which no server is known to have watched a runtime: the server was stopped, killed or asleep, or the engine did not answer.',
  fields: (t) => ({
    runtimeId: t.exposeID('runtimeId', { description: 'The runtime, which may be gone.' }),
    runtimeName: t.exposeString('runtimeName', { description: 'Its display name then.' }),
    since: t.expose('since', {
      type: 'DateTime',
      nullable: true,
      description:
        'When it was last watched. Where no earlier watch is on record, `watchGaps` has when it was added, and a moment has null.',
    }),
    until: t.expose('until', {
      type: 'DateTime',
      nullable: true,
      description: 'When it was watched again. Null where it has not been.',
    }),
  }),
});

export const MomentRef = builder.objectRef<Moment>('Moment').implement({
  description: 'A point in the history.',
  fields: (t) => ({
    time: t.expose('time', { type: 'DateTime', description: 'The time asked for, or that of the revision.' }),
    revision: t.expose('revision', { type: 'Revision', description: 'The latest revision then.' }),
    gaps: t.field({
      type: [GapRef],
      description:
        'The runtimes that were not watched then. Of these, the graph has what was last seen before.',
      resolve: ({ gaps, graph }) => named(graph, gaps),
    }),
  }),
});

builder.queryFields((t) => ({
  historyStart: t.field({
    type: 'DateTime',
    description: 'The oldest moment that `@asOf` can answer.',
    resolve: (_, __, { changelog }) => readHistoryStart(changelog),
  }),
  watchGaps: t.field({
    type: [GapRef],
    description: `When the present runtimes were not watched, so that \`history\` and \`containerEvents\` may lack something. The last ${MAX_GAPS}, oldest first.`,
    args: {
      since: t.arg({ type: 'DateTime', description: 'By default `historyStart`.' }),
      until: t.arg({ type: 'DateTime', description: 'By default now.' }),
    },
    resolve: async (_, { since, until }, context) =>
      named(context.graph, (await readWatchGaps(context, since, until)).slice(-MAX_GAPS)),
  }),
  moment: t.field({
    type: MomentRef,
    nullable: true,
    description: 'The moment that `@asOf` chose. Null without it.',
    resolve: (_, __, { past }) => past?.moment,
  }),
}));
