import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/client/index.js';
import { Client, TRANSPORTS } from '../support/client.js';
import { controlLookups, FOLLOW_LOGS, LOGS, numbered, textsOf } from '../support/control.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { untilSubscribed } from '../support/raw-subscriber.js';
import { labelsOf } from '../support/simulated/shop.js';
import { simulate } from '../support/simulated/start.js';

const SHOP = { group: 'shop' };
const WEB = { names: ['web'] };
const HOUR_AGO_US = (Date.now() - 3_600_000) * 1000;

async function start(flags = {}) {
  const engine = await simulate();
  for (const name of ['web', 'db']) engine.world.run(name, { Labels: labelsOf(name) });
  engine.world.run('other');
  const server = await startPortolan([engine], flags);
  const printAt = (name: string, second: number, text = `${name} ${second}\n`) =>
    engine.world.print(name, text, { timeUs: HOUR_AGO_US + second * 1e6 });
  return { ...server, ...controlLookups(server), engine, world: engine.world, printAt };
}

test('the last lines of a project are merged by time, and can be narrowed by time and text', async () => {
  const { logs, follow, printAt, world, client } = await start();
  for (let second = 1; second <= 600; second++) printAt(second % 3 ? 'web' : 'db', second);
  printAt('other', 601);
  world.print('db', 'Failed!\n', { stream: 2 });
  const timeAt = (second: number) => new Date(HOUR_AGO_US / 1000 + second * 1000).toISOString();

  expect((await logs({ group: ' SHOP' }, { last: 3 })).lines).toMatchObject([
    { containerName: 'web', text: 'web 599', stream: 'STDOUT', at: timeAt(599) },
    { text: 'db 600' },
    { text: 'Failed!', stream: 'STDERR' },
  ]);
  expect(textsOf(await logs(SHOP, { since: timeAt(2), until: timeAt(4) }))).toEqual([
    'web 2',
    'db 3',
    'web 4',
  ]);
  expect(textsOf(await logs(SHOP, { contains: 'WEB 1', last: 2 }))).toEqual(['web 197', 'web 199']);
  const all = follow(SHOP, { last: null, follow: false, until: timeAt(600) });
  await all.untilEnded();
  expect(all.texts().map((text) => text.split(' ')[1])).toEqual(numbered(600));

  const errorFor = (filter: object, last = 1) =>
    client.error(LOGS, { filter: { containers: SHOP, ...filter }, last });
  expect(await errorFor({ since: timeAt(2), until: timeAt(1) })).toMatchObject({ code: 'BAD_INPUT' });
  expect(await errorFor({}, 10_001)).toMatchObject({ code: 'LIMIT_EXCEEDED', field: 'last' });
});

test.each(TRANSPORTS)(
  'over %s, a project is followed across a restart, a new container and a break of the engine',
  async (transport) => {
    const { follow, world, engine } = await start();
    world.print('web', 'old\n');
    const stream = follow(SHOP, {}, transport);
    await eventually(() => engine.processes.followers.size).toBe(2);
    const expected = ['old'];
    const expectNext = (...texts: string[]) =>
      eventually(stream.texts).toEqual((expected.push(...texts), expected));

    world.print('web', 'no line end');
    world.stop('web');
    await expectNext('no line end');
    world.start('web');
    world.print('web', 'again\n');
    await expectNext('again');
    world.print('db', 'goodbye\n');
    world.remove('db');
    world.run('db', { Labels: labelsOf('db') });
    world.print('db', 'hello\n', { timeUs: Date.now() * 1000 + 1 });
    await expectNext('goodbye', 'hello');

    await engine.stop();
    await eventually(() => stream.items.at(-1).problems).toMatchObject([{ code: 'ENGINE_UNREACHABLE' }, {}]);
    world.print('web', 'meanwhile\n');
    await engine.start();
    await expectNext('meanwhile');
    await eventually(() => stream.items.at(-1).problems).toEqual([]);

    stream.close();
    await eventually(() => engine.processes.followers.size).toBe(0);
  },
);

test('a cursor resumes on a new server, with the lines of containers that have stopped or come meanwhile', async () => {
  const { follow, world, engine, stop, dataDir } = await start();
  const [filter, timeUs] = [{ ...SHOP, states: ['RUNNING'] }, Date.now() * 1000];
  world.print('web', 'same\nsame\nsecret-line\n', { timeUs });
  const first = follow(filter);
  await eventually(first.texts).toHaveLength(3);
  await stop();
  world.print('web', 'same\n', { timeUs });
  world.print('db', 'crashed\n', { timeUs: timeUs + 1 });
  world.stop('db', 1);
  world.run('cache', { Labels: labelsOf('cache') });
  world.print('cache', 'new\n', { timeUs: timeUs + 2 });

  const second = controlLookups(await startPortolan([engine], { dataDir })).follow(filter, {
    after: first.cursor(),
  });
  await eventually(second.texts).toEqual(['same', 'crashed', 'new']);
  world.print('web', 'live\n');
  await eventually(second.texts).toEqual(['same', 'crashed', 'new', 'live']);
  const stored = readdirSync(dataDir).filter((name) => name.startsWith('portolan.db'));
  expect(stored.map((name) => readFileSync(join(dataDir, name), 'latin1')).join()).not.toContain(
    'secret-line',
  );
});

test('subscribers that join a busy log share one stream, and each gets every line from its start', async () => {
  const { follow, world, engine } = await start();
  expect(engine.count(/\/logs$/)).toBe(0);
  let count = 0;
  const printing = setInterval(() => world.print('web', `${++count}\n${++count}\n`), 2);
  onTestFinished(() => clearInterval(printing));
  const streams: ReturnType<typeof follow>[] = [];
  for (const last of [null, 5, 1, null, 100]) {
    streams.push(follow(WEB, { last }));
    await eventually(() => streams.at(-1)!.texts().length).toBeGreaterThan(10);
  }
  clearInterval(printing);

  for (const { texts } of streams)
    await eventually(texts).toEqual(numbered(count).slice(Number(texts()[0]) - 1));
  expect([streams[3].texts().length, engine.processes.followers.size]).toEqual([count, 1]);
});

test('a subscriber joins beside one that began after the last line, without reading the log again and again', async () => {
  const { follow, printAt, world, engine } = await start();
  printAt('web', 1);
  const recent = follow(WEB, { since: new Date().toISOString() });
  await eventually(() => engine.processes.followers.size).toBe(1);
  const all = follow(WEB);
  await eventually(() => engine.processes.followers.size).toBe(2);
  world.rename('web', 'renamed');
  await eventually(
    async () => (world.print('renamed', 'new\n'), all.items.at(-1).lines.at(-1)?.containerName),
    { interval: 200 },
  ).toBe('renamed');
  await eventually(recent.texts).toEqual(all.texts().slice(1));
  expect(engine.count(/\/logs$/)).toBeLessThan(12);
});

test('the last lines are whole, however long', async () => {
  const { logs, world } = await start();
  for (const letter of 'abc')
    for (let piece = 0; piece <= 40; piece++) world.print('web', piece < 40 ? letter.repeat(16_384) : '\n');
  const { lines, skipped } = await logs(WEB, { last: 2 });
  const text = lines.map((line) => line.text + (line.partial ? '' : '\n')).join('');
  expect([text.split('\n').map((line) => `${line[0]} ${line.length}`), skipped]).toEqual([
    ['b 655360', 'c 655360', 'undefined 0'],
    0,
  ]);
});

test('`portolan/client` holds little for a reader that waits, and then resumes with nothing missed', async () => {
  const { url, tokens, world, engine } = await start();
  world.print(
    'web',
    numbered(4000)
      .map((number) => `${number} ${'x'.repeat(10_000)}\n`)
      .join(''),
  );
  const variables = { filter: { containers: WEB }, last: null };
  const batches = createClient({ url, token: tokens!.admin }).subscribe<any, object>(FOLLOW_LOGS, variables, {
    resume: ({ logs }) => ({ ...variables, after: logs.cursor }),
  });
  const numbers: string[] = [];
  for await (const { logs } of batches) {
    // The subscription has ended on the server while this reader waits.
    if (numbers.length === 0)
      await eventually(
        async () =>
          /^portolan_subscri\w+ (\d+)/m.exec(
            await (
              await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${tokens!.read}` } })
            ).text(),
          )![1],
      ).toBe('0');
    if (numbers.push(...textsOf(logs).map((text) => text.split(' ')[0])) >= 4000) break;
  }
  expect(numbers).toEqual(numbered(4000));
  await eventually(() => engine.processes.followers.size).toBe(0);
});

test('a subscriber that stops reading is told how many lines it lost, and costs another none', async () => {
  const { follow, world, url, engine } = await start({ noAuth: 'true' });
  const slow = { lines: 0, skipped: 0 };
  const socket = await untilSubscribed(
    url,
    { query: FOLLOW_LOGS, variables: { filter: { containers: WEB } } },
    (message) => {
      const { lines = [], skipped = 0 } = JSON.parse(String(message)).payload?.data.logs ?? {};
      Object.assign(slow, { lines: slow.lines + lines.length, skipped: slow.skipped + skipped });
    },
  );
  onTestFinished(() => socket.terminate());
  const fast = follow(WEB);
  await eventually(() => [fast.items.length, engine.processes.followers.size]).toEqual([1, 1]);
  socket.pause();

  world.print('web', `${'x'.repeat(10_000)}\n`.repeat(3000));
  await eventually(() => fast.items.reduce((sum, { lines }) => sum + lines.length, 0)).toBe(3000);
  socket.resume();
  await eventually(() => slow.lines + slow.skipped).toBe(3000);
  expect(slow.skipped).toBeGreaterThan(0);
});

test('a log that cannot be read is named beside the others, and is an error alone', async () => {
  const { logs, follow, world, client, container } = await start();
  world.run('quiet', { Labels: labelsOf('quiet'), HostConfig: { LogConfig: { Type: 'syslog' } } });
  world.print('web', 'hello\n');
  await eventually(() => container('quiet')).not.toBeNull();

  expect(await logs(SHOP)).toMatchObject({
    lines: [{ text: 'hello' }],
    problems: [{ containerName: 'quiet', code: 'UNSUPPORTED' }],
  });
  const error = { message: expect.stringMatching(/^quiet: .*syslog/) };
  expect(await client.error(LOGS, { filter: { containers: { names: ['quiet'] } } })).toMatchObject({
    ...error,
    code: 'UNSUPPORTED',
  });
  for (const transport of TRANSPORTS)
    for (const last of [1, null])
      expect((await follow({ names: ['quiet'] }, { last }, transport).untilEnded()).errors).toMatchObject([
        { ...error, extensions: { code: 'UNSUPPORTED' } },
      ]);
});

test.each([false, true])(
  'logs and health probes need the admin role, unless they are shared: %s',
  async (shareLogs) => {
    const { url, tokens, world } = await start({ shareLogs: String(shareLogs) });
    world.setHealth('web', 'unhealthy', 'HTTP 503');
    const reader = new Client(url, tokens!.read);
    const code = shareLogs ? undefined : 'FORBIDDEN';

    expect(await reader.query('{ mayReadLogs }')).toEqual({ mayReadLogs: shareLogs });
    expect((await reader.error(LOGS, { filter: { containers: WEB } }))?.code).toBe(code);
    const stream = await controlLookups({ client: reader }).follow(WEB, { follow: false }).untilEnded();
    expect(stream.errors[0]?.extensions.code).toBe(code);
    const { data, errors } = await reader.request(
      '{ container(ref: "web") { healthProbes { exitCode output } } }',
    );
    expect(errors?.[0].extensions.code ?? data.container.healthProbes).toEqual(
      code ?? [{ exitCode: 1, output: 'HTTP 503' }],
    );
  },
);
