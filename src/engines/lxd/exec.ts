import type { WebSocket } from 'ws';
import { z } from 'zod';
import type { Command, CommandResult } from '../engine.js';
import type { LxdClient } from './client.js';
import { pathOf, type InstanceName } from './instances.js';

const Secrets = z.object({ fds: z.record(z.string(), z.string()) });
const Outcome = z.object({ return: z.number() });
const KILL = JSON.stringify({ command: 'signal', signal: 9 });

/** Each stream is a WebSocket, and the command starts once all are connected. */
export async function exec(
  client: LxdClient,
  instance: InstanceName,
  { argv, env, timeoutMs, maxOutputBytes }: Command,
): Promise<CommandResult> {
  const operation = await client.startOperation(`${pathOf(instance)}/exec`, {
    method: 'POST',
    query: { project: instance.project },
    body: { command: argv, environment: env, 'wait-for-websocket': true, interactive: false },
  });
  const { fds } = Secrets.parse(operation.metadata);
  const [chunks, sockets]: [Buffer[], WebSocket[]] = [[], []];
  let size = 0;
  let abort: (nothing: null) => void = () => {};
  const limit = new Promise<null>((resolve) => (abort = resolve));
  const timer = setTimeout(abort, timeoutMs, null);

  const ends: Promise<unknown>[] = [];
  const collect = (socket: WebSocket): void => {
    // An empty text message is the end of a stream.
    const end = new Promise((resolve) => {
      socket.on('close', resolve).on('message', (data: Buffer, isBinary) => {
        if (!isBinary) resolve(null);
        else if ((size += data.length) > maxOutputBytes) abort(null);
        else chunks.push(data);
      });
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
    for (const fd of ['1', '2']) await connect(fd, collect);
    (await connect('0')).close();
    const ended = Promise.all([
      client.waitForOperation(operation, client.options.timeoutMs + timeoutMs),
      ...ends,
    ]);
    const outcome = await Promise.race([ended, limit]);
    if (outcome && size <= maxOutputBytes)
      return { exitCode: Outcome.parse(outcome[0]).return, output: Buffer.concat(chunks).toString() };
    await new Promise((resolve) => control.send(KILL, resolve));
    return { exitCode: null, output: '' };
  } finally {
    clearTimeout(timer);
    for (const socket of sockets) socket.terminate();
  }
}
