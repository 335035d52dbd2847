import { Duplex, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { codeOf } from '../../model/errors.js';
import { CommandOutput, variablesFor, waitAtMost, type Command, type CommandResult } from '../commands.js';
import { explainConnectionError } from '../failures.js';
import { nullIfMissing } from '../http.js';
import { assignmentsOf } from '../readings.js';
import { Created, type DockerApi } from './client.js';
import { withBody } from './dockerode.js';
import { demultiplex } from './frames.js';

const ExecInspect = z.object({
  Running: z.boolean(),
  ExitCode: z.number().nullish(),
  Pid: z.number().nullish(),
});
type ExecInspect = z.infer<typeof ExecInspect>;

const POLL_MS = { first: 10, last: 250 };
/** How long the engine may take to notice that a killed command has ended. */
const KILL_WAIT_MS = 3000;
/** An engine forgets a command when its container is removed. */
const KILLED_BY_REMOVAL: ExecInspect = { Running: false, ExitCode: 137 };
const ATTACHED = { Detach: false, Tty: false };

export async function exec(api: DockerApi, containerId: string, command: Command): Promise<CommandResult> {
  const id = await createExec(api, containerId, command);
  const frames = await startExec(api, id, command.stdin);
  const output = new CommandOutput(command.maxOutputBytes);
  const deadline = performance.now() + command.timeoutMs;
  try {
    const reading = readOutput(api, frames, output);
    await waitAtMost(command.timeoutMs, reading);
    // A command can close its output and run on.
    const { Running, ExitCode, Pid } = await waitForExit(api, id, deadline);
    if (!Running && ExitCode != null) return output.exited(ExitCode);
    if (!command.group) return output.timedOut(true);

    const isKilled = await command.group.kill(Pid || null);
    const last = await waitForExit(api, id, performance.now() + (isKilled ? KILL_WAIT_MS : 0));
    return output.timedOut(last.Running);
  } finally {
    frames.destroy();
  }
}

async function createExec(api: DockerApi, containerId: string, command: Command): Promise<string> {
  const body = {
    Cmd: command.argv,
    Env: assignmentsOf(variablesFor(command)),
    User: command.user,
    WorkingDir: command.workingDir,
    AttachStdin: command.stdin !== undefined,
    AttachStdout: true,
    AttachStderr: true,
  };
  return (await api.requestJson(Created, (docker) => docker.getContainer(containerId).exec(withBody(body))))
    .id;
}

/** Only input needs an upgraded connection, which a proxy may refuse. */
async function startExec(api: DockerApi, id: string, stdin: string | undefined): Promise<Readable> {
  const options = { isLongLived: true };
  if (stdin === undefined) return api.open((docker) => docker.getExec(id).start(ATTACHED), options);
  const socket = await api.upgrade(
    (docker) => docker.getExec(id).start({ ...ATTACHED, hijack: true }),
    options,
  );
  // A command need not read its input. The failed write would destroy the socket, and with it the unread output.
  const write = socket._write.bind(socket);
  socket._write = (chunk, encoding, done) => write(chunk, encoding, () => done());
  return socket.end(stdin);
}

async function readOutput(api: DockerApi, frames: Readable, output: CommandOutput): Promise<void> {
  try {
    for await (const piece of demultiplex(frames, (error) => output.append('stderr', error)))
      output.append('stdout', piece);
  } catch (error) {
    // So it ends where the engine has closed it with input unread.
    if (codeOf(error) === 'ECONNRESET' && frames instanceof Duplex) return;
    throw explainConnectionError(error, api.address);
  }
}

/** The last state that was read, once the command has ended or the deadline has passed. */
async function waitForExit(api: DockerApi, id: string, deadline: number): Promise<ExecInspect> {
  for (let pauseMs = POLL_MS.first; ; pauseMs = Math.min(2 * pauseMs, POLL_MS.last)) {
    const state =
      (await nullIfMissing(api.requestJson(ExecInspect, (docker) => docker.getExec(id).inspect()))) ??
      KILLED_BY_REMOVAL;
    if ((!state.Running && state.ExitCode != null) || performance.now() >= deadline) return state;
    await sleep(pauseMs);
  }
}
