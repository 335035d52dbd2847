import type { Usage } from '../../containers/usage.js';
import { builder } from '../builder.js';
import { callsEngine, refuseEngineFields } from '../engine-fields.js';
import { ContainerFilterInput } from '../graph/filters.js';
import { ContainerRef } from '../refs.js';

const UsageRef = builder.objectRef<Usage>('ContainerUsage').implement({
  description: 'What a container uses at one moment. A figure is null where its engine does not report it.',
  fields: (t) => {
    const bytes = (name: 'memoryBytes' | 'networkReceivedBytes' | 'networkSentBytes', description: string) =>
      t.expose(name, { type: 'ByteCount', nullable: true, description });
    return {
      container: t.expose('container', { type: ContainerRef, description: 'The container.' }),
      at: t.expose('at', { type: 'DateTime', description: 'When it was measured.' }),
      cpuPercent: t.exposeFloat('cpuPercent', {
        nullable: true,
        description: '100 is one core. It is the mean of the last 0.5 to 5 seconds.',
      }),
      memoryBytes: bytes('memoryBytes', 'As `docker stats` counts it: without the inactive page cache.'),
      networkReceivedBytes: bytes('networkReceivedBytes', 'On all its networks, since it started.'),
      networkSentBytes: bytes('networkSentBytes', 'On all its networks, since it started.'),
      processes: t.exposeInt('processes', { nullable: true, description: 'Its processes and threads.' }),
      problem: t.string({
        nullable: true,
        description: 'Why none of the figures could be read.',
        resolve: ({ problem }) => problem?.message,
      }),
    };
  },
});

builder.queryField('usage', (t) =>
  t.field({
    type: [UsageRef],
    description:
      'Of the matching containers that run or are paused. It is an error where none of them can be read.',
    args: { filter: t.arg({ type: ContainerFilterInput, description: 'Which ones.' }) },
    extensions: callsEngine(),
    resolve: (_, { filter }, { usage }) => usage.read(filter),
  }),
);

builder.subscriptionField('usage', (t) =>
  t.field({
    type: [UsageRef],
    description: 'As the query, at once and then every two seconds.',
    args: { filter: t.arg({ type: ContainerFilterInput, description: 'Which ones.' }) },
    subscribe(_, { filter }, { usage }, info) {
      refuseEngineFields(info);
      return usage.follow(filter);
    },
    resolve: (all: Usage[]) => all,
  }),
);
