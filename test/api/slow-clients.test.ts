import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, startPortolan } from '../support/portolan.js';
import { subscribeRaw } from '../support/raw-subscriber.js';
import { simulate } from '../support/simulated/start.js';

const ALIASES = Array.from({ length: 40 }, (_, index) => `${'a'.repeat(120)}${index}: kind`).join(' ');
/** Its first batch has about 2.5 MB. */
const LARGE = `subscription { changes { changes { ${ALIASES} } } }`;

async function start(maxSendBuffer: string, containers: number) {
  const engine = await simulate();
  for (let index = 0; index < containers; index++) engine.world.create(`c${index}`);
  const server = await startPortolan([engine], { noAuth: 'true', maxSendBuffer });
  const countSubscribers = async () =>
    Number(/^portolan_subscri\w+ (\d+)/m.exec(await (await fetch(`${server.url}/metrics`)).text())![1]);
  return { ...server, countSubscribers };
}

test('a WebSocket that does not read is closed at the limit, and one that reads gets a message above the limit', async () => {
  const { url, client, countSubscribers } = await start('1mb', 250);
  const socket = await subscribeRaw(url, { query: LARGE }, () => {});
  onTestFinished(() => socket.terminate());
  await eventually(countSubscribers).toBe(1);
  socket.pause();
  for (let id = 2; id <= 20; id++)
    socket.send(JSON.stringify({ type: 'subscribe', id: String(id), payload: { query: LARGE } }));
  await eventually(countSubscribers).toBe(0);

  const stream = client.subscribe(LARGE);
  await eventually(() => stream.items[0]?.changes.length).toBe(500);
});

test('of many SSE clients that do not read, only as many stay as fit in the limit for all', async () => {
  const { url, client, countSubscribers } = await start('2mb', 1500);
  const { host, port } = new URL(url);
  const request = `GET /graphql?query=${encodeURIComponent(LARGE)} HTTP/1.1\r\nHost: ${host}\r\nAccept: text/event-stream\r\n\r\n`;
  for (let index = 0; index < 10; index++) {
    const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    socket.write(request);
    await once(socket, 'readable');
  }
  await eventually(countSubscribers).toBeLessThanOrEqual(4);
  expect((await client.query('{ containers { totalCount } }')).containers.totalCount).toBe(1500);
});

test('pipelined requests are answered in turn', async () => {
  const { host, port } = new URL((await start('1mb', 0)).url);
  const socket = connect(Number(port), '127.0.0.1').setEncoding('utf8');
  onTestFinished(() => void socket.destroy());
  let replies = '';
  socket.on('data', (text: string) => (replies += text));
  socket.write(`GET /graphql?query={role} HTTP/1.1\r\nHost: ${host}\r\n\r\n`.repeat(3));
  await eventually(() => replies.match(/"role":"ADMIN"/g)).toHaveLength(3);
});
