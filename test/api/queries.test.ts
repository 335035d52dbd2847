import { expect, test } from 'vitest';
import { onEachDatabase } from '../support/databases.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { createShopStack } from '../support/simulated/shop.js';
import { simulate } from '../support/simulated/start.js';

async function shop(flags = {}) {
  const engine = await simulate();
  createShopStack(engine.world);
  engine.world.create('loner');
  return { world: engine.world, ...(await startPortolan([engine], flags)) };
}

const displayNames = (resources: any[]): string[] =>
  resources.map(({ displayName }): string => displayName).toSorted();

test('the DAG can be traversed up and down', async () => {
  const { container } = await shop();
  const db = await container(
    'shop-db-1',
    `parents { type } ancestors(types: [CONTAINER_IMAGE]) { displayName }
     children(types: [CONTAINER_PORT, CONTAINER_EXEC_ENV]) { nodes { displayName } }
     links(kinds: [REFERENCES]) { nodes { to { displayName } } }
     image { descendants(types: [CONTAINER_MOUNT]) { nodes { displayName } } }
     mounts { volume { mountedBy { totalCount } } }`,
  );
  expect(db).toEqual({
    parents: [{ type: 'CONTAINER_RUNTIME' }, { type: 'CONTAINER_IMAGE' }],
    ancestors: [{ displayName: 'postgres:16' }],
    children: { nodes: [{ displayName: 'exec-env' }, { displayName: '0.0.0.0:5432->5432/tcp' }] },
    links: { nodes: [{ to: { displayName: 'shop_back' } }] },
    image: { descendants: { nodes: [{ displayName: '/var/lib/postgresql/data' }] } },
    mounts: [{ volume: { mountedBy: { totalCount: 1 } } }],
  });
});

test('a container is found by id in either case, by name, and by a prefix of its engine id', async () => {
  const { container, client, world } = await shop();
  const { id } = await container('loner');
  for (const ref of [id.toLowerCase(), ' /loner ', world.container('loner').id.slice(0, 10).toUpperCase()]) {
    expect(await container(ref, 'id')).toEqual({ id });
  }
  expect(await client.query(`{ node(id: "${id.toLowerCase()}") { id } }`)).toEqual({ node: { id } });
  expect(await container('nobody')).toBeNull();
});

test('containers are filtered', async () => {
  const { client } = await shop();
  const expected = {
    'states: [CREATED]': ['loner'],
    'health: [HEALTHY]': ['shop-db-1'],
    'hostPort: 8080': ['shop-proxy-1'],
    'labels: ["simulated", "com.docker.compose.service=api"]': ['shop-api-1'],
    'search: "W", group: "shop"': ['shop-web-1', 'shop-worker-1'],
    'hosts: ["HERE"], engineTypes: [DOCKER], search: "lone"': ['loner'],
    'hosts: ["elsewhere"]': [],
    'engineTypes: [PODMAN]': [],
    'labels: ["constructor"]': [],
  };
  for (const [filter, names] of Object.entries(expected)) {
    const { containers } = await client.query(
      `{ containers(filter: { ${filter} }) { nodes { displayName } } }`,
    );
    expect({ filter, names: displayNames(containers.nodes) }).toEqual({ filter, names });
  }
});

test("a container's labels also apply to its parts", async () => {
  const { client } = await shop();
  const filter = '{ types: [CONTAINER_MOUNT], labels: ["com.docker.compose.service=api"] }';
  const { resources } = await client.query(`{ resources(filter: ${filter}) { nodes { displayName } } }`);
  expect(displayNames(resources.nodes)).toEqual(['/app', '/uploads']);
});

test('a subgraph includes both ends of its links, and reports when it is truncated', async () => {
  const { client, container } = await shop();
  const { id } = await container('shop-cache-1');
  const { near, cut } = await client.query(`{
    near: graph(around: "${id}") { resources { displayName } links { kind } truncated }
    cut: graph(limit: 2) { resources { id } links { id } truncated }
  }`);
  expect(displayNames(near.resources)).toEqual([
    'docker on here',
    'exec-env',
    'redis:7',
    'shop-cache-1',
    'shop_back',
  ]);
  expect(near.links).toHaveLength(6);
  expect([near.truncated, cut.truncated, cut.resources.length, cut.links.length]).toEqual([
    false,
    true,
    2,
    1,
  ]);
});

test('pagination returns each item once, even if the item at the cursor is removed', async () => {
  const { client, world, container, list } = await shop();
  const all = await list('containers', 'containerName');
  const page = async (after?: string) =>
    (
      await client.query(
        'query ($after: String) { containers(first: 4, after: $after) { nodes { containerName } pageInfo { endCursor hasNextPage } } }',
        { after },
      )
    ).containers;
  const first = await page();
  world.remove(first.nodes[3].containerName);
  await eventually(() => container(first.nodes[3].containerName)).toBeNull();
  const second = await page(first.pageInfo.endCursor);
  expect([...first.nodes, ...second.nodes]).toEqual(all);
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
});

test('bad arguments are errors that name their field', async () => {
  const { client } = await shop();
  const expected = {
    'containers(first: -1) { totalCount }': ['BAD_INPUT', 'first'],
    'containers(first: 10001) { totalCount }': ['LIMIT_EXCEEDED', 'first'],
    'containers(after: "nonsense") { totalCount }': ['BAD_INPUT', 'after'],
    'containers(filter: { labels: ["=x"] }) { totalCount }': ['BAD_INPUT', 'filter.labels'],
    'node(id: "7") { id }': ['BAD_INPUT', 'id'],
    'container(ref: " ") { id }': ['BAD_INPUT', 'ref'],
    'history(since: "2026-02-01T00:00:00Z", until: "2026-01-01T00:00:00Z") { totalCount }': [
      'BAD_INPUT',
      'since',
    ],
  };
  for (const [query, [code, field]] of Object.entries(expected)) {
    expect(await client.error(`{ ${query} }`)).toMatchObject({ code, field });
  }
});

onEachDatabase((newDatabase) => {
  test('history and events outlive their container, newest first', async () => {
    const address = await newDatabase();
    const databaseUrl = address.provider === 'sqlite' ? `file:${address.file}` : address.url;
    const { client, world, container } = await shop({ databaseUrl });
    const { id } = await container('loner');
    world.rename('loner', 'hermit');
    await eventually(() => container('hermit')).not.toBeNull();
    world.remove('hermit');
    await eventually(() => container('hermit')).toBeNull();

    const { history, containerEvents, future } = await client.query(`{
      history(resourceId: "${id}", first: 2) { totalCount nodes { kind host fields { field before after } } pageInfo { endCursor } }
      containerEvents(resourceId: "${id}") { nodes { action container { id } } }
      future: history(since: "2999-01-01T00:00:00Z") { totalCount }
    }`);
    expect(history).toMatchObject({
      totalCount: 3,
      nodes: [
        { kind: 'REMOVED', host: 'here' },
        { kind: 'UPDATED', fields: [{ field: 'containerName', before: 'loner', after: 'hermit' }] },
      ],
    });
    expect(containerEvents.nodes).toEqual(
      ['REMOVED', 'RENAMED'].map((action) => ({ action, container: null })),
    );
    expect(future.totalCount).toBe(0);
    expect(
      await client.query(
        `{ history(resourceId: "${id}", after: "${history.pageInfo.endCursor}") { nodes { kind } } }`,
      ),
    ).toEqual({ history: { nodes: [{ kind: 'ADDED' }] } });
  });
});
