// The graphql-ws protocol on a bare socket, for a client that has to be lightweight, or to stop reading.
import WebSocket from 'ws';

/** Resolves with the socket once the subscribe message is sent. */
export function subscribeRaw(url: string, payload: object, onMessage: (message: Buffer) => void) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  return new Promise<WebSocket>((resolve, reject) => {
    socket.on('error', reject).on('close', reject);
    socket.once('open', () => socket.send('{"type":"connection_init"}'));
    socket.once('message', () => {
      socket.on('message', onMessage).send(JSON.stringify({ type: 'subscribe', id: '1', payload }));
      resolve(socket);
    });
  });
}

/** Resolves once the first message has come. */
export async function untilSubscribed(url: string, payload: object, onMessage: (message: Buffer) => void) {
  let onFirst = () => {};
  const first = new Promise<void>((resolve) => (onFirst = resolve));
  const socket = await subscribeRaw(url, payload, (message) => (onFirst(), onMessage(message)));
  await first;
  return socket;
}
