import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Command, CommandResult } from '../engine.js';
import { bufferUpTo } from '../files.js';
import { route, type DockerApi } from './api.js';

const Created = z.object({ Id: z.string() });
const ExecInspect = z.object({ Running: z.boolean(), ExitCode: z.number().nullish() });

/** Each frame of output starts with its stream and its length. */
const FRAME_HEADER_BYTES = 8;
const POLL_MS = 20;

export async function exec(api: DockerApi, containerId: string, command: Command): Promise<CommandResult> {
  const Env = Object.entries(command.env).map(([name, value]) => `${name}=${value}`);
  const { Id } = await api.json(route`/containers/${containerId}/exec`, Created, {
    method: 'POST',
    body: { Cmd: command.argv, Env, AttachStdout: true, AttachStderr: true },
  });
  const deadline = performance.now() + command.timeoutMs;
  const start = {
    method: 'POST',
    body: { Detach: false, Tty: false },
    timeoutMs: api.timeoutMs + command.timeoutMs,
  } as const;
  const frames = await api.read(route`/exec/${Id}/start`, start, (reply) => collect(reply, command));

  // The output can end a moment before the engine knows the exit code.
  while (frames) {
    const { Running, ExitCode } = await api.json(route`/exec/${Id}/json`, ExecInspect);
    if (!Running) return { exitCode: ExitCode ?? null, output: unframe(frames) };
    if (performance.now() > deadline) break;
    await sleep(POLL_MS);
  }
  return { exitCode: null, output: '' };
}

/** Null at either limit. */
async function collect(
  reply: IncomingMessage,
  { timeoutMs, maxOutputBytes }: Command,
): Promise<Buffer | null> {
  const late = new Error('late');
  const timer = setTimeout(() => reply.destroy(late), timeoutMs);
  try {
    return await bufferUpTo(reply, maxOutputBytes);
  } catch (error) {
    if (error === late) return null;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export function unframe(frames: Buffer): string {
  const payloads: Buffer[] = [];
  for (let start = FRAME_HEADER_BYTES; start <= frames.length;) {
    const end = start + frames.readUInt32BE(start - 4);
    payloads.push(frames.subarray(start, end));
    start = end + FRAME_HEADER_BYTES;
  }
  return Buffer.concat(payloads).toString();
}
