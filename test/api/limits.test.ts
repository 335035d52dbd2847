import { getIntrospectionQuery } from 'graphql';
import { describe, expect, test } from 'vitest';
import { subscribeOn, TRANSPORTS } from '../support/client.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { createShopStack } from '../support/simulated/shop.js';
import { simulate } from '../support/simulated/start.js';

const EXCEEDED = [{ extensions: { code: 'LIMIT_EXCEEDED' } }];
const nested = (levels: number) => `${'parents { '.repeat(levels)} id ${'}'.repeat(levels)}`;

async function shop(flags = {}) {
  const engine = await simulate();
  createShopStack(engine.world);
  return startPortolan([engine], flags);
}

describe.each(['HTTP', ...TRANSPORTS] as const)('over %s', (transport) => {
  async function run({ client }, query: string) {
    if (transport !== 'HTTP') return client.subscribe(query, {}, transport).untilEnded();
    const { data, errors = [] } = await client.request(query);
    return { items: data ? [data] : [], errors };
  }

  test('depth is limited, also through fragments, and introspection passes', async () => {
    const server = await shop();
    expect((await run(server, `{ runtimes { ${nested(13)} } }`)).errors).toEqual([]);
    expect((await run(server, getIntrospectionQuery())).errors).toEqual([]);
    expect((await run(server, `{ runtimes { ${nested(14)} } }`)).errors).toMatchObject(EXCEEDED);
    const hidden = `{ runtimes { parents { ...F } } } fragment F on Resource { ${nested(13)} }`;
    expect((await run(server, hidden)).errors).toMatchObject(EXCEEDED);
  });

  test('tokens are limited', async () => {
    expect((await run(await shop(), `{ ${'revision '.repeat(10_001)} }`)).errors).toMatchObject(EXCEEDED);
  });

  test('too many objects give one error and no data', async () => {
    const query = '{ resources { nodes { parents { children { nodes { id } } } } } }';
    expect(await run(await shop({ maxObjects: 200 }), query)).toMatchObject({ items: [], errors: EXCEEDED });
  });

  test('an oversized message is refused, and the server keeps running', async () => {
    const server = await shop({ maxRequestSize: '1kb' });
    const { items, errors } = await run(server, `{ revision } #${'x'.repeat(2000)}`);
    expect(items).toEqual([]);
    expect(errors).toMatchObject(transport === 'WebSocket' ? [{ code: 1009 }] : EXCEEDED);
    expect((await run(server, '{ revision }')).items).toHaveLength(1);
  });
});

test.each(TRANSPORTS)('over %s a batch with too many objects ends its subscription', async (transport) => {
  const { client } = await shop({ maxObjects: 10 });
  const stream = client.subscribe('subscription { changes { changes { kind } } }', {}, transport);
  expect(await stream.untilEnded()).toMatchObject({ items: [], errors: EXCEEDED });
});

test('a subscription over the limit, or with a syntax error, fails without affecting the others', async () => {
  const { client } = await shop({ maxSubscriptions: 2 });
  const socket = client.openSocket();
  const subscribe = (query = 'subscription { changes { reset } }') => subscribeOn(socket, query);
  const first = subscribe();
  expect((await subscribe('subscription {').untilEnded()).errors).toMatchObject([
    { message: expect.stringContaining('Syntax Error') },
  ]);
  const second = subscribe();
  await eventually(() => second.items).toHaveLength(1);
  expect((await subscribe().untilEnded()).errors).toMatchObject(EXCEEDED);
  expect([first.ended, second.ended]).toEqual([false, false]);
});

test('long lists are refused, also where aliases multiply a short one', async () => {
  const { client } = await shop();
  const ask = (aliases: number, filter: object) => {
    const fields = Array.from(
      { length: aliases },
      (_, index) => `a${index}: resources(filter: $filter) { totalCount }`,
    );
    return client.error(`query ($filter: ResourceFilter) { ${fields.join(' ')} }`, { filter });
  };
  const items = (length: number) => Array.from({ length }, () => 'a');
  expect([await ask(400, { labels: items(100) }), await ask(1, { hosts: items(10_000) })]).toEqual([
    undefined,
    undefined,
  ]);
  for (const [aliases, filter, message] of [
    [400, { labels: items(100_000) }, 'once for each use'],
    [400, { hosts: items(1000) }, 'once for each use'],
    [1, { labels: items(101) }, 'more than 100 items'],
  ] as const)
    expect(await ask(aliases, filter)).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining(message),
    });
  const spreads = Array.from({ length: 400 }, (_, index) => `a${index}: runtimes { ...F }`).join(' ');
  const query = `query ($filter: ContainerFilter) { ${spreads} } fragment F on ContainerRuntime { containers(filter: $filter) { totalCount } }`;
  expect(await client.error(query, { filter: { hosts: items(49_000) } })).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('narrower filter'),
  });
});
