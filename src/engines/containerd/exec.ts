import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { newId } from '../../model/ids.js';
import type { Command, CommandResult } from '../engine.js';
import { bufferUpTo } from '../files.js';
import { assignmentsOf } from '../readings.js';
import { containerGone } from '../failures.js';
import { specOf, type ContainerdClient } from './client.js';

const PROCESS_TYPE = 'types.containerd.io/opencontainers/runtime-spec/1/Process';
export const SIGKILL = 9;

/** containerd sends no output over its API. It writes to a FIFO that the caller names. */
export async function exec(
  namespace: ContainerdClient,
  containerId: string,
  command: Command,
): Promise<CommandResult> {
  const container = await namespace.findContainer(containerId);
  if (!container) throw containerGone(containerId);
  const mainProcess = specOf(container).process;
  const env = [...(mainProcess?.env ?? []), ...assignmentsOf(command.env)];
  const value = Buffer.from(JSON.stringify({ ...mainProcess, terminal: false, args: command.argv, env }));
  const target = { containerId, execId: `portolan-${newId()}` };

  return withFifo(async (fifo, output) => {
    await namespace.call('Tasks.Exec', {
      ...target,
      stdout: fifo,
      stderr: fifo,
      spec: { typeUrl: PROCESS_TYPE, value },
    });
    const timer = setTimeout(() => output.destroy(), command.timeoutMs);
    const [buffering, deadline] = [
      bufferUpTo(output, command.maxOutputBytes).catch(() => null),
      performance.now() + command.timeoutMs,
    ];
    try {
      await namespace.call('Tasks.Start', target);
      const buffered = await buffering;
      const waitTimeoutMs = Math.max(deadline - performance.now(), 1000);
      const exit =
        buffered &&
        (await namespace.call<{ exitStatus: number }>('Tasks.Wait', target, waitTimeoutMs).catch(() => null));
      if (exit) return { exitCode: exit.exitStatus, output: buffered.toString() };
      await namespace.call('Tasks.Kill', { ...target, signal: SIGKILL }).catch(() => {});
      await namespace.call('Tasks.Wait', target);
      return { exitCode: null, output: '' };
    } finally {
      clearTimeout(timer);
      // Not awaited: the call blocks while any child process still has the output open.
      void namespace.call('Tasks.DeleteProcess', target).catch(() => {});
    }
  });
}

async function withFifo<T>(use: (path: string, output: Socket) => Promise<T>): Promise<T> {
  const directory = await mkdtemp(join(tmpdir(), 'portolan-'));
  const path = join(directory, 'output');
  try {
    await promisify(execFile)('mkfifo', [path]);
    const output = new Socket({
      fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK),
      writable: false,
    });
    return await use(path, output).finally(() => output.destroy());
  } finally {
    await rm(directory, { recursive: true });
  }
}
