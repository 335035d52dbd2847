import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { badInput, codeOf, messageOf } from '../model/errors.js';

const ADVICE: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use. Stop what is using it, or choose another with --port',
  EACCES: 'this user may not use that port. Choose one above 1023 with --port',
  EADDRNOTAVAIL: 'this machine has no such address. Correct --host',
  ENOTFOUND: 'that host name is unknown. Correct --host',
  EAI_AGAIN: 'that host name is unknown. Correct --host',
};

/** Returns the URL at which this machine reaches the server. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw badInput(
      '--port',
      `Cannot listen on ${host} port ${port}: ${ADVICE[codeOf(error) ?? ''] ?? messageOf(error)}.`,
    );
  }
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
