import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { Client, TRANSPORTS } from '../support/client.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';

/** The status of a query and of a WebSocket handshake with these headers. */
async function statuses(client: Client, headers: object) {
  const all = { authorization: `Bearer ${client.token}`, ...headers };
  const [response] = await once(
    request(`${client.url}/graphql?query={revision}`, { headers: all }).end(),
    'response',
  );
  const hasData = (await text(response)).includes('"revision"');
  const socket = new WebSocket(client.socketUrl, 'graphql-transport-ws', { headers: all }).on(
    'error',
    () => {},
  );
  const upgrade = await new Promise((resolve) => {
    socket.on('open', () => resolve(101));
    socket.on('unexpected-response', (_, refusal) => resolve(refusal.statusCode));
  });
  socket.terminate();
  return [response.statusCode, upgrade, hasData];
}

const ALLOWED = [200, 101, true];
const REFUSED = [403, 403, false];

describe.each([
  ['no token', undefined],
  ['a wrong token', 'guess'],
])('with %s', (_, token) => {
  test('a query is UNAUTHENTICATED', async () => {
    const response = await new Client((await startPortolan()).url, token).post('{ __typename }');
    expect(response.status).toBe(401);
    expect(await response.json()).toEqual({
      errors: [
        { message: expect.stringContaining('portolan token'), extensions: { code: 'UNAUTHENTICATED' } },
      ],
    });
  });

  test.each(TRANSPORTS)('a subscription over %s delivers no data', async (transport) => {
    const client = new Client((await startPortolan()).url, token);
    const { items, errors } = await client
      .subscribe('subscription { changes { reset } }', {}, transport)
      .untilEnded();
    expect([items.length, errors.length]).toEqual([0, 1]);
  });
});

test.each([{}, { noAuth: 'true' }])('a foreign Host or Origin is refused with %j', async (flags) => {
  const { client, url } = await startPortolan([], flags);
  expect(await statuses(client, { origin: url })).toEqual(ALLOWED);
  expect(await statuses(client, { host: 'LOCALHOST:4000' })).toEqual(ALLOWED);
  for (const headers of [
    { host: 'evil.example' },
    { host: '127.0.0.1.evil.example' },
    { host: 'evil.example@localhost' },
    { origin: 'http://evil.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect(await statuses(client, headers)).toEqual(REFUSED);
  }
});

test('--allow-origin admits a frontend, and --allow-host a proxy', async () => {
  const origin = 'http://localhost:5173';
  const { client, url } = await startPortolan([], { allowOrigin: origin, allowHost: 'graph.example' });
  expect(await statuses(client, { origin })).toEqual(ALLOWED);
  expect(await statuses(client, { host: 'graph.example', origin: 'https://graph.example' })).toEqual(ALLOWED);
  expect(await statuses(client, { origin: 'http://localhost:5174' })).toEqual(REFUSED);

  const preflight = await fetch(`${url}/graphql`, {
    method: 'OPTIONS',
    headers: {
      origin,
      'access-control-request-method': 'POST',
      'access-control-request-headers': 'authorization',
    },
  });
  expect(Object.fromEntries(preflight.headers)).toMatchObject({
    'access-control-allow-origin': origin,
    'access-control-allow-headers': 'authorization',
  });
});

test('a form post runs nothing', async () => {
  const { url } = await startPortolan([], { noAuth: 'true' });
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    body: new URLSearchParams({ query: '{revision}' }),
  });
  expect(response.status).toBe(415);
});

test.each(TRANSPORTS)('over %s the read role can query, but cannot call `reveal`', async (transport) => {
  const engine = await simulate();
  engine.world.run('web', { Env: ['PASSWORD=hunter2'] });
  const { url, tokens } = await startPortolan([engine]);
  const query = '{ container(ref: "web") { state execEnv { envVars(reveal: true) { value } } } }';
  const stream = new Client(url, tokens!.read).subscribe(query, {}, transport);
  await eventually(() => stream.items).toEqual([{ state: 'RUNNING', execEnv: { envVars: null } }]);
  expect(stream.errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
});

test('tokens survive a restart, and only their owner can read them or the database', async () => {
  const first = await startPortolan();
  await first.stop();
  const { tokens, dataDir } = await startPortolan([], { dataDir: first.dataDir });
  expect(tokens).toEqual(first.tokens);
  const guarded = readdirSync(dataDir).filter((name) => /\.(token|db|db-wal)$/.test(name));
  expect(guarded.map((name) => statSync(join(dataDir, name)).mode & 0o777)).toEqual([
    0o600, 0o600, 0o600, 0o600,
  ]);
});

test('the API reports the role of each token', async () => {
  const { url, tokens } = await startPortolan([]);
  expect(await new Client(url, tokens!.admin).query('{ role }')).toEqual({ role: 'ADMIN' });
  expect(await new Client(url, tokens!.read).query('{ role }')).toEqual({ role: 'READ' });
});

test("the dashboard's files need no token, and no file outside them is served", async () => {
  const { url } = await startPortolan([]);
  const get = async (path: string) => (await once(request(url, { path }).end(), 'response'))[0].resume();
  expect(await get('/?view=events')).toMatchObject({
    statusCode: 200,
    headers: { 'content-security-policy': expect.stringContaining("default-src 'self'") },
  });
  for (const path of ['/../cli/main.js', '/%2e%2e/cli/main.js', '/assets/', '/%', '//'])
    expect([path, (await get(path)).statusCode]).toEqual([path, 404]);
});
