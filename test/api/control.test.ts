import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { Client } from '../support/client.js';
import { newCluster } from '../support/cluster.js';
import { actionOf, controlLookups, EXEC, LOGS, USAGE } from '../support/control.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { example } from '../support/manual.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { STANDARD } from '../support/prerequisites.js';
import { openShell } from '../support/shell.js';
import { sendJson } from '../support/simulated/engine.js';
import { labelsOf } from '../support/simulated/shop.js';
import { simulate } from '../support/simulated/start.js';

async function start(flags = {}) {
  const engine = await simulate();
  for (const name of ['db', 'web']) engine.world.run(name, { Labels: labelsOf(name) });
  const server = await startPortolan([engine], flags);
  return { ...server, ...controlLookups(server), serverLog: server.logs, engine, world: engine.world };
}

test('an action answers with its result although its event is lost, may be repeated, and is recorded', async () => {
  const { act, client, engine, list, url, tokens } = await start();
  engine.muted = true;
  const actions = [
    'Pause',
    'Pause',
    'Unpause',
    'Unpause',
    'Stop',
    'Stop',
    'Start',
    'Start',
    'Pause',
    'Restart',
  ];
  const states: string[] = [];
  for (const action of actions) states.push((await act(action, 'web')).state);
  expect(states.join(' ')).toBe(
    'PAUSED PAUSED RUNNING RUNNING STOPPED STOPPED RUNNING RUNNING PAUSED RUNNING',
  );
  expect((await list('controlEvents', 'action role containerName')).toReversed()).toEqual(
    actions.map((action) => ({ action: action.toUpperCase(), role: 'ADMIN', containerName: 'web' })),
  );

  await act('Stop', 'web', 'timeoutSeconds: 3');
  expect(engine.requests.findLast(({ line }) => line.endsWith('/stop'))!.url).toMatch(/\?t=3$/);
  expect(await client.error(actionOf('Pause', 'web'))).toMatchObject({ code: 'CONFLICT' });
  expect(await client.error(actionOf('Stop', 'db', 'timeoutSeconds: -1'))).toMatchObject({
    code: 'BAD_INPUT',
  });
  expect(await client.error(actionOf('Start', 'nothing'))).toMatchObject({ code: 'NOT_FOUND' });
  expect(await new Client(url, tokens!.read).error(actionOf('Stop', 'db'))).toMatchObject({
    code: 'FORBIDDEN',
  });
});

test("a command's text reaches no log, URL or database, and bad input does not repeat it", async () => {
  const { exec, client, engine, serverLog, dataDir, list, world } = await start();
  expect(await exec('web', ['echo', 'hunter2'], { env: ['KEY=hunter2'] })).toMatchObject({
    exitCode: 0,
    stdout: 'hunter2\n',
  });
  expect((await exec('web', ['echo', 'x'.repeat(100_000)])).stdout).toHaveLength(100_001);
  const stored = readdirSync(dataDir).filter((name) => name.startsWith('portolan.db'));
  const traces = [
    ...stored.map((name) => readFileSync(join(dataDir, name), 'latin1')),
    ...engine.requests.map(({ url }) => url),
  ];
  expect([...traces, ...serverLog].join()).not.toContain('hunter2');
  expect(await list('controlEvents', 'action')).toEqual([{ action: 'EXEC' }, { action: 'EXEC' }]);

  for (const bad of [
    { command: [] },
    { command: ['a\0'] },
    { env: ['hunter2'] },
    { workingDir: 'hunter2' },
    { timeoutSeconds: 0 },
  ])
    expect(await client.error(EXEC, { input: { container: 'web', command: ['echo'], ...bad } })).toEqual({
      code: 'BAD_INPUT',
      field: Object.keys(bad)[0],
      message: expect.not.stringContaining('hunter2'),
    });
  engine.muted = true;
  world.stop('web');
  expect(await client.error(EXEC, { input: { container: 'web', command: ['echo'] } })).toMatchObject({
    code: 'CONFLICT',
    message: expect.stringContaining('web is stopped'),
  });
});

test('usage is read only on request, once for all who ask, and names a container that cannot be read', async () => {
  const { usage, client, engine, world } = await start();
  world.container('web').usage = { cores: 1.5, memoryBytes: 5e9 };
  world.run('done', { Cmd: ['exit 0'] });
  expect(engine.count(/stats/)).toBe(0);

  const [first] = await Promise.all(Array.from({ length: 10 }, () => usage({ names: ['web', 'done'] })));
  expect(first).toMatchObject([{ cpuPercent: 150, memoryBytes: 5e9, processes: 3, problem: null }]);
  expect(engine.count(/stats/)).toBe(2);

  engine.inject(new RegExp(`${world.container('db').id}/stats`), (response) =>
    sendJson(response, { message: 'no cgroup' }, 500),
  );
  expect(await client.error(USAGE, { filter: { names: ['db'] } })).toMatchObject({
    message: expect.stringMatching(/^db: .*no cgroup/),
  });
  const stream = client.subscribe(
    'subscription { usage { container { containerName } memoryBytes problem } }',
  );
  await eventually(() => stream.items[0]?.toSorted((a, b) => b.memoryBytes - a.memoryBytes)).toMatchObject([
    { container: { containerName: 'web' }, problem: null },
    { memoryBytes: null, problem: expect.stringContaining('no cgroup') },
  ]);
});

test('each kind of failure needs attention, and a stop does not', async () => {
  const { client, world, container } = await start();
  for (const name of ['loop', 'oom', 'sick', 'crash'])
    world.run(name, {
      HostConfig: { Memory: 8e6, RestartPolicy: { Name: 'on-failure', MaximumRetryCount: 3 } },
    });
  world.create('nope', { Cmd: ['/nope'] });
  world.create('secret');
  world.failToStart('secret', 'failed to mount: data: username=u,password=hunter2: permission denied');
  world.crashAndRestart('loop');
  world.crashAndRestart('loop');
  world.runOutOfMemory('oom');
  world.setHealth('sick', 'unhealthy');
  world.stop('crash', 2);
  world.stop('web');
  await eventually(() => container('nope')).not.toBeNull();
  expect(await client.error(actionOf('Start', 'nope'))).toMatchObject({
    code: 'CONFLICT',
    message: expect.stringMatching(/^nope did not start: exec/),
  });

  const failing = async () =>
    (
      await client.query(
        '{ containers(filter: { needsAttention: true }) { nodes { containerName attention exitCode restartCount } } }',
      )
    ).containers.nodes
      .map((each) => Object.values(each).join(' '))
      .toSorted();
  await eventually(failing).toEqual([
    'crash CRASHED 2 0',
    'loop RESTART_LOOP  2',
    'nope START_FAILED 127 0',
    'oom OUT_OF_MEMORY 137 0',
    'secret START_FAILED 127 0',
    'sick UNHEALTHY  0',
  ]);
  expect(await container('oom', 'oomKilled restartPolicy memoryLimitBytes')).toEqual({
    oomKilled: true,
    restartPolicy: 'on-failure:3',
    memoryLimitBytes: 8e6,
  });
  expect((await container('secret', 'failure')).failure).toBe(
    'failed to mount: data: ***: permission denied',
  );
});

test("a crash while the server was down has the engine's time, and events are paged by time and searched by name", async () => {
  const { world, engine, stop, dataDir } = await start();
  await stop();
  world.stop('web', 1);
  const { FinishedAt } = world.container('web').state;
  const { client } = await startPortolan([engine], { dataDir });
  world.rename('db', 'Store');
  const read = async (args: string) =>
    (
      await client.query(
        `{ containerEvents(${args}) { nodes { action at previousName } pageInfo { endCursor } } }`,
      )
    ).containerEvents;
  await eventually(async () => (await read('first: 9')).nodes.map(({ action }) => action)).toEqual([
    'EXITED',
    'RENAMED',
  ]);

  const page = await read('order: TIME, first: 1');
  expect(page.nodes).toMatchObject([{ action: 'RENAMED', previousName: 'db' }]);
  expect((await read(`order: TIME, after: "${page.pageInfo.endCursor}"`)).nodes).toMatchObject([
    { action: 'EXITED', at: FinishedAt },
  ]);
  expect((await read('search: "sTOR "')).nodes).toMatchObject([{ action: 'RENAMED' }]);
  expect((await read('search: "%"')).nodes).toEqual([]);
});

test('a removed container leads to the one in its place, and a group filter covers what its containers contain', async () => {
  const { client, world, container } = await start();
  const { id } = await container('web');
  const successor = async () =>
    (await client.query(`{ successor(id: "${id}") { containerName service } }`)).successor;
  expect(await successor()).toBeNull();
  const stream = client.subscribe(
    'subscription { changes(filter: { group: "shop", types: [CONTAINER_EXEC_ENV] }) { changes { kind } } }',
  );
  await eventually(() => stream.items).toHaveLength(1);
  world.remove('web');
  world.run('other');
  world.run('shop-web-2', { Labels: labelsOf('web') });

  await eventually(successor).toEqual({ containerName: 'shop-web-2', service: 'web' });
  await eventually(() =>
    stream.items
      .flatMap(({ changes }) => changes.map(({ kind }) => kind))
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual(['ADDED', 'ADDED', 'ADDED', 'REMOVED']);
});

test(
  'another server of a cluster passes on a stop, and names the one to ask for the rest',
  STANDARD,
  async ({ skip }) => {
    if (NO_POSTGRES_REASON) skip(NO_POSTGRES_REASON);
    const [cluster, engine] = [await newCluster(), await simulate()];
    engine.world.run('web');
    await cluster.join('a', [engine]);
    const other = await cluster.join('b');
    await eventually(() => other.container('web')).not.toBeNull();

    for (const [query, variables] of [
      [LOGS, { filter: { containers: {} } }],
      [USAGE, {}],
      [EXEC, { input: { container: 'web', command: ['echo'] } }],
    ] as const)
      expect(await other.client.error(query, variables)).toMatchObject({
        code: 'UNSUPPORTED',
        holder: expect.stringMatching(/^a:\d+$/),
      });
    expect((await controlLookups(other).act('Stop', 'web')).state).toBe('STOPPED');
    expect(await other.list('controlEvents', 'action role')).toEqual([{ action: 'STOP', role: 'ADMIN' }]);
  },
);

test("the manual's examples work", STANDARD, async () => {
  const { world, dataDir, container, client } = await start();
  world.run('shop-api-1', { Labels: labelsOf('api') });
  world.print('shop-api-1', 'listening\n');
  world.stop('db', 1);
  await eventually(() => container('db', 'exitCode')).toEqual({ exitCode: 1 });
  const { run } = openShell({ env: { PORTOLAN_DATA_DIR: dataDir } });
  const outputs = await Promise.all(
    [
      example('docs/containers.md', 'ps --needs-attention'),
      example('docs/containers.md', 'logs --tail'),
      example('docs/containers.md', 'top shop'),
      example('docs/containers.md', 'exec shop-api-1'),
    ].map((command) => run(command)),
  );
  expect(outputs).toEqual(
    [/ db .*Exited \(1\)/, /^shop-api-1 \| listening$/m, /^shop-api-1 +[\d.]+%/m, /^hello$/m].map((each) =>
      expect.stringMatching(each),
    ),
  );
  expect((await run(example('docs/containers.md', 'restart shop-api-1'))).trim()).toBe('shop-api-1');
  const stream = client.subscribe(example('docs/containers.md', 'problems {'));
  await eventually(() => stream.items[0]?.lines).toMatchObject([{ text: 'listening' }]);
});

test("the commands take a project's name and Docker's flags", STANDARD, async () => {
  const { world, dataDir, container } = await start();
  const { run, start: spawn } = cliRunner({ dataDir });
  world.print('db', 'ready\u001b[2J\n', { timeUs: 1e15 });
  world.print('web', '\u001b[31moops\n', { stream: 2 });
  world.run('crash', { Cmd: ['exit 3'] });
  await eventually(() => container('crash', 'exitCode')).toEqual({ exitCode: 3 });

  const [ps, failed, byName, logs, top, exec, missing] = await Promise.all([
    run('ps'),
    run('ps', '--needs-attention'),
    run('ps', '-aq', '-f', `name=${world.container('web').id.slice(0, 8)}`, '-f', 'name=DB'),
    run('logs', 'shop'),
    run('top', 'web'),
    run('exec', '-t', '-e', 'A=b', 'web', 'ls', '-l'),
    run('stop', 'web', 'nothing'),
  ]);
  expect(ps).toMatchObject({
    stdout: expect.stringMatching(/^CONTAINER ID.*\n\w{12} +db .*Up \d+ seconds?\n.* web .*\n$/),
    stderr: expect.stringContaining('1 more has failed'),
  });
  expect(failed.stdout).toMatch(/\n\w{12} +crash .*Exited \(3\) \d+ seconds? ago\n$/);
  expect(byName.stdout).toBe(`${world.container('db').id.slice(0, 12)}\n`);
  expect(logs).toEqual({ code: 0, stdout: 'db | ready\\u001b[2J\n', stderr: 'web | oops\n' });
  expect(top.stdout).toMatch(/\nweb +2\.0% +19\.1 MB /);
  expect(exec).toEqual({ code: 127, stdout: '', stderr: 'ls: not found\n' });
  expect([missing.code, world.container('web').state.Status]).toEqual([3, 'running']);

  const following = spawn('logs', '-f', '-n', '1', 'db');
  await eventually(() => following.output.stdout).toContain('ready');
  expect((await run('stop', '-t', '1', 'shop')).stdout.split('\n').toSorted()).toEqual(['', 'db', 'web']);
  world.remove('db');
  world.run('db');
  world.print('db', 'new\n');
  await eventually(() => following.output.stdout).toMatch(/\nnew\n$/);
});
