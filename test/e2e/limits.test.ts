// The built server with a small heap, which a request that slipped past a limit would fill or keep busy for minutes.
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { spawnServer } from '../support/cli.js';
import { Client, subscribeOn, TRANSPORTS } from '../support/client.js';
import { FULL } from '../support/prerequisites.js';
import { eventually } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { IMAGE } from '../support/simulated/world.js';
import { simulate } from '../support/simulated/start.js';

const CONTAINERS = 300;
const MEGABYTE = 2 ** 20;

const times = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index)).join(' ');
const aliased = (count: number, field: string) => times(count, (index) => `a${index}: ${field}`);
const nested = (levels: number, opening: string, leaf: string) =>
  `${opening.repeat(levels)} ${leaf} ${'}'.repeat(levels)}`;
const onAll = (fields: string) => `{ resources(first: 10000) { nodes { ${fields} } } }`;
const exceeded = (words: string) => ({
  message: expect.stringContaining(words),
  extensions: { code: 'LIMIT_EXCEEDED' },
});

async function cappedServer(...flags: string[]) {
  const engine = await simulate();
  for (let index = 0; index < CONTAINERS; index++) engine.world.run(`c${index}`, { Image: IMAGE });
  const env = { NODE_OPTIONS: '--max-old-space-size=256' };
  const server = await spawnServer(['--runtime', `docker=${engine.endpoint}`, ...flags], undefined, { env });
  const other = new Client(server.url, server.client.token);
  const { stream } = await server.events();
  return {
    ...server,
    engine,
    /** Another client's query is answered, and its existing subscription still delivers. */
    async expectToServeOthers() {
      const [seen, name] = [stream.items.length, `new${stream.items.length}`];
      const { containers } = await other.query('{ containers { totalCount } }');
      expect(containers.totalCount).toBeGreaterThanOrEqual(CONTAINERS);
      engine.world.create(name);
      await eventually(() => stream.items.slice(seen)).toContainEqual(
        expect.objectContaining({ containerName: name }),
      );
      expect(server.output.stderr).not.toContain('"level":"error"');
    },
  };
}

const FILTERED = 'query ($filter: ResourceFilter) { resources(filter: $filter) { totalCount } }';

/** The case's name, the query, the expected error text, and the variables. */
const OVER_LIMIT: [string, string, string, object?][] = [
  ['a page', '{ resources(first: 10001) { totalCount } }', 'at most 10000'],
  ['tokens', `{ ${'role '.repeat(150_000)} }`, '10000 tokens'],
  ['depth', `{ runtimes { ${nested(14, 'parents {', 'id')} } }`, '15 levels'],
  ['depth beyond the stack', `{ runtimes { ${nested(3000, 'parents {', 'id')} } }`, 'brackets'],
  ['nested lists', `{ resource(ref: ${'['.repeat(9000)}) { id } }`, 'brackets'],
  [
    'objects',
    onAll(nested(2, 'parents { children(first: 10000) { nodes {', 'id') + '}}}}'),
    '100000 objects',
  ],
  ['aliases of a leaf', onAll(aliased(3000, 'properties')), 'count as 600'],
  ['aliases of an empty list', onAll(aliased(900, 'ancestors(types: TOOL) { id }')), 'count as 180'],
  ['a long alias', onAll(`${'a'.repeat(900_000)}: id`), '128 characters'],
  [
    'fragments that fan out',
    `{ runtimes { ...F0 } } fragment F6 on Resource { id }
    ${times(6, (level) => `fragment F${level} on Resource { ${aliased(50, `children { nodes { ...F${level + 1} } }`)} }`)}`,
    '100000 objects',
  ],
  [
    'aliases inside introspection',
    `{ __schema { ${aliased(300, 'types { ...T }')} } } fragment T on __Type { ${aliased(300, 'fields { name }')} }`,
    'no alias',
  ],
  ['many introspections', `{ ${aliased(500, '__schema { types { fields { description } } }')} }`, '5 times'],
  ['a long string', `{ resource(ref: "${'x'.repeat(900_000)}") { id } }`, '16384 characters'],
  [
    'a long string in a variable',
    `query ($ref: String!) { ${aliased(800, 'container(ref: $ref) { id }')} }`,
    '16384 characters',
    { ref: 'x'.repeat(900_000) },
  ],
  [
    'unknown fields in a variable',
    FILTERED,
    '100 fields',
    { filter: Object.fromEntries(Array.from({ length: 80_000 }, (_, index) => [`k${index}`, 1])) },
  ],
];

test.for(['HTTP', ...TRANSPORTS] as const)(
  'over %s, a query that exceeds a limit is refused',
  async (transport) => {
    const { client, expectToServeOthers } = await cappedServer();
    for (const [what, query, words, variables] of OVER_LIMIT) {
      const [{ errors }] = await Promise.all([
        transport === 'HTTP'
          ? client.request(query, variables)
          : client.subscribe(query, variables, transport).untilEnded(),
        expectToServeOthers(),
      ]);
      expect({ what, errors }).toMatchObject({ what, errors: [exceeded(words)] });
    }
    await expectToServeOthers();
  },
);

test('requests that are too large in bytes or in count are refused', async () => {
  const { client, url, engine, expectToServeOthers } = await cappedServer('--max-backlog', '100');
  const large = `{ role } #${'x'.repeat(MEGABYTE)}`;
  expect((await client.request(large)).errors).toMatchObject([exceeded(`${MEGABYTE} bytes`)]);
  expect((await client.subscribe(large).untilEnded()).errors).toMatchObject([{ code: 1009 }]);

  // This body has no length and never ends.
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${client.token}` };
  const upload = request(`${url}/graphql`, { method: 'POST', headers }).on('error', () => {});
  upload.write(' '.repeat(MEGABYTE));
  await expectToServeOthers();
  upload.write(' ');
  const [response] = await once(upload, 'response');
  expect([response.statusCode, await json(response)]).toMatchObject([413, { errors: [exceeded('bytes')] }]);
  upload.destroy();

  const body = JSON.stringify(Array.from({ length: 10_000 }, () => ({ query: onAll('id') })));
  const batch = await fetch(`${url}/graphql`, { method: 'POST', headers, body });
  expect([batch.status, await batch.text()]).toEqual([
    400,
    expect.stringContaining('Batching is not supported'),
  ]);

  const socket = client.openSocket();
  const streams = Array.from({ length: 1000 }, () =>
    subscribeOn(socket, 'subscription { containerEvents { action } }'),
  );
  for (const stream of streams.slice(100))
    expect((await stream.untilEnded()).errors).toMatchObject([exceeded('100 subscriptions')]);
  await expectToServeOthers();
  await eventually(() => streams.filter(({ items }) => items.length > 0)).toHaveLength(100);
  await socket.dispose();

  const behind = new Replica();
  behind.revision = (await client.query('{ revision }')).revision;
  for (let index = 0; index < 101; index++) engine.world.createVolume();
  await eventually(() => client.query('{ volumes { totalCount } }')).toEqual({
    volumes: { totalCount: 101 },
  });
  behind.follow(client);
  await eventually(() => behind.resets).toBe(1);
  await expectToServeOthers();
});

test('requests that are expensive to parse or to run terminate, and fill no cache', FULL, async () => {
  const { client, expectToServeOthers } = await cappedServer('--max-busy-time', '200ms');
  // Each alias looks through the ancestors of every resource.
  const filter = { project: 'none' };
  const costly = `query ($filter: ResourceFilter) { ${aliased(800, 'resources(filter: $filter) { totalCount }')} }`;
  expect((await client.request(costly, { filter })).errors).toMatchObject([
    exceeded('busy for more than 200 ms'),
  ]);

  expect(await client.error(`{ ${'runtimes { id } '.repeat(2400)} }`)).toMatchObject({
    message: 'Validation aborted.',
  });
  const doubling = times(60, (level) => `fragment F${level} on Query { ...F${level + 1} ...F${level + 1} }`);
  expect(await client.query(`{ ...F0 } ${doubling} fragment F60 on Query { role }`)).toEqual({
    role: 'ADMIN',
  });

  const locationsOf = async (query: string) => (await client.request(query)).errors[0].locations;
  expect(await locationsOf('\n{ nothing }')).toEqual([{ line: 2, column: 3 }]);
  expect(
    await locationsOf(`${'\n'.repeat(450_000)}{ ${times(200, (index) => `x${index}`)} }`),
  ).toBeUndefined();

  for (let index = 0; index < 300; index++)
    await client.query(`{ role } # ${index} ${'x'.repeat(1_000_000)}`);
  await expectToServeOthers();
});
