// A proxy in front of a server's port, whose connections a test can cut or silence.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export async function startTcpProxy(serverUrl: string) {
  const sockets = new Set<Socket>();
  let [isSilent, isRefusing, accepted] = [false, false, 0];
  function forward(from: Socket, to: Socket) {
    sockets.add(from);
    from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
    from.on('close', () => (sockets.delete(from), to.end()));
    if (isSilent) from.pause();
  }
  const proxy = createServer((client) => {
    accepted++;
    if (isRefusing) return void client.destroy();
    const server = connect(Number(new URL(serverUrl).port), '127.0.0.1');
    forward(client, server);
    forward(server, client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    isRefusing = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => (cut(), void proxy.close()));
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    /** How many connections clients have made. */
    accepted: () => accepted,
    isInUse: () => sockets.size > 0,
    /** Ends every connection, and each new one until `repair`. */
    cut,
    /** Passes nothing on and closes nothing, until `repair`. */
    silence() {
      isSilent = true;
      for (const socket of sockets) socket.pause();
    },
    repair() {
      isSilent = isRefusing = false;
      for (const socket of sockets) socket.resume();
    },
  };
}
