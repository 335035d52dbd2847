// `@asOf`, `changesBetween`, and the commands that use them.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { pruneLog } from '../../src/changelog/log-retention.js';
import { formatTime } from '../../src/cli/times.js';
import { cliRunner, spawnServer } from '../support/cli.js';
import { subscribeOn } from '../support/client.js';
import { newCluster } from '../support/cluster.js';
import { NO_POSTGRES_REASON, onEachDatabase } from '../support/databases.js';
import { example } from '../support/manual.js';
import { eventually, startPortolan, type TestServer } from '../support/portolan.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { simulate } from '../support/simulated/start.js';
import type { World } from '../support/simulated/world.js';

const EVERYTHING = `{
  revision
  graph { revision links { id kind fromId toId coherence } resources { id displayName name presence properties updatedAt parents { id } } }
  containers(filter: { states: [RUNNING] }) {
    totalCount
    nodes { containerName image { id } mounts { target volume { volumeName } } ports { hostPort } execEnv { id } networkAttachments { network { id } } }
  }
  links(filter: { types: [CONTAINER_INSTANCE, CONTAINER_NETWORK] }, first: 3) { totalCount nodes { from { displayName } } }
  resources(filter: { project: "shop" }) { nodes { id descendants { totalCount } } }
  container(ref: "c0") { id state }
}`;
const PAST_LOG =
  '{ history(first: 1) { totalCount nodes { revision } } containerEvents(first: 1) { totalCount } }';

const asOf = ({ client }: TestServer, moment: string, fields: string) =>
  client.query(`query @asOf(${moment}) ${fields}`);
const at = (time: string) => `time: "${time}"`;

/** A time that no change shares its millisecond with. */
async function markTime() {
  await sleep(2);
  const time = new Date().toISOString();
  await sleep(2);
  return time;
}

async function untilSynced(server: TestServer, world: World) {
  const expected = [...world.containers.values()].map(({ name, state }) => `${name} ${!!state.Pid}`);
  await eventually(
    async () =>
      (await server.list('containers', 'containerName pid'))
        .map((c) => `${c.containerName} ${!!c.pid}`)
        .toSorted(),
    { interval: 2 },
  ).toEqual(expected.toSorted());
}

const port = (HostPort: string) => ({ '80/tcp': [{ HostIp: '127.0.0.1', HostPort }] });

/** `web` is replaced by one with another port, `db` crashes, and `job` comes and goes. */
async function startIncident(flags = {}) {
  const engine = await simulate();
  const { world } = engine;
  world.run('web', { HostConfig: { PortBindings: port('8080'), Binds: ['data:/data'] } });
  world.run('db');
  world.run('idle');
  const server = await startPortolan([engine], flags);
  const [oldWeb, before] = [await server.container('web'), await markTime()];
  world.run('job');
  world.remove('web');
  await untilSynced(server, world);
  const during = await markTime();
  world.remove('job');
  world.run('web', { HostConfig: { PortBindings: port('9090') } });
  world.stop('db', 1);
  await untilSynced(server, world);
  return { engine, world, server, oldWeb, before, during, after: await markTime() };
}

onEachDatabase((newDatabase) => {
  test('after random changes, the answer as of each revision is what was answered then', async () => {
    const address = await newDatabase();
    const flags = address.provider === 'postgresql' ? { databaseUrl: address.url } : {};
    const engine = await simulate();
    const { world } = engine;
    const server = await startPortolan([engine], flags);
    const actions = fc.constantFrom('remove', 'toggle', 'rename', 'register', 'network');
    const steps = fc.sample(fc.tuple(fc.nat(3), actions), { seed: 19, numRuns: 40 });
    const untilListed = (ref: string) =>
      vi.waitUntil(() => server.container(ref), { timeout: 30_000, interval: 2 });
    const answers = new Map<string, object>();
    for (const [index, [slot, action]] of steps.entries()) {
      const { revision } = await server.client.query('{ revision }');
      const found = [...world.containers.values()].find(({ name }) => name.startsWith(`c${slot}`));
      if (!found)
        world.run(`c${slot}`, { HostConfig: { Binds: [`v${index % 3}:/data`], PortBindings: port('') } });
      else if (action === 'remove') world.remove(found.id);
      else if (action === 'toggle') world[found.state.Pid ? 'stop' : 'start'](found.id);
      else if (action === 'rename') world.rename(found.id, `c${slot}-${index}`);
      else if (action === 'network') world.connect(world.createNetwork({ Name: `n${index}` }).Id, found.id);
      else
        await server.update((await untilListed(found.id)).id, { name: `n${index}`, linkProjects: ['shop'] });
      await eventually(async () => (await server.client.query('{ revision }')).revision, {
        interval: 2,
      }).not.toBe(revision);
      const answer = await server.client.query(EVERYTHING);
      answers.set(answer.revision, answer);
    }
    expect(answers.size).toBe(steps.length);

    await server.stop();
    const restarted = await startPortolan([engine], { ...flags, dataDir: server.dataDir });
    // In a mixed order, some are built from the present and some from another past graph.
    const [shuffled] = fc.sample(fc.shuffledSubarray([...answers], { minLength: answers.size }), {
      seed: 19,
      numRuns: 1,
    });
    for (const [revision, answer] of shuffled)
      expect(await asOf(restarted, `revision: "${revision}"`, EVERYTHING)).toEqual(answer);
  });

  test('the history starts where it was pruned, and what lies outside it is REVISION_EXPIRED', async () => {
    const address = await newDatabase();
    const { server, before, during } = await startIncident(
      address.provider === 'postgresql' ? { databaseUrl: address.url } : {},
    );
    const errorOf = (moment: string) => server.client.error(`query @asOf(${moment}) { revision }`);
    const readStart = async () => (await server.client.query('{ historyStart }')).historyStart;
    const [old, kept] = [
      await asOf(server, at(before), EVERYTHING),
      await asOf(server, at(during), EVERYTHING),
    ];
    expect(await errorOf(at(await readStart()))).toBeUndefined();

    await pruneLog(server.changelog, new Date(during), Infinity);
    const historyStart = await readStart();
    expect([historyStart > before, historyStart < during]).toEqual([true, true]);
    expect(await asOf(server, at(historyStart), EVERYTHING)).toEqual(kept);
    expect(await asOf(server, `revision: "${kept.revision}"`, EVERYTHING)).toEqual(kept);
    const foreign = kept.revision.replace(/^\w+/, '0'.repeat(26));
    for (const moment of [
      at(before),
      at('2999-01-01T00:00:00Z'),
      `revision: "${old.revision}"`,
      `revision: "${foreign}"`,
    ])
      expect(await errorOf(moment)).toMatchObject({ code: 'REVISION_EXPIRED', historyStart });
  });
});

describe('@asOf', () => {
  test('answers from that time, also the log and over WebSocket', async () => {
    const { server, world, oldWeb, before, during } = await startIncident();
    const { containers, moment } = await server.client.query(example('docs/insight.md', 'query Before'), {
      time: before,
    });
    expect(moment).toEqual({ gaps: [] });
    expect(containers.nodes).toContainEqual({
      containerName: 'web',
      state: 'RUNNING',
      ports: [{ hostPort: 8080 }],
    });
    expect(
      await asOf(
        server,
        at(before),
        `{ node(id: "${oldWeb.id}") { id } pathViews(container: "web", path: "/data") { path } }`,
      ),
    ).toEqual({ node: { id: oldWeb.id }, pathViews: [{ path: '/data' }] });
    const { containerEvents } = await asOf(
      server,
      at(during),
      '{ containerEvents(search: "job") { nodes { action container { state } } } }',
    );
    expect(containerEvents.nodes).toEqual(
      ['STARTED', 'CREATED'].map((action) => ({ action, container: { state: 'RUNNING' } })),
    );

    const [log, time] = [await server.client.query(PAST_LOG), await markTime()];
    world.run('later');
    await untilSynced(server, world);
    expect(await asOf(server, at(time), PAST_LOG)).toEqual(log);

    const socket = server.client.openSocket();
    const ask = (moment: string) =>
      subscribeOn(socket, `query @asOf(${moment}) { container(ref: "web") { id } }`).untilEnded();
    expect((await ask(at('2001-01-01T00:00:00Z'))).errors).toMatchObject([
      { extensions: { code: 'REVISION_EXPIRED' } },
    ]);
    expect((await ask(at(before))).items).toEqual([{ id: oldWeb.id }]);
  });

  test('refuses bad moments, and all that knows only the present', async () => {
    const { server, before } = await startIncident();
    const refused = {
      snapshots: 'snapshots { totalCount }',
      sandboxes: 'sandboxes { totalCount }',
      servers: 'servers { name }',
      holder: 'runtimes { holder { name } }',
      databaseProblem: 'databaseProblem',
      label: 'node(id: "x") { ... on Snapshot { label } }',
      successor: 'successor(id: "x") { id }',
      usage: 'usage { at }',
      whereCanRun: 'whereCanRun(requirements: [{ command: "sh" }]) { host }',
      hostExecutables: 'hostExecutables { totalCount }',
      pathViews: 'pathViews(path: "/srv") { path }',
      which:
        'container(ref: "web") { ...Tools } } fragment Tools on ContainerInstance { execEnv { which(command: "sh") { id } }',
      labels: 'container(ref: "web") { labels(reveal: true) { key } }',
    };
    for (const [field, text] of Object.entries(refused))
      expect(await server.client.error(`query @asOf(${at(before)}) { ${text} }`)).toMatchObject({
        code: 'BAD_INPUT',
        field,
      });
    for (const moment of ['', `(${at(before)}, revision: "x")`, '(revision: "x")', '(time: "soon")'])
      expect(await server.client.error(`query @asOf${moment} { revision }`)).toMatchObject({
        code: 'BAD_INPUT',
      });
    expect(
      await server.client.error('query ($t: DateTime) @asOf(time: $t) { revision }', { t: 'soon' }),
    ).toMatchObject({ code: 'BAD_INPUT', field: 't' });
  });
});

describe('a time at which no server was watching', () => {
  const WATCH =
    '{ moment { gaps { since until } } runtimes { connection } container(ref: "web") { presence state } }';
  const watched = {
    moment: { gaps: [] },
    runtimes: [{ connection: 'LIVE' }],
    container: { presence: 'PRESENT', state: 'RUNNING' },
  };
  async function expectGap(server: TestServer, time: string) {
    const { data, extensions } = await server.client.request(`query @asOf(${at(time)}) ${WATCH}`);
    expect(data).toMatchObject({
      runtimes: [{ connection: 'UNREACHABLE' }],
      container: { presence: 'STALE' },
    });
    expect(extensions.asOf.gaps).toMatchObject(data.moment.gaps);
    const [{ since, until }] = data.moment.gaps;
    expect(since < time && (until === null || time < until)).toBe(true);
    return { since, until };
  }
  async function runWeb() {
    const engine = await simulate();
    engine.world.run('web');
    return engine;
  }

  test('is marked after a stop', async () => {
    const engine = await runWeb();
    const first = await startPortolan([engine]);
    const up = await markTime();
    await first.stop();
    const down = await markTime();
    const second = await startPortolan([engine], { dataDir: first.dataDir });
    expect(await asOf(second, at(up), WATCH)).toEqual(watched);
    expect((await expectGap(second, down)).until).not.toBeNull();
    expect(await asOf(second, at(await markTime()), WATCH)).toEqual(watched);
    const gapsOf = async (range: string) =>
      (await second.client.query(`{ watchGaps${range} { since until } }`)).watchGaps;
    const [gap, after] = [await expectGap(second, down), await markTime()];
    for (const range of [
      '',
      `(since: "${down}")`,
      `(until: "${down}")`,
      `(since: "${up}", until: "${after}")`,
    ])
      expect(await gapsOf(range)).toEqual([gap]);
    expect([await gapsOf(`(until: "${up}")`), await gapsOf(`(since: "${after}")`)]).toEqual([[], []]);
    expect((await cliRunner(second).run('events', '--since', '1d')).stderr).toMatch(
      /^portolan: The history begins at .*\n.* was not watched from .* may be missing\.\n$/,
    );
    const { stdout, stderr } = await cliRunner(second).run('ps', '--at', down);
    expect([stdout, stderr]).toEqual([
      expect.stringContaining('Unreachable, was: Up'),
      expect.stringContaining('was not watched from'),
    ]);
  });

  test('begins when a runtime that never answered was added', async () => {
    const [server, gone] = [await startPortolan([await runWeb()]), await simulate()];
    await gone.stop();
    const before = await markTime();
    await server.add({ containerRuntime: { engineType: 'DOCKER', endpoint: gone.endpoint } });
    const { watchGaps } = await server.client.query('{ watchGaps { since until } }');
    expect(watchGaps).toEqual([{ since: expect.toSatisfy((since) => since > before), until: null }]);
  });

  test('is marked after the clock has jumped, as it does in sleep', async () => {
    const server = await startPortolan([await runWeb()]);
    const realNow = Date.now;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + 60_000);
    onTestFinished(() => clock.mockRestore());
    await expectGap(server, new Date(realNow() + 30_000).toISOString());
  });

  test('is marked after a kill, and while the process was stopped', FULL, async () => {
    const flags = ['--runtime', `docker=${(await runWeb()).endpoint}`];
    const first = await spawnServer(flags);
    await first.kill('SIGKILL');
    const killed = await markTime();
    const second = await spawnServer(flags, first.dataDir);
    await expectGap(second, killed);

    second.child.kill('SIGSTOP');
    await sleep(2000);
    const asleep = await markTime();
    await sleep(2000);
    second.child.kill('SIGCONT');
    await eventually(async () => (await expectGap(second, asleep)).until).not.toBeNull();
    expect(await asOf(second, at(await markTime()), WATCH)).toEqual(watched);
  });

  describe('on PostgreSQL', () => {
    skipIf(NO_POSTGRES_REASON);

    test('is told from a watched one by a server that does not hold the runtime', async () => {
      const cluster = await newCluster();
      const holder = await cluster.join('a', [await runWeb()]);
      const other = await cluster.join('b');
      const up = await markTime();
      expect(await asOf(other, at(up), WATCH)).toEqual(watched);
      await holder.stop();
      await expectGap(other, await markTime());
      expect(await asOf(other, at(up), WATCH)).toEqual(watched);
    });
  });
});

describe('changesBetween', () => {
  test('gives the net difference, with each resource as it was at the end', async () => {
    const { server, before, during } = await startIncident();
    const between = (range: string, more = '') =>
      `changesBetween(${range}, filter: { types: [CONTAINER_INSTANCE] }) { nodes { kind displayName gone ${more} } }`;
    const { now, then, containers } = await server.client.query(`{
      now: ${between(`since: "${before}"`, 'fields { field after }')}
      then: ${between(`since: "${before}", until: "${during}"`, 'resource { children { totalCount } }')}
      containers(filter: { names: ["job"] }) { totalCount }
    }`);
    const lines = ({ nodes }) => nodes.map(({ kind, displayName }) => `${kind} ${displayName}`).toSorted();
    expect(lines(now)).toEqual(['ADDED web', 'REMOVED web', 'UPDATED db']);
    expect(now.nodes.find(({ kind }) => kind === 'UPDATED').fields).toContainEqual({
      field: 'exitCode',
      after: 1,
    });
    expect(then.nodes).toEqual([
      { kind: 'REMOVED', displayName: 'web', gone: true, resource: null },
      { kind: 'ADDED', displayName: 'job', gone: false, resource: { children: { totalCount: 1 } } },
    ]);
    expect(containers.totalCount).toBe(0);
    expect(
      lines((await asOf(server, at(during), `{ then: ${between(`since: "${before}"`)} }`)).then),
    ).toEqual(lines(then));

    const errorOf = (...args: [string, string?]) => server.client.error(`{ ${between(...args)} }`);
    expect(await errorOf(`since: "${during}", until: "${before}"`)).toMatchObject({
      code: 'BAD_INPUT',
      field: 'since',
    });
    expect(await errorOf('since: "2001-01-01T00:00:00Z"')).toMatchObject({ code: 'REVISION_EXPIRED' });
    expect(
      await errorOf(
        `since: "${before}", until: "${during}"`,
        'resource { ... on ContainerInstance { healthProbes { at } } }',
      ),
    ).toMatchObject({ code: 'BAD_INPUT', field: 'healthProbes' });
  });

  test('leaves out a change that was undone, and pages through the rest', async () => {
    const { server, world, before, after } = await startIncident();
    for (const [from, to] of [
      ['idle', 'busy'],
      ['busy', 'idle'],
    ]) {
      world.rename(from, to);
      await untilSynced(server, world);
    }
    const read = async (args: string) =>
      (
        await server.client.query(
          `{ changesBetween(${args}) { nodes { resourceId } pageInfo { endCursor } } }`,
        )
      ).changesBetween;
    expect((await read(`since: "${after}"`)).nodes).toEqual([]);
    const first = await read(`since: "${before}", first: 2`);
    const rest = await read(`since: "${before}", after: "${first.pageInfo.endCursor}"`);
    expect([...first.nodes, ...rest.nodes]).toEqual((await read(`since: "${before}"`)).nodes);
  });
});

test('the commands take times as people type them', { tags: ['standard'] }, async () => {
  const { server, before, during } = await startIncident();
  const { run } = cliRunner(server);
  const fromManual = (line: string) => run(...line.split(' ').slice(1));
  const [ps, net, history, events, tree, expired, bad] = await Promise.all([
    fromManual(example('docs/insight.md', 'ps --at', { "'1h ago'": before })),
    fromManual(example('docs/insight.md', '--net', { '1h': before })),
    fromManual(example('docs/insight.md', 'history web')),
    fromManual(example('docs/insight.md', 'portolan events')),
    run('resource', 'tree', 'job', '--at', during),
    run('ps', '--at', '2 days ago'),
    run('events', '--since', 'yesterweek'),
  ]);
  expect([ps.stdout, ps.stderr]).toEqual([expect.stringMatching(/web .*Up .*8080/), '']);
  expect(net.stdout).toMatch(/updated +container-instance +db +state: running → stopped/);
  expect(net.stdout).not.toContain('job');
  expect(history.stdout.match(/added|removed/g)).toEqual(['added', 'removed', 'added']);
  expect(events.stdout).toMatch(/db +exited +exit code 1\n/);
  expect(tree.stdout).toMatch(/^job +container-instance +running/);
  expect([expired.code, bad.code]).toEqual([5, 2]);
  const { historyStart } = await server.client.query('{ historyStart }');
  expect(expired.stderr).toContain(`which runs from ${formatTime(historyStart)} until now`);
});
