import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { TRANSPORTS, type Client, type Transport } from '../support/client.js';
import { STANDARD } from '../support/prerequisites.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { Replica, readGraphState } from '../support/replica.js';
import { simulate } from '../support/simulated/start.js';

async function start(flags = {}) {
  const engine = await simulate();
  engine.world.run('web', { Labels: { tier: 'front' } });
  return { world: engine.world, ...(await startPortolan([engine], flags)) };
}

/** Subscribes and stops reading. The returned function resumes reading, and counts the batches. */
async function stall(client: Client, transport: Transport, query: string) {
  const authorization = `Bearer ${client.token}`;
  let received = '';
  let source: { pause(): unknown; resume(): unknown };
  if (transport === 'SSE') {
    const headers = { authorization, accept: 'text/event-stream' };
    const call = request(`${client.url}/graphql?query=${encodeURIComponent(query)}`, { headers }).end();
    onTestFinished(() => void call.destroy());
    const [response] = await once(call, 'response');
    source = response.on('error', () => {}).on('data', (chunk) => (received += chunk));
  } else {
    const socket = new WebSocket(client.socketUrl, 'graphql-transport-ws');
    onTestFinished(() => socket.terminate());
    await once(socket, 'open');
    // The subscriber reads no pings, and must not be dropped as dead.
    const heartbeat = setInterval(() => socket.pong(), 1000);
    onTestFinished(() => clearInterval(heartbeat));
    socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization } }));
    await once(socket, 'message');
    socket.send(JSON.stringify({ type: 'subscribe', id: '1', payload: { query } }));
    source = socket.on('message', (chunk: Buffer) => (received += chunk.toString()));
  }
  await eventually(() => received).toContain('revision');
  source.pause();
  return async (lastWord: string) => {
    source.resume();
    await eventually(() => received.includes(lastWord), { interval: 200 }).toBe(true);
    return received.split('"revision"').length - 1;
  };
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('subscribers of one document each get what their own variables select', async () => {
    const { client, world } = await start();
    const query = `subscription ($key: String!, $filter: ResourceFilter) {
      changes(filter: $filter) { changes { resource { ... on ContainerInstance { label(key: $key) } } } }
    }`;
    const asked = [
      ['a', 'uno'],
      ['a', 'uno'],
      ['b', 'uno'],
      ['a', 'two'],
    ];
    const streams = asked.map(([key, search]) =>
      client.subscribe(query, { key, filter: { search } }, transport),
    );
    await eventually(() => streams.every(({ items }) => items.length > 0)).toBe(true);
    for (const name of ['uno', 'two']) world.create(name, { Labels: { a: `${name} a`, b: `${name} b` } });

    await eventually(() =>
      streams.map(({ items }) =>
        items.flatMap(({ changes }) => changes.map(({ resource }) => resource.label)),
      ),
    ).toEqual([['uno a'], ['uno a'], ['uno b'], ['two a']]);
  });

  test('an oversized batch ends each subscription to it with the reason', async () => {
    const { client, world } = await start({ maxObjects: 30 });
    const query =
      'subscription { changes(filter: { search: "big" }) { changes { resource { ... on ContainerInstance { labels { key } } } } } }';
    const streams = [0, 1].map(() => client.subscribe(query, {}, transport));
    await eventually(() => streams.every(({ items }) => items.length > 0)).toBe(true);
    world.create('big', { Labels: Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, 'x'])) });

    for (const stream of streams)
      expect((await stream.untilEnded()).errors).toMatchObject([{ extensions: { code: 'LIMIT_EXCEEDED' } }]);
  });

  test('the full state comes first, then each change, and resuming delivers missed changes', async () => {
    const { client, world, container } = await start();
    const replica = new Replica();
    const stream = replica.follow(client, transport);
    await eventually(() => replica.names()).toEqual(['web']);
    world.run('db');
    await eventually(() => replica.names()).toEqual(['db', 'web']);

    stream.close();
    world.remove('web');
    await eventually(() => container('web')).toBeNull();
    replica.follow(client, transport);
    await eventually(() => replica.names()).toEqual(['db']);
    expect(replica.state).toEqual(await readGraphState(client));
    expect(replica.resets).toBe(1);
  });

  test('a resource that stops matching a filter is REMOVED, with `gone` false', async () => {
    const { client, world } = await start();
    const replica = new Replica({ types: ['CONTAINER_INSTANCE'], states: ['RUNNING'] });
    replica.follow(client, transport);
    await eventually(() => replica.names()).toEqual(['web']);
    world.stop('web');
    await eventually(() => replica.changes.at(-1)).toMatchObject({
      kind: 'REMOVED',
      gone: false,
      resource: { properties: { state: 'stopped' } },
    });
  });

  test('events are filtered, and resume after the last one received', async () => {
    const { client, world } = await start();
    const query = `subscription ($after: Revision) {
      containerEvents(labels: ["tier=front"], actions: [PAUSED, EXITED], after: $after) { revision action containerName }
    }`;
    const first = client.subscribe(
      query,
      { after: (await client.query('{ revision }')).revision },
      transport,
    );
    world.pause(world.run('other').id);
    world.pause('web');
    await eventually(() => first.items).toMatchObject([{ action: 'PAUSED', containerName: 'web' }]);
    first.close();
    world.stop('web');
    const second = client.subscribe(query, { after: first.items[0].revision }, transport);
    await eventually(() => second.items).toMatchObject([{ action: 'EXITED' }]);
  });

  test('a revision from another database resets `changes`, and counts as expired for events', async () => {
    const [{ client }, other] = [await start(), await start()];
    const replica = Object.assign(new Replica(), await other.client.query('{ revision }'));
    const events = client.subscribe(
      `subscription { containerEvents(after: "${replica.revision}") { at } }`,
      {},
      transport,
    );
    replica.follow(client, transport);
    await eventually(() => replica.resets).toBe(1);
    expect((await events.untilEnded()).errors).toMatchObject([{ extensions: { code: 'REVISION_EXPIRED' } }]);
  });

  test.each([
    ['after', 'changes(after: "yesterday") { reset }'],
    [
      'envVars',
      'changes { changes { resource { ... on ContainerExecEnv { envVars(reveal: true) { key } } } } }',
    ],
  ])('a subscription with a bad %s ends with the reason', async (field, selection) => {
    const { client } = await start();
    const { errors } = await client.subscribe(`subscription { ${selection} }`, {}, transport).untilEnded();
    expect(errors).toMatchObject([{ extensions: { code: 'BAD_INPUT', field } }]);
  });

  test(
    'nothing is queued for a subscriber that stops reading, and it blocks no other',
    STANDARD,
    async () => {
      const { client, world } = await start();
      world.run('big-0', { Labels: { padding: 'x'.repeat(500_000) } });
      const replica = new Replica({ search: 'big-' });
      const query =
        'subscription { changes(filter: { search: "big-" }) { revision changes { resource { properties } } } }';
      replica.follow(client, transport);
      const resume = await stall(client, transport, query);
      for (let turn = 1; turn <= 100; turn++) {
        world.rename(`big-${turn - 1}`, `big-${turn}`);
        await eventually(() => replica.names(), { interval: 2 }).toEqual([`big-${turn}`]);
      }
      // The batches that fit in the socket buffers, and one for all the rest.
      expect(await resume('big-100')).toBeLessThan(50);
    },
  );

  test('a subscriber that disconnects is cleaned up', async () => {
    const { client, changelog } = await start();
    const waits = vi.spyOn(changelog.live, 'waitForChange');
    // The server's own loops also wait on the changelog, until the server stops.
    const anyAborted = () => waits.mock.calls.some(([, signal]) => signal.aborted);
    const stream = new Replica().follow(client, transport);
    await eventually(() => stream.items).not.toEqual([]);
    expect(anyAborted()).toBe(false);
    stream.close();
    await eventually(anyAborted).toBe(true);
  });
});
