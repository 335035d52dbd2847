/** @module-tag standard */
// Servers on one real PostgreSQL, with simulated engines.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliRunner, portolan } from '../support/cli.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { executableLookups } from '../support/executables.js';
import { fileLookups } from '../support/files.js';
import { listenOnFreePort } from '../support/lab.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { ADD, eventually } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { holdUntil } from '../support/simulated/faults.js';
import { simulate } from '../support/simulated/start.js';
import { waitForSameState, listHolders, nameOf, listContainerNames, newCluster } from '../support/cluster.js';
import { sha256, temporaryDirectory, temporaryTree } from '../support/temporary.js';

skipIf(NO_POSTGRES_REASON);

/** A holder and a standby for one engine. */
async function pair(how: 'join' | 'spawn' = 'spawn') {
  const [cluster, engine] = [await newCluster(), await simulate()];
  engine.world.run('web');
  const first: any = await cluster[how]('a', [engine]);
  return { cluster, engine, first, second: await cluster.join('b', [engine]) };
}

test('servers that start together on an empty database create one runtime per engine, with one holder', async () => {
  const [cluster, engine] = [await newCluster(), await simulate()];
  engine.world.run('web');
  const all = await Promise.all(['a', 'b', 'c'].map((host) => cluster.join(host, [engine])));
  await waitForSameState(all);
  expect(await listHolders(all[0]!)).toEqual([expect.stringMatching(/^LIVE [abc]$/)]);
  expect([await listContainerNames(all[1]!), engine.eventStreamCount]).toEqual([['web'], 1]);
  await eventually(() => all[2]!.client.query('{ servers { host } }')).toEqual({
    servers: [{ host: 'c' }, { host: 'a' }, { host: 'b' }],
  });
});

test.each(['SIGKILL', 'SIGTERM'] as const)('after %s a standby takes over, and ids stay', async (signal) => {
  const { engine, first, second } = await pair();
  const [{ id }, events] = [await second.container('web'), await second.events()];
  await first.kill(signal);
  engine.world.stop('web');

  await eventually(() => second.container('web')).toEqual({ id, state: 'STOPPED' });
  await eventually(() => listHolders(second)).toEqual(['LIVE b']);
  await eventually(() => events.actionsOf('web')).toEqual(['EXITED']);
});

test("with no standby, a dead server's resources go STALE, and are PRESENT again when it restarts", async () => {
  const [cluster, engine] = [await newCluster(), await simulate()];
  engine.world.run('web');
  const [holder, other] = [await cluster.spawn('a', [engine]), await cluster.join('b')];
  const { id } = await other.container('web');
  await holder.kill('SIGKILL');

  await eventually(() => other.container('web', 'presence runtime { problem }')).toEqual({
    presence: 'STALE',
    runtime: { problem: expect.stringContaining(`${nameOf('a', holder)}, which watched it, is gone`) },
  });
  await cluster.join('a', [engine], holder);
  await eventually(() => other.container('web', 'id presence')).toEqual({ id, presence: 'PRESENT' });
});

test('a holder that is frozen with an outdated reading writes nothing when it resumes', async () => {
  const { cluster, engine, first, second } = await pair();
  const { id } = await second.container('web');
  let release = () => {};
  const inspects = engine.count(/containers\/\w+\/json/);
  engine.inject(/containers\/\w+\/json/, holdUntil(new Promise<void>((resolve) => (release = resolve))), 1);
  engine.world.rename('web', 'old');
  await eventually(() => engine.count(/containers\/\w+\/json/)).toBe(inspects + 1);
  first.child.kill('SIGSTOP');
  release();
  engine.world.rename('old', 'new');
  await eventually(() => listHolders(second)).toEqual(['LIVE b']);
  await eventually(() => listContainerNames(second)).toEqual(['new']);

  // This blocks its heartbeat, so that it writes before it detects that it lost the lease.
  const heldUp = cluster.sql('LOCK portolan_migration; SELECT pg_sleep(3)');
  await cluster.waitForPgSleep();
  first.child.kill('SIGCONT');
  await heldUp;
  await eventually(() => first.output.stderr).toContain('Standing by');
  await waitForSameState([first, second]);
  const { history } = await first.client.query(
    `{ history(resourceId: "${id}") { nodes { fields { field after } } } }`,
  );
  const names = history.nodes.flatMap(({ fields }) =>
    fields.filter(({ field }) => field === 'containerName'),
  );
  expect(names.map(({ after }) => after)).toEqual(['new', 'web']);
  expect([await listHolders(first), engine.eventStreamCount]).toEqual([['LIVE b'], 1]);
});

test(
  "a holder that is frozen inside a transaction does not block the other servers' writes",
  FULL,
  async () => {
    const { cluster, engine, first, second } = await pair();
    // The trigger keeps the holder in its transaction for long enough to freeze it there.
    await cluster.sql(`CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(3); RETURN NEW; END';
    CREATE TRIGGER dawdle BEFORE INSERT ON portolan_resource FOR EACH ROW WHEN (NEW.document LIKE '%"old"%') EXECUTE FUNCTION dawdle()`);
    engine.world.rename('web', 'old');
    await cluster.waitForPgSleep();
    first.child.kill('SIGSTOP');
    engine.world.rename('old', 'new');

    await eventually(() => listContainerNames(second)).toEqual(['new']);
    first.child.kill('SIGCONT');
    await waitForSameState([first, second]);
    expect(await listContainerNames(first)).toEqual(['new']);
    expect(await cluster.sql(`SELECT FROM portolan_log WHERE document LIKE '%"old"%'`)).toEqual([]);
  },
);

test('a server that falls behind the pruned changelog reloads the graph, and resets its subscribers', async () => {
  const [cluster, engine] = [await newCluster(), await simulate()];
  engine.world.run('gone');
  const [holder, sleeper] = [
    await cluster.join('a', [engine], { flags: ['--history', '200ms'] }),
    await cluster.spawn('b'),
  ];
  const replica = new Replica();
  replica.follow(sleeper.client);
  await eventually(() => replica.names()).toEqual(['gone']);

  sleeper.child.kill('SIGSTOP');
  engine.world.remove('gone');
  engine.world.run('new');
  await eventually(() => listContainerNames(holder)).toEqual(['new']);
  await eventually(() => cluster.sql('SELECT FROM portolan_log')).toEqual([]);
  sleeper.child.kill('SIGCONT');

  const state = await waitForSameState([holder, sleeper]);
  await eventually(() => [replica.state, replica.resets]).toEqual([state, 2]);
});

test('polling picks up changelog entries that no NOTIFY announced', async () => {
  const cluster = await newCluster();
  const server = await cluster.join('a');
  const { id } = await server.add({ tool: { requirements: [{ command: 'git' }] } });
  await cluster.sql("NOTIFY portolan; NOTIFY portolan, 'null'");
  await cluster.sql(`INSERT INTO portolan_log SELECT sequence + 1, sequence + 1, kind, topic, resource_id, runtime_id, host, logged_at, happened_at,
      json_build_object('before', document::json->'after', 'after', null) FROM portolan_log;
    DELETE FROM portolan_resource; UPDATE portolan_head SET sequence = sequence + 1`);
  await eventually(() => server.resource(id)).toBeNull();
});

test("another host's commands and files are read by its server, and a path needs its host", async () => {
  const root = temporaryTree({
    'usr/bin/tool': 'a binary',
    'srv/real/a': 'one',
    'srv/real/b': 'two',
    'srv/link': '-> real',
  });
  const [cluster, engine] = [await newCluster(), await simulate()];
  engine.world.run('web', { HostConfig: { Binds: ['/srv/real:/app'] } });
  await cluster.join('far', [engine], { flags: ['--host-root', root] });
  const near = await cluster.join('near', [], { flags: ['--host-root', temporaryDirectory()] });
  const { entries, views, rootOf, equivalents } = fileLookups(near);

  expect(await near.client.error(ADD, { input: { spec: { fsDirectory: { path: '/srv' } } } })).toMatchObject({
    code: 'AMBIGUOUS',
    hosts: ['near', 'far'],
  });
  const added = await cliRunner(near, { env: { PORTOLAN_ADMIN_TOKEN: 'admin-token' } }).json(
    'resource',
    'add',
    'fs-directory',
    '--path',
    '/srv/link',
    '--host',
    'FAR',
  );
  expect(await equivalents(await rootOf('web', '/app'))).toEqual(['/srv/real']);
  expect(await views('/srv/link/a', { host: 'far' })).toEqual(['/srv/real/a', 'web:/app/a']);
  expect(await near.resource(added.id, '... on FsDirectory { entries(first: 1) { totalCount } }')).toEqual({
    entries: { totalCount: 2 },
  });
  const { a } = await entries(await rootOf('web', '/app'));
  writeFileSync(join(root, 'srv/real/a'), 'changed');
  expect(await near.refresh(a.id, 'contentHash')).toEqual({ contentHash: sha256('changed') });

  const { where } = executableLookups(near);
  expect(await where('tool', { includeHosts: true, includeUnsatisfied: false })).toMatchObject({
    host: { executable: { path: '/usr/bin/tool' } },
  });
  expect(await near.client.query('{ hostExecutables(host: "far") { nodes { command host } } }')).toEqual({
    hostExecutables: { nodes: [{ command: 'tool', host: 'far' }] },
  });
  expect(await near.add({ executable: { path: '/srv/real/b', host: 'far' } }, {}, 'contentHash')).toEqual({
    contentHash: sha256('two'),
  });
  expect(
    await near.client.error(ADD, { input: { spec: { fsFile: { path: '/none', host: 'far' } } } }),
  ).toMatchObject({
    code: 'NOT_FOUND',
    field: 'path',
  });
});

test('a refresh is forwarded to the holder, and errors of reveal and snapshots name the holder', async () => {
  const { engine, first, second } = await pair('join');
  const refusal = {
    code: 'UNSUPPORTED',
    holder: nameOf('a', first),
    message: expect.stringContaining(nameOf('a', first)),
  };
  engine.muted = true;
  engine.world.stop('web');
  engine.world.run('unheard');

  expect(await second.refresh('web', '... on ContainerInstance { state }')).toEqual({ state: 'STOPPED' });
  expect(await second.add({ containerInstance: { containerName: 'unheard' } })).toMatchObject({
    presence: 'PRESENT',
  });
  expect(
    await second.client.error('{ container(ref: "web") { execEnv { envVars(reveal: true) { key } } } }'),
  ).toMatchObject(refusal);
  expect(
    await sandboxLookups(second).mutationError('snapshotCreate(input: { resources: ["web"] })'),
  ).toMatchObject(refusal);
});

test("a socket is added and removed through any server, and only its host's server watches it", async () => {
  const [cluster, engine] = [await newCluster(), await simulate()];
  const [far, near] = [await cluster.join('far'), await cluster.join('near')];
  const spec = { containerRuntime: { engineType: 'DOCKER', socketPath: engine.socketPath, host: 'far' } };
  const { id } = await near.add(spec);
  await eventually(() => listHolders(near)).toEqual(['LIVE far']);

  expect(await near.remove(id)).toBeNull();
  await eventually(() => engine.eventStreamCount).toBe(0);
  expect([await far.runtimes(), near.output.stderr]).toEqual([[], '']);

  await far.stop();
  await eventually(() => near.client.query('{ servers { host } }')).toEqual({ servers: [{ host: 'near' }] });
  expect(await near.client.error(ADD, { input: { spec } })).toMatchObject({ code: 'ENGINE_UNREACHABLE' });
});

test('an engine that a remote server takes over keeps its host, and is handed back to the local server', async () => {
  const [cluster, engine] = [await newCluster(), await simulate()];
  const remote = {
    endpoint: `tcp://127.0.0.1:${await listenOnFreePort(createServer(engine.handle.bind(engine)))}`,
  };
  const [local, afar] = [await cluster.join('home', [engine]), await cluster.join('afar', [remote])];
  await local.stop();
  await eventually(() => afar.runtimes('host endpoint')).toEqual([{ host: 'home', ...remote }]);
  await cluster.join('home', [engine], local);
  await eventually(() => listHolders(afar)).toEqual(['LIVE home']);
});

test("two servers on one host can both operate on its directories, and see each other's claims", async () => {
  const [cluster, path] = [await newCluster(), temporaryTree({ file: 'early' })];
  const [first, second] = [await cluster.join('here'), await cluster.join('here')];
  await first.add({ fsDirectory: { path } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  const open = `sandboxOpen(input: { resources: ["${path}"] })`;
  const { sandbox } = await sandboxLookups(second).operate(open);
  await eventually(() => first.list('sandboxes', 'id')).toEqual([{ id: sandbox.id }]);
  expect(await sandboxLookups(first).mutationError(open)).toMatchObject({
    code: 'CONFLICT',
    message: expect.stringContaining(sandbox.id),
  });
  writeFileSync(join(path, 'file'), 'later');
  await sandboxLookups(second).operate(`sandboxRollback(id: "${sandbox.id}")`);
  expect(readFileSync(join(path, 'file'), 'utf8')).toBe('early');
});

test('a name that is registered on two servers at once goes to only one resource', async () => {
  const { first, second } = await pair('join');
  const input = { name: 'only', spec: { tool: { requirements: [{ command: 'git' }] } } };
  const errors = await Promise.all([first, second].map(({ client }) => client.error(ADD, { input })));
  expect(errors.filter(Boolean)).toMatchObject([{ code: 'CONFLICT' }]);
});

test('a copy of a running server is refused', async () => {
  const cluster = await newCluster();
  const [server, copy] = [await cluster.join('a'), temporaryDirectory()];
  cpSync(server.dataDir, copy, { recursive: true });
  const { code, stderr } = await portolan([
    'serve',
    '--port',
    '0',
    '--database-url',
    cluster.url,
    '--data-dir',
    copy,
  ]);
  expect([code, stderr]).toEqual([5, expect.stringContaining('same data directory')]);
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
});

test.each([
  ['upgraded', "INSERT INTO portolan_migration VALUES ('9999_future.sql')"],
  ['restored', 'UPDATE portolan_head SET sequence = sequence - 1'],
])('a server stops if its database is %s while it runs', async (word, sql) => {
  const cluster = await newCluster();
  const server = await cluster.spawn('a', [await simulate()]);
  await cluster.sql(sql);
  expect(await server.ended).toMatchObject({
    code: 5,
    stderr: expect.stringContaining(`The database was ${word}`),
  });
});
