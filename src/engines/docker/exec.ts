import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import type { Command, CommandResult } from '../engine.js';
import { bufferUpTo } from '../files.js';
import { LONG_TIMEOUT_MS } from '../keeper.js';
import { route } from '../http.js';
import { assignmentsOf } from '../readings.js';
import type { DockerApi } from './api.js';
import { unframe } from './frames.js';

const Created = z.object({ Id: z.string() });
const ExecInspect = z.object({ Running: z.boolean(), ExitCode: z.number().nullish() });

const START = { method: 'POST', body: { Detach: false, Tty: false } } as const;
const POLL_MS = 20;

export async function exec(api: DockerApi, containerId: string, command: Command): Promise<CommandResult> {
  const id = await createExec(api, containerId, command.argv, command.env);
  const start = { ...START, timeoutMs: api.timeoutMs + command.timeoutMs };
  const output = await api.read(route`/exec/${id}/start`, start, (reply) => collect(reply, command));
  return {
    exitCode: output && (await exitCodeOf(api, id, command.timeoutMs)),
    output: output?.toString() ?? '',
  };
}

/** Standard output of any length. It throws at its end where the command has failed. */
export async function* execStream(
  api: DockerApi,
  container: string,
  argv: readonly string[],
): AsyncGenerator<Buffer, void> {
  const id = await createExec(api, container, argv, {});
  let complaints = '';
  const frames = api.stream(route`/exec/${id}/start`, { ...START, timeoutMs: LONG_TIMEOUT_MS });
  yield* unframe(frames, (piece) => (complaints = (complaints + piece.toString()).slice(-500)));
  if ((await exitCodeOf(api, id, api.timeoutMs)) !== 0) {
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      `${argv[0]} failed in the helper container: ${complaints.trim().replaceAll('\n', '; ')}`,
    );
  }
}

async function createExec(
  api: DockerApi,
  container: string,
  argv: readonly string[],
  env: Command['env'],
): Promise<string> {
  const body = { Cmd: argv, Env: assignmentsOf(env), AttachStdout: true, AttachStderr: true };
  return (await api.json(route`/containers/${container}/exec`, Created, { method: 'POST', body })).Id;
}

/** The output can end a moment before the engine knows the exit code. */
async function exitCodeOf(api: DockerApi, id: string, patienceMs: number): Promise<number | null> {
  for (const deadline = performance.now() + patienceMs; performance.now() < deadline; await sleep(POLL_MS)) {
    const { Running, ExitCode } = await api.json(route`/exec/${id}/json`, ExecInspect);
    if (!Running) return ExitCode ?? null;
  }
  return null;
}

/** Null at either limit. */
async function collect(
  reply: IncomingMessage,
  { timeoutMs, maxOutputBytes }: Command,
): Promise<Buffer | null> {
  const late = new Error('late');
  const timer = setTimeout(() => reply.destroy(late), timeoutMs);
  try {
    return await bufferUpTo(unframe(reply), maxOutputBytes);
  } catch (error) {
    if (error === late) return null;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
