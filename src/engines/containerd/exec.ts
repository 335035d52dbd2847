import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { newId } from '../../model/ids.js';
import {
  CommandOutput,
  numericUserOf,
  variablesFor,
  waitAtMost,
  type Command,
  type CommandResult,
} from '../commands.js';
import { containerGone } from '../failures.js';
import { assignmentsOf, parseEnvironment } from '../readings.js';
import { specOf, type ContainerdClient, type ContainerRecord } from './client.js';

const PROCESS_TYPE = 'types.containerd.io/opencontainers/runtime-spec/1/Process';
export const SIGKILL = 9;
/** A child in the background may keep the output open after the command has ended. */
const OUTPUT_WAIT_MS = 2000;

/** containerd sends no input or output over its API. It uses FIFOs that the caller names. */
export async function exec(
  namespace: ContainerdClient,
  containerId: string,
  command: Command,
): Promise<CommandResult> {
  const container = await namespace.findContainer(containerId);
  if (!container) throw containerGone(containerId);
  const spec = { typeUrl: PROCESS_TYPE, value: Buffer.from(JSON.stringify(processOf(container, command))) };
  const target = { containerId, execId: `portolan-${newId()}` };
  const output = new CommandOutput(command.maxOutputBytes);

  return withFifos(async (paths, open) => {
    const closings = (['stdout', 'stderr'] as const).map(
      (stream) =>
        new Promise((resolve) =>
          open(stream)
            .on('data', (chunk: Buffer) => output.append(stream, chunk))
            .on('close', resolve),
        ),
    );
    const input = command.stdin === undefined ? undefined : open('stdin');
    await namespace.call('Tasks.Exec', { ...target, ...paths, stdin: input ? paths.stdin : '', spec });
    try {
      const { pid } = await namespace.call<{ pid: number }>('Tasks.Start', target);
      // The shim keeps a writer of its own on the input, until it is told to close that.
      input?.write(command.stdin ?? '', () => {
        input.destroy();
        void namespace.call('Tasks.CloseIO', { ...target, stdin: true }).catch(() => {});
      });
      const exiting = namespace.call<{ exitStatus: number }>('Tasks.Wait', target, Infinity);
      const exit = await waitAtMost(command.timeoutMs, exiting);
      if (exit) {
        await waitAtMost(OUTPUT_WAIT_MS, Promise.all(closings));
        return output.exited(exit.exitStatus);
      }
      const isKilled = await command.group?.kill(pid);
      await namespace.call('Tasks.Kill', { ...target, signal: SIGKILL }).catch(() => {});
      return output.timedOut(!(await waitAtMost(OUTPUT_WAIT_MS, exiting)) || !isKilled);
    } finally {
      // Not awaited: the call blocks while any child process still has the output open.
      void namespace.call('Tasks.DeleteProcess', target).catch(() => {});
    }
  });
}

/** Like the container's main process, but for what the command sets. */
function processOf(container: ContainerRecord, command: Command): object {
  const main = specOf(container).process;
  const user = numericUserOf(command);
  return {
    ...main,
    terminal: false,
    args: command.argv,
    env: assignmentsOf({
      ...Object.fromEntries(parseEnvironment(main?.env ?? [])),
      ...variablesFor(command),
    }),
    cwd: command.workingDir ?? main?.cwd,
    user: user ?? main?.user,
  };
}

type Fifo = 'stdin' | 'stdout' | 'stderr';

async function withFifos<T>(
  use: (paths: Record<Fifo, string>, open: (fifo: Fifo) => Socket) => Promise<T>,
): Promise<T> {
  const directory = await mkdtemp(join(tmpdir(), 'portolan-'));
  const paths = {
    stdin: join(directory, 'stdin'),
    stdout: join(directory, 'stdout'),
    stderr: join(directory, 'stderr'),
  };
  const sockets: Socket[] = [];
  const open = (fifo: Fifo): Socket => {
    const isInput = fifo === 'stdin';
    // Opening only for writing would fail while there is no reader.
    const fd = openSync(
      paths[fifo],
      (isInput ? constants.O_RDWR : constants.O_RDONLY) | constants.O_NONBLOCK,
    );
    const socket = new Socket({ fd, readable: !isInput, writable: isInput }).on('error', () => {});
    sockets.push(socket);
    return socket;
  };
  try {
    await promisify(execFile)('mkfifo', Object.values(paths));
    return await use(paths, open);
  } finally {
    for (const socket of sockets) socket.destroy();
    await rm(directory, { recursive: true });
  }
}
