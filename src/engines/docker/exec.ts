import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Command, CommandResult } from '../engine.js';
import { bufferUpTo } from '../files.js';
import { assignmentsOf } from '../readings.js';
import { Created, type Call, type DockerApi } from './client.js';
import { demultiplex } from './frames.js';

const ExecInspect = z.object({ Running: z.boolean(), ExitCode: z.number().nullish() });

const POLL_MS = 20;

const startExec =
  (id: string): Call =>
  (docker) =>
    docker.getExec(id).start({ Detach: false, Tty: false });

export async function exec(api: DockerApi, containerId: string, command: Command): Promise<CommandResult> {
  const id = await createExec(api, containerId, command.argv, command.env);
  const timeoutMs = api.timeoutMs + command.timeoutMs;
  const output = await api.read(startExec(id), (reply) => readOutput(reply, command), { timeoutMs });
  return {
    exitCode: output && (await waitForExitCode(api, id, command.timeoutMs)),
    output: output?.toString() ?? '',
  };
}

async function createExec(
  api: DockerApi,
  container: string,
  argv: readonly string[],
  env: Command['env'],
): Promise<string> {
  const body = { Cmd: [...argv], Env: assignmentsOf(env), AttachStdout: true, AttachStderr: true };
  return (await api.requestJson(Created, (docker) => docker.getContainer(container).exec(body))).id;
}

/** The output can end a moment before the engine has the exit code. */
async function waitForExitCode(api: DockerApi, id: string, timeoutMs: number): Promise<number | null> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(POLL_MS)) {
    const { Running, ExitCode } = await api.requestJson(ExecInspect, (docker) =>
      docker.getExec(id).inspect(),
    );
    if (!Running) return ExitCode ?? null;
  }
  return null;
}

/** Null if the time limit or the output limit is reached. */
async function readOutput(
  reply: IncomingMessage,
  { timeoutMs, maxOutputBytes }: Command,
): Promise<Buffer | null> {
  const timeout = new Error('late');
  const timer = setTimeout(() => reply.destroy(timeout), timeoutMs);
  try {
    return await bufferUpTo(demultiplex(reply), maxOutputBytes);
  } catch (error) {
    if (error === timeout) return null;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
