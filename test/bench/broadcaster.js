// The baseline of fan-out: a bare `ws` server that broadcasts each message from its parent process.
import { WebSocketServer } from 'ws';

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => process.send(server.address().port));
server.on('connection', (client) => client.on('message', () => client.send('{}')));
process.on('message', (text) => {
  const bytes = Buffer.from(text);
  for (const client of server.clients) client.send(bytes, { binary: false });
});
