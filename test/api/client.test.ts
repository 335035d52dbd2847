// `portolan/client`, over real sockets.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import {
  ApiError,
  ConnectionLost,
  createClient,
  type Client,
  type ResourceFilter,
} from '../../src/client/index.js';
import { eventually, startPortolan, UPDATE } from '../support/portolan.js';
import { FULL } from '../support/prerequisites.js';
import { simulate } from '../support/simulated/start.js';
import { startTcpProxy } from '../support/tcp-proxy.js';

const ROW = 'fragment Row on ContainerInstance { containerName state }';
const EVENTS =
  'subscription ($after: Revision) { containerEvents(after: $after) { revision containerName } }';

async function start(flags = {}) {
  const engine = await simulate();
  engine.world.run('web');
  const server = await startPortolan([engine], flags);
  const proxy = await startTcpProxy(server.url);
  const client = createClient({ url: proxy.url, token: server.tokens!.admin });
  return { engine, world: engine.world, server, proxy, client };
}

function replicateContainers(client: Client, fragment = ROW, filter: ResourceFilter = {}) {
  const replica = client.replicate<any>({ filter: { types: ['CONTAINER_INSTANCE'], ...filter }, fragment });
  onTestFinished(replica.stop);
  const rows = () => replica.state.graph?.resources() ?? [];
  return {
    replica,
    status: () => replica.state.status,
    row: (name: string) => rows().find(({ containerName }) => containerName === name),
    names: () =>
      rows()
        .map(({ containerName, state }) => `${containerName} ${state}`)
        .toSorted(),
  };
}

const failureOf = (promise: Promise<unknown>) => promise.then(() => null).catch((error) => error);

test('requests share one socket, which closes after the last, and each error has a code', async () => {
  const { client, proxy, server } = await start();
  const statuses: string[] = [];
  client.onStateChange(({ status }) => statuses.push(status));
  await client.request(UPDATE, { input: { ref: 'web', name: 'front' } });
  expect(await client.request('{ container(ref: "front") { containerName } }')).toEqual({
    container: { containerName: 'web' },
  });
  const missing = await failureOf(client.request(UPDATE, { input: { ref: 'nothing' } }));
  expect(missing).toBeInstanceOf(ApiError);
  expect(missing.extensions.code).toBe('NOT_FOUND');
  await eventually(proxy.isInUse).toBe(false);
  expect([proxy.accepted(), statuses]).toEqual([1, ['connecting', 'connected', 'idle']]);

  const reader = createClient({ url: `${server.url}/graphql`, token: server.tokens!.read });
  const denied = await failureOf(reader.request(UPDATE, { input: { ref: 'web' } }));
  expect(denied.extensions.code).toBe('FORBIDDEN');
  const controller = new AbortController();
  const aborted = failureOf(client.request('{ role }', {}, { signal: controller.signal }));
  controller.abort('enough');
  expect(await aborted).toBe('enough');
  proxy.cut();
  await eventually(() => client.state.status).toBe('idle');
  expect((await failureOf(client.request('{ role }'))).extensions.code).toBe('CONNECTION_LOST');
  expect(() => createClient({ url: 'localhost:4000' })).toThrow('must look like');
});

test('a mutation is not sent again, even after a normal closure', async () => {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  onTestFinished(() => server.close());
  let received = 0;
  server.on('connection', (socket) =>
    socket.on('message', (bytes: Buffer) => {
      const { type, id } = JSON.parse(bytes.toString());
      if (type === 'connection_init') socket.send('{"type":"connection_ack"}');
      else if (type === 'subscribe' && ++received === 1) socket.close(1000);
      else if (type === 'subscribe') socket.send(JSON.stringify({ type: 'next', id, payload: { data: {} } }));
    }),
  );
  await once(server, 'listening');
  const client = createClient({ url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}` });
  expect(await failureOf(client.request('mutation { anything }'))).toBeInstanceOf(ConnectionLost);
  expect(received).toBe(1);
});

test('what another attempt cannot cure ends a subscription and stops a replica', async () => {
  const { client, server } = await start();
  const stranger = createClient({ url: server.url, token: 'wrong' });
  const results = stranger.subscribe(EVENTS, {}, { resume: () => ({}) });
  expect((await failureOf(results.next())).extensions.code).toBe('UNAUTHENTICATED');
  for (const [from, fragment, code] of [
    [stranger, ROW, 'UNAUTHENTICATED'],
    [client, 'fragment Row on Resource { nonsense }', 'GRAPHQL_VALIDATION_FAILED'],
    [client, 'fragment Row on Resource {', 'UNKNOWN'],
  ] as const) {
    const { replica } = replicateContainers(from, fragment);
    await eventually(() => replica.state).toMatchObject({
      status: 'stopped',
      error: { extensions: { code } },
    });
  }
  expect(() => client.replicate({ fragment: 'displayName' })).toThrow('must look like');
});

test('a subscription resumes after its last result, and one without `resume` fails', async () => {
  const { client, proxy, server, world } = await start();
  const { revision } = await server.client.query('{ revision }');
  const controller = new AbortController();
  const [names, retries] = [[] as string[], [] as string[]];
  const reading = (async () => {
    for await (const { containerEvents } of client.subscribe<any, { after: string }>(
      EVENTS,
      { after: revision },
      {
        signal: controller.signal,
        resume: (data) => ({ after: data.containerEvents.revision }),
        onRetry: ({ extensions }) => retries.push(extensions.code),
      },
    ))
      names.push(containerEvents.containerName);
  })();
  const plain = client.subscribe(EVENTS, { after: revision });
  world.create('before');
  await plain.next();
  await eventually(() => names).toEqual(['before']);

  proxy.cut();
  expect(await failureOf(plain.next())).toBeInstanceOf(ConnectionLost);
  world.create('meanwhile');
  await eventually(() => server.list('containers', 'id')).toHaveLength(3);
  proxy.repair();
  await eventually(() => names).toEqual(['before', 'meanwhile']);
  expect(retries[0]).toBe('CONNECTION_LOST');
  controller.abort();
  await reading;
  await eventually(proxy.isInUse).toBe(false);
});

describe('a replica', () => {
  test('holds what matches, with the chosen fields and the links', async () => {
    const { client, proxy, world } = await start();
    const replica = client.replicate<any>({
      filter: { types: ['CONTAINER_INSTANCE', 'CONTAINER_MOUNT'], states: ['RUNNING'] },
      fragment: 'fragment Row on Resource { ...Mount } fragment Mount on ContainerMount { target }',
    });
    world.run('db', { HostConfig: { Binds: ['data:/data'] } });
    await eventually(() => replica.state.graph?.resources()).toHaveLength(3);
    const graph = replica.state.graph!;
    const mount = graph.resources().find(({ target }) => target);
    expect(mount).toEqual({ __typename: 'ContainerMount', id: expect.any(String), target: '/data' });
    const [link] = graph.linksTo(mount.id);
    expect([graph.get(link.fromId).__typename, ...graph.linksFrom(link.fromId)]).toEqual([
      'ContainerInstance',
      link,
    ]);

    world.stop('db');
    await eventually(() => replica.state.graph!.resources()).toHaveLength(1);
    expect([...replica.state.graph!.linksTo(mount.id)]).toEqual([]);
    expect(replica.state.graph).not.toBe(graph);
    replica.stop();
    await eventually(proxy.isInUse).toBe(false);
    expect(replica.state).toMatchObject({ status: 'stopped', error: null });
  });

  test('resumes after a cut connection and a restart, and starts over on another database', async () => {
    const { engine, world, proxy, server } = await start();
    let target = { url: proxy.url, token: server.tokens!.admin };
    const { replica, status, names, row } = replicateContainers(createClient(() => target));
    await eventually(names).toEqual(['web RUNNING']);
    const web = row('web');

    proxy.cut();
    await eventually(status).toBe('lost');
    expect([names(), replica.state.error]).toEqual([['web RUNNING'], expect.any(ConnectionLost)]);
    world.create('db');
    proxy.repair();
    await eventually(names).toEqual(['db CREATED', 'web RUNNING']);
    // A full state would have replaced the object.
    expect(row('web')).toBe(web);
    expect(replica.state).toMatchObject({ status: 'live', asOf: null, error: null });

    await server.stop();
    world.remove('db');
    const restarted = await startPortolan([engine], { dataDir: server.dataDir });
    target = { ...target, url: restarted.url };
    await eventually(names).toEqual(['web RUNNING']);

    // More than one batch of a full state.
    const otherEngine = await simulate();
    for (let n = 0; n < 501; n++) otherEngine.world.create(`job-${n}`);
    const other = await startPortolan([otherEngine]);
    const seen = new Set<string>();
    replica.onStateChange(() => seen.add(`${status()} ${names().length}`));
    target = { url: other.url, token: other.tokens!.admin };
    await restarted.stop();
    await eventually(() => [...seen]).toEqual(['lost 1', 'loading 1', 'live 501']);
  });

  test('asks for the full state when the server cannot send what it missed', FULL, async () => {
    const { client, proxy, server, world } = await start({ maxObjects: 10 });
    const { replica, status, names } = replicateContainers(client, ROW, { states: ['RUNNING'] });
    await eventually(status).toBe('live');
    const jobs = Array.from({ length: 12 }, (_, n) => `job-${n}`);
    for (const [index, name] of jobs.entries()) {
      world.run(name);
      await eventually(names).toHaveLength(index + 2);
    }
    const codes = new Set<unknown>();
    replica.onStateChange(({ error }) => codes.add((error as ApiError | null)?.extensions.code));
    proxy.cut();
    for (const name of jobs) world.stop(name);
    for (const name of jobs)
      await eventually(() => server.container(name, 'state')).toEqual({ state: 'STOPPED' });
    proxy.repair();
    await eventually(names).toEqual(['web RUNNING']);
    expect(codes).toContain('LIMIT_EXCEEDED');
  });

  test('is silent since the last message while the server does not answer, then lost', FULL, async () => {
    const { client, proxy, world } = await start();
    const { replica, status, names } = replicateContainers(client);
    await eventually(status).toBe('live');
    proxy.silence();
    await eventually(status).toBe('silent');
    proxy.repair();
    await eventually(status).toBe('live');
    expect(proxy.accepted()).toBe(1);

    const before = Date.now();
    world.create('db');
    await eventually(names).toHaveLength(2);
    proxy.silence();
    const noticedAt = await new Promise<number>((resolve) =>
      replica.onStateChange(() => status() === 'silent' && resolve(Date.now())),
    );
    await eventually(status).toBe('lost');
    // A silence is reported only after it has lasted two seconds.
    expect(replica.state.asOf!.getTime()).toSatisfy((at) => at >= before && at < noticedAt - 1000);
    world.remove('db');
    proxy.repair();
    await eventually(names).toEqual(['web RUNNING']);
  });
});
