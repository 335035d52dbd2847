// Sandboxes of host directories, which need no engine.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { TRANSPORTS } from '../support/client.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { Disks } from '../support/simulated/disks.js';
import { failWith } from '../support/simulated/faults.js';
import { simulate } from '../support/simulated/start.js';
import { IMAGE } from '../support/simulated/world.js';
import { COPY_ON_WRITE, OPEN, startProject as start } from './project.js';

onEachDatabase((newDatabase) => {
  test('a sandbox survives a restart and rolls back to a checkpoint and to its base, and its snapshots outlive it', async () => {
    const address = await newDatabase();
    const databaseUrl = address.provider === 'sqlite' ? `file:${address.file}` : address.url;
    const first = await start({ databaseUrl });
    const { read, write, dataDir } = first;
    const {
      sandbox: { id },
      snapshot: base,
    } = await first.operate(OPEN);
    write('one');
    const checkpoint = (await first.operate(`sandboxCheckpoint(id: "${id}")`)).snapshot.id;
    await first.stop();

    const server = await startPortolan([], { databaseUrl, dataDir });
    const { operate, restore, mutationError } = sandboxLookups(server);
    write('two');
    expect(
      (await operate(`sandboxRollback(id: "${id}", checkpoint: "${checkpoint}")`)).sandbox.sandboxState,
    ).toBe('OPEN');
    expect(read()).toBe('one');
    write('three');
    const { sandbox, undo } = await operate(`sandboxRollback(id: "${id.toLowerCase()}")`);
    expect([read(), sandbox.sandboxState]).toEqual(['base', 'ROLLED_BACK']);
    expect(await server.list('sandboxes', 'base { id } checkpoints { id }')).toEqual([
      { base, checkpoints: [{ id: checkpoint }] },
    ]);
    expect(await mutationError(`sandboxCommit(id: "${id}")`)).toMatchObject({ code: 'CONFLICT' });
    await restore(undo.id);
    expect(read()).toBe('three');
    await restore(checkpoint);
    expect(read()).toBe('one');
  });
});

test('an open sandbox claims its storage, and a commit keeps the state and releases the claim', async () => {
  const { operate, mutationError, add, root, take, write, read, drop, restore } = await start();
  await add({ fsDirectory: { path: `${root}/src` } }, { name: 'inner', ...COPY_ON_WRITE });
  const earlier = await take('inner');
  const { sandbox, snapshot } = await operate(OPEN);
  for (const call of [
    OPEN,
    'sandboxOpen(input: { resources: ["inner"] })',
    `snapshotRestore(id: "${earlier}")`,
    `snapshotDelete(id: "${snapshot.id}")`,
  ]) {
    expect(await mutationError(call)).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining(sandbox.id),
    });
  }
  write('kept');
  await operate(`sandboxCommit(id: "${sandbox.id}")`);
  expect(read()).toBe('kept');
  await restore(earlier);
  expect(read()).toBe('base');
  await drop(snapshot.id);
  expect((await operate(OPEN)).sandbox.sandboxState).toBe('OPEN');
});

test('snapshots are stored in a private repository in the data directory', async () => {
  const { take, drop, dataDir, boundaryId, readPacks } = await start();
  const id = await take('project');
  const repository = `${dataDir}/repository`;
  expect(statSync(repository).mode & 0o777).toBe(0o700);
  expect(readdirSync(dataDir)).not.toContain('snapshots');
  expect(readFileSync(`${repository}/version`, 'utf8')).toMatch(/^\d+\n?$/);
  expect(readdirSync(`${repository}/snapshots/${id}`)).toEqual([`${boundaryId}.json`]);
  expect(readPacks().length).toBeGreaterThan(0);
  await drop(id);
  await eventually(() => [readdirSync(`${repository}/snapshots`), readPacks().length]).toEqual([[], 0]);
});

test('of two sandboxes that are opened at once, one is refused', async () => {
  const { mutationError } = await start();
  expect((await Promise.all([mutationError(OPEN), mutationError(OPEN)])).filter(Boolean)).toMatchObject([
    { code: 'CONFLICT' },
  ]);
});

test('no number of later restores deletes an undo', async () => {
  const { take, restore, list, write, read } = await start();
  const ids = [await take('project')];
  for (let round = 0; round < 5; round++) {
    write(`round ${round}`);
    ids.push(await restore(ids[0]));
  }
  expect((await list('snapshots', 'id')).map(({ id }) => id)).toEqual(ids);
  await restore(ids[1]);
  expect(read()).toBe('round 0');
});

test("an undo and a closed sandbox's snapshots expire 30 days later, and others never", async () => {
  const { take, operate, list } = await start();
  await take('project');
  const { id } = (await operate(OPEN)).sandbox;
  await operate(`sandboxCheckpoint(id: "${id}")`);
  const daysLeft = async () =>
    (await list('snapshots', 'expiresAt')).map(
      ({ expiresAt }) => expiresAt && Math.round((Date.parse(expiresAt) - Date.now()) / 86_400_000),
    );
  expect(await daysLeft()).toEqual([null, null, null]);
  await operate(`sandboxRollback(id: "${id}")`);
  expect(await daysLeft()).toEqual([null, 30, 30, 30]);
});

test('snapshots are deleted when --snapshot-retention has passed, but not those of an open sandbox', async () => {
  const { take, operate, list, write, read } = await start({ snapshotRetention: '1s' });
  const plain = await take('project');
  const closed = (await operate(OPEN)).sandbox.id;
  await operate(`sandboxCheckpoint(id: "${closed}")`);
  await operate(`sandboxRollback(id: "${closed}")`);
  const { sandbox, snapshot } = await operate(OPEN);
  await eventually(() => list('snapshots', 'id')).toEqual([{ id: plain }, snapshot]);
  expect(await list('sandboxes', 'base { id } checkpoints { id }')).toEqual([
    { base: null, checkpoints: [] },
    { base: snapshot, checkpoints: [] },
  ]);
  write('later');
  await operate(`sandboxRollback(id: "${sandbox.id}")`);
  expect(read()).toBe('base');
});

test('a directory is restored only while it is registered with copy_on_write', async () => {
  const { take, update, write, read, mutationError, plan } = await start();
  const kept = await take('project');
  write('later');
  await update('project', { sandboxStrategy: 'SNAPSHOT' });
  expect(await plan('project')).toMatchObject({
    domains: [{ strategy: 'NONE', mechanism: null }],
    warnings: [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('cannot do snapshot') }],
  });
  for (const call of [
    `snapshotRestore(id: "${kept}")`,
    `snapshotRestore(id: "${await take('project')}")`,
    OPEN,
  ]) {
    expect(await mutationError(call)).toMatchObject({ code: 'UNSUPPORTED' });
  }
  expect(read()).toBe('later');
});

test("`/` and a directory that holds Portolan's data are refused", async () => {
  const { add, mutationError, dataDir, readPacks } = await start();
  for (const path of ['/', dataDir, dirname(dataDir)]) {
    await add({ fsDirectory: { path } }, COPY_ON_WRITE);
    expect(await mutationError(`snapshotCreate(input: { resources: ["${path}"] })`)).toMatchObject({
      code: 'UNSUPPORTED',
    });
  }
  expect(readPacks()).toHaveLength(0);
});

test("a bind-mounted file is in both domains, and the host's takes precedence", async () => {
  const engine = await simulate();
  const { root, container } = await start({}, [engine]);
  engine.world.create('web', { HostConfig: { Binds: [`${root}/src:/a`, 'data:/b', '/srv:/c'] } });
  await eventually(async () =>
    (await container('web', 'mounts { root { sandboxBoundaries { displayName } } }'))?.mounts.map((each) =>
      each.root.sandboxBoundaries.map(({ displayName }) => displayName),
    ),
  ).toEqual([[root, 'web'], ['data', 'web'], ['web']]);
});

test.each(TRANSPORTS)(
  'an operation continues after its client disconnects, and can be followed to its end over %s',
  async (transport) => {
    const { operate, client, list } = await start();
    const { id, status } = await operate('snapshotCreate(input: { resources: ["project"] }, wait: false)');
    expect(status).toBe('RUNNING');
    const { items } = await client
      .subscribe(
        `subscription { operation(id: "${id}") { status bytesDone snapshot { sizeBytes } } }`,
        {},
        transport,
      )
      .untilEnded();
    expect(items.at(-1)).toEqual({ status: 'SUCCEEDED', bytesDone: 4, snapshot: { sizeBytes: 4 } });
    const second = await operate('snapshotCreate(input: { resources: ["project"] })');
    expect(await list('operations', 'id')).toEqual([{ id: second.id }, { id }]);
  },
);

test('on the command line a restore shows its diff, and asks for confirmation', async () => {
  const server = await start();
  const { json, run, start: spawn } = cliRunner(server, { cwd: server.root });
  const { sandbox, snapshot } = await json('sandbox', 'open', '.', '--label', 'try');
  server.write('later');
  const answering = (answer: string, ...args: string[]) => {
    const { child, ended } = spawn(...args);
    child.stdin!.end(answer);
    return ended;
  };
  expect((await run('snapshot', 'diff', snapshot.id)).stdout).toBe(`changed  ${server.root}: src/file\n`);
  expect(await answering('n\n', 'snapshot', 'restore', snapshot.id)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/src\/file.*\[y\/N\]/s),
  });
  expect(await answering('', 'sandbox', 'rollback', sandbox.id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect((await run('sandbox', 'list')).stdout).toMatch(/open .* try /);
  expect(server.read()).toBe('later');

  const { stdout } = await answering('Yes\r\n', 'sandbox', 'rollback', sandbox.id);
  expect(server.read()).toBe('base');
  const [, undo] = /snapshot restore (\w+)/.exec(stdout)!;
  expect(await run('snapshot', 'restore', undo, '--yes')).toMatchObject({ code: 0 });
  expect(server.read()).toBe('later');
  expect(
    await run('snapshot', 'delete', ...(await json('snapshot', 'list', '.')).map(({ id }) => id)),
  ).toMatchObject({ code: 0 });
  expect(await run('snapshot', 'restore', undo, '--yes')).toMatchObject({ code: 3 });
});

test('an operation first finishes what an interrupted one has left, and is refused only if that still fails', async () => {
  const engine = await simulate();
  new Disks(engine).ofImage(IMAGE).set('/etc/motd', 'Hello\n');
  const { root, take, mutationError, container } = await start({}, [engine]);
  engine.world.run('web', { HostConfig: { Binds: [`${root}:/app`] } });
  const repair = engine.inject(/unpause$/, failWith(500));
  const snapshotWeb = () => mutationError('snapshotCreate(input: { resources: ["web"] })');
  expect((await snapshotWeb()).message).toContain('puts everything back');
  expect(await snapshotWeb()).toMatchObject({
    code: 'CONFLICT',
    message: expect.stringContaining('interrupted'),
  });
  repair();
  await take('web');
  await eventually(() => container('web', 'state')).toEqual({ state: 'RUNNING' });
});

test('a snapshot has the time at which its containers were paused, however long it took to get there', async () => {
  const engine = await simulate();
  new Disks(engine).ofImage(IMAGE).set('/etc/motd', 'Hello\n');
  const { root, operate, snapshot: read, client } = await start({}, [engine]);
  engine.world.run('web', { HostConfig: { Binds: [`${root}:/app`] } });
  const times: string[] = [];
  engine.inject(/pause$/, async (response, reply) => {
    await sleep(20);
    times.push(new Date().toISOString());
    reply();
    response.writeHead(204).end();
  });
  const { snapshot } = await operate('sandboxOpen(input: { resources: ["web"] })');
  const { createdAt } = await read(snapshot.id, 'createdAt');
  expect(times).toEqual([
    expect.toSatisfy((paused) => paused <= createdAt),
    expect.toSatisfy((resumed) => resumed > createdAt),
  ]);
  expect((await client.query('{ sandboxes { nodes { createdAt } } }')).sandboxes.nodes).toEqual([
    { createdAt },
  ]);
});
