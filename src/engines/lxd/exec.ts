import type { WebSocket } from 'ws';
import { z } from 'zod';
import {
  CommandOutput,
  numericUserOf,
  variablesFor,
  waitAtMost,
  type Command,
  type CommandResult,
} from '../commands.js';
import type { OutputStream } from '../control.js';
import type { LxdClient } from './client.js';
import { pathOf, type InstanceName } from './instances.js';

const Secrets = z.object({ fds: z.record(z.string(), z.string()) });
const Outcome = z.object({ return: z.number() });
const KILL = JSON.stringify({ command: 'signal', signal: 9 });

/** Each stream is a WebSocket, and the command starts once all are connected. An empty text message ends a stream. */
export async function exec(
  client: LxdClient,
  instance: InstanceName,
  command: Command,
): Promise<CommandResult> {
  const user = numericUserOf(command);
  const operation = await client.startOperation(`${pathOf(instance)}/exec`, {
    method: 'POST',
    query: { project: instance.project },
    body: {
      command: command.argv,
      environment: variablesFor(command),
      cwd: command.workingDir,
      user: user?.uid,
      group: user?.gid,
      'wait-for-websocket': true,
      interactive: false,
    },
  });
  const { fds } = Secrets.parse(operation.metadata);
  const output = new CommandOutput(command.maxOutputBytes);
  const [sockets, ends]: [WebSocket[], Promise<unknown>[]] = [[], []];

  const collect = (stream: OutputStream) => (socket: WebSocket) => {
    const end = new Promise((resolve) => {
      socket
        .on('close', resolve)
        .on('message', (data: Buffer, isBinary) => (isBinary ? output.append(stream, data) : resolve(null)));
    });
    ends.push(end);
  };
  const connect = async (fd: string, listen: (socket: WebSocket) => void = () => {}): Promise<WebSocket> => {
    const socket = await client.openWebSocket(
      `/1.0/operations/${operation.id}/websocket`,
      { secret: fds[fd] ?? '' },
      listen,
    );
    sockets.push(socket);
    return socket;
  };

  try {
    const control = await connect('control');
    await connect('1', collect('stdout'));
    await connect('2', collect('stderr'));
    const input = await connect('0');
    if (command.stdin) input.send(Buffer.from(command.stdin));
    input.send('');
    const ended = Promise.all([
      client.waitForOperation(operation, client.options.timeoutMs + command.timeoutMs),
      ...ends,
    ]);
    const outcome = await waitAtMost(command.timeoutMs, ended);
    if (outcome) return output.exited(Outcome.parse(outcome[0]).return);
    const isKilled = await command.group?.kill(null);
    await new Promise((resolve) => control.send(KILL, resolve));
    return output.timedOut(!isKilled);
  } finally {
    for (const socket of sockets) socket.terminate();
  }
}
