import { EXEC_SECONDS, type ExecRequest } from '../../containers/exec.js';
import { changeState, MAX_STOP_SECONDS } from '../../containers/lifecycle.js';
import type { CommandResult } from '../../engines/commands.js';
import { findContainer, required } from '../../graph/refs.js';
import { PortolanError } from '../../model/errors.js';
import type { Container } from '../../model/resource.js';
import type { StateChange } from '../../model/vocabulary.js';
import { interrupts } from '../../snapshots/records.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { payloadOf, ResourcePayload, type MutationPayload } from '../graph/registry.js';

const REF = 'A ULID, registry name, container name, or an engine id or a prefix of one.';
const ANSWER = 'It answers once the graph shows the result.';

/** A snapshot or a restore relies on the state in which it has put a container. */
function findUnusedContainer({ graph, catalog }: Context, ref: string): Container {
  const container = required(findContainer(graph, ref), 'container', ref);
  const operation = catalog.all('operation').find((each) => interrupts(each, container));
  if (!operation) return container;
  const message = `${container.facts.containerName} is part of a snapshot or restore that is under way. Try again when that has ended.`;
  throw new PortolanError('CONFLICT', message, { operationId: operation.id });
}

function resolverOf(change: StateChange) {
  return async (
    _: unknown,
    { ref, timeoutSeconds }: { ref: string; timeoutSeconds?: number | null },
    context: Context,
  ): Promise<MutationPayload> => {
    const container = findUnusedContainer(context, ref);
    await changeState(context, container, {
      change,
      role: context.role,
      stopTimeoutSeconds: timeoutSeconds ?? undefined,
    });
    return payloadOf(context, container);
  };
}

const ExecInput = builder.inputRef<ExecRequest & { readonly container: string }>('ExecInput').implement({
  description: 'A command to run. None of it is stored or logged.',
  fields: (t) => ({
    container: t.string({ required: true, description: REF }),
    command: t.stringList({
      required: true,
      description: 'The program and its arguments. No shell reads it.',
    }),
    workingDir: t.string({ description: "An absolute path. By default the container's." }),
    user: t.string({ description: "`USER` or `USER:GROUP`, by name or number. By default the container's." }),
    env: t.stringList({ description: "`KEY=value`. They are added to the container's." }),
    stdin: t.string({ description: 'Its whole standard input. By default that is empty.' }),
    timeoutSeconds: t.int({
      description: `When to kill its process group. By default ${EXEC_SECONDS.default}, and at most ${EXEC_SECONDS.max}.`,
    }),
  }),
});

const ExecResultRef = builder.objectRef<CommandResult>('ExecResult').implement({
  description: 'How a command ended. Its output is read as UTF-8.',
  fields: (t) => ({
    exitCode: t.exposeFloat('exitCode', {
      nullable: true,
      description: 'Null where it was ended at the timeout.',
    }),
    stdout: t.exposeString('stdout', { description: 'Its standard output.' }),
    stdoutBase64: t.string({
      description: 'The exact bytes, for output that is not text.',
      resolve: ({ stdoutBytes }) => stdoutBytes.toString('base64'),
    }),
    stderr: t.exposeString('stderr', { description: 'Its standard error.' }),
    timedOut: t.boolean({
      description: 'True where it ran until the timeout.',
      resolve: ({ exitCode }) => exitCode === null,
    }),
    stillRuns: t.exposeBoolean('stillRuns', {
      description: 'True where it timed out and could not be killed, or where that is not known.',
    }),
    truncated: t.exposeBoolean('truncated', {
      description: 'True where a stream was longer than `--max-exec-output`, and only its start is here.',
    }),
  }),
});

builder.mutationFields((t) => {
  const ref = t.arg.string({ required: true, description: REF });
  const timeoutSeconds = t.arg.int({
    description: `How long it may take to end before it is killed, up to ${MAX_STOP_SECONDS}. By default the container's own setting.`,
  });
  const field = (change: StateChange, description: string) =>
    t.field({
      type: ResourcePayload,
      description: `${description} ${ANSWER}`,
      args: { ref },
      resolve: resolverOf(change),
    });
  const stoppingField = (change: StateChange, description: string) =>
    t.field({
      type: ResourcePayload,
      description: `${description} ${ANSWER}`,
      args: { ref, timeoutSeconds },
      resolve: resolverOf(change),
    });
  return {
    containerStart: field(
      'start',
      'Starts a container, or unpauses it. One that runs is left alone, and a start that fails is a CONFLICT.',
    ),
    containerStop: stoppingField('stop', 'Stops a container. One that has stopped is left alone.'),
    containerRestart: stoppingField('restart', 'Stops a container if it runs, and starts it.'),
    containerPause: field(
      'pause',
      "Freezes a running container's processes. One that is paused is left alone.",
    ),
    containerUnpause: field('unpause', 'Lets a paused container go on. One that runs is left alone.'),
    containerExec: t.field({
      type: ExecResultRef,
      description: 'Runs a command in a running container, without a TTY, and answers when it has ended.',
      args: { input: t.arg({ type: ExecInput, required: true, description: 'What to run, and where.' }) },
      resolve: (_, { input }, context) =>
        context.commands.run(findUnusedContainer(context, input.container), input, context.role),
    }),
  };
});
