import type { ControlEntry } from '../../model/log.js';
import type { ControlAction } from '../../model/vocabulary.js';
import { builder } from '../builder.js';
import { defineEnum } from '../enums.js';
import { logArgs, readLogPage } from '../log-pagination.js';
import { connectionOf } from '../pagination.js';
import { RoleEnum } from '../role.js';

const ControlActionEnum = defineEnum<ControlAction>('ControlAction', 'What a caller can do to a container.', {
  start: '`containerStart`.',
  stop: '`containerStop`.',
  restart: '`containerRestart`.',
  pause: '`containerPause`.',
  unpause: '`containerUnpause`.',
  exec: '`containerExec`. Its command is not recorded.',
});

const ControlEventRef = builder.objectRef<ControlEntry>('ControlEvent').implement({
  description:
    'A request to act on a container. It is stored before the engine is asked, so it may have failed.',
  fields: (t) => ({
    revision: t.field({
      type: 'Revision',
      description: 'Each has its own.',
      resolve: (entry, _, { changelog }) => changelog.live.revisionAt(entry),
    }),
    at: t.field({
      type: 'DateTime',
      description: 'When it was asked for.',
      resolve: ({ event }) => event.at,
    }),
    action: t.field({
      type: ControlActionEnum,
      description: 'What was asked for.',
      resolve: ({ event }) => event.action,
    }),
    role: t.field({
      type: RoleEnum,
      description: 'The role that asked.',
      resolve: ({ event }) => event.role,
    }),
    runtimeId: t.id({ description: "The container's runtime.", resolve: ({ event }) => event.runtimeId }),
    resourceId: t.id({ description: "The container's id.", resolve: ({ event }) => event.resourceId }),
    containerName: t.string({
      description: "The container's name at the time.",
      resolve: ({ event }) => event.containerName,
    }),
  }),
});

const ControlEventConnection = connectionOf(ControlEventRef);

builder.queryField('controlEvents', (t) =>
  t.field({
    type: ControlEventConnection,
    description: 'Past requests to start, stop, pause or run a command in a container, newest first.',
    args: logArgs(t.arg),
    resolve: (_, args, context) => readLogPage('control', null, args, context),
  }),
);
