import { labelMatcher } from '../../graph/filters.js';
import { subscribeToEvents } from '../../changelog/event-subscription.js';
import { engineIdOf, parseId } from '../../model/ids.js';
import type { ContainerEvent, EventEntry } from '../../model/log.js';
import { isA } from '../../model/resource.js';
import { isHelper } from '../../snapshots/access/helpers.js';
import { builder } from '../builder.js';
import { ContainerAction, defineEnum, Health } from '../enums.js';
import { logArgs, readLogPage, type LogOrder } from '../log-pagination.js';
import { connectionOf } from '../pagination.js';
import { ContainerRef } from '../refs.js';

const eventField = <Name extends keyof ContainerEvent>(name: Name, description: string) => ({
  description,
  resolve: ({ event }: EventEntry): ContainerEvent[Name] => event[name],
});

const EventRef = builder.objectRef<EventEntry>('ContainerEvent').implement({
  description:
    "One step in a container's life, as its engine reported it, however short the life. After a lost connection, " +
    'and on engines that are polled, steps are inferred from the difference and some may lack.',
  fields: (t) => ({
    revision: t.field({
      type: 'Revision',
      description: 'Each event has its own.',
      resolve: (entry, _, { changelog }) => changelog.live.revisionAt(entry),
    }),
    at: t.field({
      type: 'DateTime',
      ...eventField(
        'at',
        "When it happened by the engine's clock or, where the engine does not know, when it was inferred.",
      ),
    }),
    action: t.field({ type: ContainerAction, ...eventField('action', 'What happened.') }),
    inferred: t.boolean(eventField('inferred', 'True where the engine did not report it.')),
    runtimeId: t.id(eventField('runtimeId', "The container's runtime.")),
    resourceId: t.id({
      nullable: true,
      ...eventField('resourceId', 'Null where the container was gone before it could be read.'),
    }),
    containerId: t.string({
      description: "The engine's own id.",
      resolve: ({ event }) => engineIdOf(event.containerId),
    }),
    containerName: t.string(eventField('containerName', "The container's name at the time.")),
    previousName: t.string({
      nullable: true,
      ...eventField('previousName', 'Set on RENAMED, where it is known.'),
    }),
    isHelper: t.boolean({
      description: 'True for a temporary container that Portolan made to reach files.',
      resolve: ({ event }) => isHelper(event.labels, event.containerName),
    }),
    exitCode: t.float({ nullable: true, ...eventField('exitCode', 'Set on EXITED, where it is known.') }),
    health: t.field({ type: Health, nullable: true, ...eventField('health', 'Set on HEALTH_CHANGED.') }),
    container: t.field({
      type: ContainerRef,
      nullable: true,
      description: 'The container as it is now, or at the moment of `@asOf`. Null once it is gone.',
      resolve({ event }, _, { graph }) {
        const container = graph.get(event.resourceId ?? '');
        return isA(container, 'container-instance') ? container : null;
      },
    }),
  }),
});

const EventOrder = defineEnum<LogOrder>('EventOrder', 'What events are sorted by.', {
  logged:
    'Their revisions. Events of different containers may be logged in another order than they happened.',
  time: 'The field `at`.',
});

const EventConnection = connectionOf(EventRef);

builder.queryField('containerEvents', (t) =>
  t.field({
    type: EventConnection,
    description: 'Past container events, newest first.',
    args: {
      actions: t.arg({ type: [ContainerAction], description: 'Only these steps.' }),
      search: t.arg.string({ description: "Part of the container's name, in any letter case." }),
      order: t.arg({ type: EventOrder, defaultValue: 'logged', description: 'What "newest" goes by.' }),
      ...logArgs(t.arg),
    },
    resolve: (_, args, context) => readLogPage('event', args.actions, args, context),
  }),
);

builder.subscriptionField('containerEvents', (t) =>
  t.field({
    type: EventRef,
    description: 'From now, or from `after`. A revision that has left the log is the error REVISION_EXPIRED.',
    args: {
      runtimeId: t.arg.id({ description: 'Only those of this runtime.' }),
      labels: t.arg.stringList({
        description: 'Only those of containers with all of these, each `key` or `key=value`.',
      }),
      actions: t.arg({ type: [ContainerAction], description: 'Only these steps.' }),
      after: t.arg({ type: 'Revision', description: 'The revision of the last event that you had.' }),
    },
    subscribe(_, args, { changelog }) {
      const runtimeId = args.runtimeId == null ? undefined : parseId(args.runtimeId, 'runtimeId');
      const hasLabels = labelMatcher(args.labels ?? [], 'labels');
      const matches = (event: ContainerEvent): boolean =>
        (!runtimeId || event.runtimeId === runtimeId) &&
        (args.actions?.includes(event.action) ?? true) &&
        hasLabels(event.labels);
      return subscribeToEvents(changelog, matches, args.after);
    },
    resolve: (entry: EventEntry) => entry,
  }),
);
