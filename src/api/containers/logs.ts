import { formatCursor } from '../../containers/logs/cursor.js';
import {
  containersFor,
  readLastLines,
  requireAnyLog,
  type LogBatch,
  type LogFilter,
  type LogProblem,
} from '../../containers/logs/last-lines.js';
import { subscribeToLogs } from '../../containers/logs/log-subscription.js';
import type { ContainerLine } from '../../containers/logs/merge.js';
import { targetOf } from '../../containers/targets.js';
import type { HealthProbe, OutputStream } from '../../engines/control.js';
import { PortolanError } from '../../model/errors.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { callsEngine } from '../engine-fields.js';
import { defineEnum } from '../enums.js';
import { ContainerFilterInput } from '../graph/filters.js';
import { checkSize } from '../pagination.js';
import { ContainerRef } from '../refs.js';

const DEFAULT_LAST = 100;

const mayReadLogs = ({ role, sharesLogs }: Context): boolean => role !== 'read' || sharesLogs;

function requireLogAccess(context: Context, what: string): void {
  if (!mayReadLogs(context))
    throw new PortolanError(
      'FORBIDDEN',
      `${what} may hold secrets, so they need the admin token, or a server with --share-logs.`,
    );
}

function checkLast(last: number, { limits }: Context): number {
  if (last <= limits.maxPageSize) return checkSize(last, 'last', limits);
  const message = `At most the last ${limits.maxPageSize} lines can be asked for. Ask for all, or for those since a time.`;
  throw new PortolanError('LIMIT_EXCEEDED', message, { field: 'last' });
}

const LogStream = defineEnum<OutputStream>('LogStream', 'Where a program wrote a line.', {
  stdout: 'Standard output. With a TTY, every line.',
  stderr: 'Standard error.',
});

/** Formatting a date is slow, and lines come in runs of one millisecond. */
let lastTime = { ms: 0, text: '' };
function formatTime(timeUs: number): string {
  const ms = Math.floor(timeUs / 1000);
  if (ms !== lastTime.ms) lastTime = { ms, text: new Date(ms).toISOString() };
  return lastTime.text;
}

const LogLineRef = builder.objectRef<ContainerLine>('LogLine').implement({
  description: "One line of a container's output.",
  fields: (t) => ({
    resourceId: t.id({ description: "The container's id.", resolve: ({ container }) => container.id }),
    containerName: t.string({
      description: "The container's name.",
      resolve: ({ container }) => container.facts.containerName,
    }),
    at: t.field({
      type: 'DateTime',
      nullable: true,
      description: "When its engine got it, by the engine's clock. Null where the engine keeps no times.",
      resolve: ({ line }) => (line.atUs > 0 ? formatTime(line.atUs) : null),
    }),
    stream: t.field({
      type: LogStream,
      description: 'Where it was written.',
      resolve: ({ line }) => line.stream,
    }),
    text: t.string({
      description:
        "Without its line end. It is the program's own text, and may hold terminal escape sequences.",
      resolve: ({ line }) => line.text,
    }),
    partial: t.boolean({
      description:
        "True where the line goes on in this container's next one of the same stream, as a very long one does.",
      resolve: ({ line }) => line.partial,
    }),
  }),
});

const LogProblemRef = builder.objectRef<LogProblem>('LogProblem').implement({
  description: "Why one container's log cannot be read at present.",
  fields: (t) => ({
    resourceId: t.id({ description: "The container's id.", resolve: ({ container }) => container.id }),
    containerName: t.string({
      description: "The container's name.",
      resolve: ({ container }) => container.facts.containerName,
    }),
    code: t.string({
      description: "As an error's, such as UNSUPPORTED.",
      resolve: ({ error }) => error.code,
    }),
    message: t.string({ description: 'The reason.', resolve: ({ error }) => error.message }),
  }),
});

const LogBatchRef = builder.objectRef<LogBatch>('LogBatch').implement({
  description: 'Lines of one or more containers.',
  fields: (t) => ({
    lines: t.expose('lines', { type: [LogLineRef], description: 'Oldest first.' }),
    cursor: t.string({
      description: 'Resume from here, under the same filter.',
      resolve: ({ cursor }) => formatCursor(cursor),
    }),
    skipped: t.exposeInt('skipped', {
      description:
        'Lines that were dropped because the reader was too slow, whether or not they had the text of `contains`. Among ' +
        'the last lines, those that would have made the batch larger than 16 MB.',
    }),
    problems: t.expose('problems', {
      type: [LogProblemRef],
      description: 'The containers whose lines are missing. A subscription sends a batch when this changes.',
    }),
  }),
});

const LogFilterInput = builder.inputRef<LogFilter>('LogFilter').implement({
  description: 'Chooses log lines.',
  fields: (t) => ({
    containers: t.field({
      type: ContainerFilterInput,
      required: true,
      description: 'Whose. It may match 500.',
    }),
    since: t.field({ type: 'DateTime', description: 'Only those at or after this time.' }),
    until: t.field({
      type: 'DateTime',
      description: 'Only those at or before this time. A subscription ends then.',
    }),
    contains: t.string({ description: 'Plain text, in any letter case.' }),
  }),
});

builder.queryFields((t) => ({
  mayReadLogs: t.boolean({
    description: 'Whether the caller may read logs and health probes.',
    resolve: (_, __, context) => mayReadLogs(context),
  }),
  logs: t.field({
    type: LogBatchRef,
    description:
      'The last lines of the matching containers, merged by time. It is an error where none of them can be read.',
    args: {
      filter: t.arg({ type: LogFilterInput, required: true, description: 'Which lines.' }),
      last: t.arg.int({ defaultValue: DEFAULT_LAST, description: 'How many, of all containers together.' }),
    },
    extensions: callsEngine(),
    async resolve(_, { filter, last }, context) {
      requireLogAccess(context, 'Logs');
      const count = checkLast(last ?? DEFAULT_LAST, context);
      const containers = containersFor(context, filter);
      const batch = await readLastLines(context, containers, filter, count);
      requireAnyLog(batch.problems, containers.length);
      return batch;
    },
  }),
}));

builder.subscriptionField('logs', (t) =>
  t.field({
    type: LogBatchRef,
    description:
      'The last lines, or those after `after`, and then each new one. It follows containers that restart or come to ' +
      'match. The first batch comes at once, even if empty.',
    args: {
      filter: t.arg({ type: LogFilterInput, required: true, description: 'Which lines.' }),
      last: t.arg.int({
        defaultValue: DEFAULT_LAST,
        description: 'How many to start with. Null for all that the engines have.',
      }),
      after: t.arg.string({ description: 'The `cursor` of the last batch that you had.' }),
      follow: t.arg.boolean({
        defaultValue: true,
        description: 'With false, it ends after the lines that there are now.',
      }),
    },
    subscribe(_, { filter, last, after, follow }, context) {
      requireLogAccess(context, 'Logs');
      return subscribeToLogs(context.logStreams, {
        filter,
        last: last == null ? null : checkLast(last, context),
        after: after ?? null,
        follows: follow ?? true,
      });
    },
    resolve: (batch: LogBatch) => batch,
  }),
);

const HealthProbeRef = builder.objectRef<HealthProbe>('HealthProbe').implement({
  description: "One run of a container's health check.",
  fields: (t) => ({
    at: t.expose('at', { type: 'DateTime', nullable: true, description: 'When it ended.' }),
    exitCode: t.exposeFloat('exitCode', { description: '0 for healthy.' }),
    output: t.exposeString('output', { description: 'What it printed.' }),
  }),
});

builder.objectField(ContainerRef, 'healthProbes', (t) =>
  t.field({
    type: [HealthProbeRef],
    description:
      'The last runs of its health check, oldest first. It asks the engine, and needs the right to read logs.',
    extensions: callsEngine(),
    async resolve(container, _, context) {
      requireLogAccess(context, 'Health probes');
      if (container.missing) return [];
      const { engine, containerId } = targetOf(context, container);
      return (await engine.control.readHealthProbes?.(containerId)) ?? [];
    },
  }),
);
