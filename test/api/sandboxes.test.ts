// Sandboxes of host directories, which need no engine.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { TRANSPORTS } from '../support/client.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryTree } from '../support/temporary.js';

const COPY_ON_WRITE = { sandboxStrategy: 'COPY_ON_WRITE' };

async function start(flags = {}, engines: any[] = []) {
  const root = temporaryTree({ 'src/file': 'base' });
  const server = await startPortolan(engines, flags);
  await server.add({ fsDirectory: { path: root } }, { name: 'project', ...COPY_ON_WRITE });
  const [read, write] = [
    () => readFileSync(`${root}/src/file`, 'utf8'),
    (text: string) => writeFileSync(`${root}/src/file`, text),
  ];
  return { root, read, write, ...server, ...sandboxLookups(server) };
}

const OPEN = 'sandboxOpen(input: { resources: ["project"] })';

onEachDatabase((newDatabase) => {
  test('a sandbox survives a restart and rolls back to a checkpoint and to its base, and its undo snapshot outlives it', async () => {
    const address = await newDatabase();
    const databaseUrl = address.provider === 'sqlite' ? `file:${address.file}` : address.url;
    const first = await start({ databaseUrl });
    const { read, write, dataDir } = first;
    const { id } = (await first.operate(OPEN)).sandbox;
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
      { base: null, checkpoints: [] },
    ]);
    expect(await mutationError(`sandboxCommit(id: "${id}")`)).toMatchObject({ code: 'CONFLICT' });
    await restore(undo.id);
    expect(read()).toBe('three');
  });
});

test('an open sandbox claims its storage, and a commit keeps the state and frees the copies', async () => {
  const { operate, mutationError, add, root, take, write, read, drop, dataDir } = await start();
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
  expect(statSync(`${dataDir}/snapshots`).mode & 0o777).toBe(0o700);
  write('kept');
  await operate(`sandboxCommit(id: "${sandbox.id}")`);
  await drop(earlier);
  expect([read(), readdirSync(`${dataDir}/snapshots`)]).toEqual(['kept', []]);
});

test('of two sandboxes that are opened at once, one is refused', async () => {
  const { mutationError } = await start();
  expect((await Promise.all([mutationError(OPEN), mutationError(OPEN)])).filter(Boolean)).toMatchObject([
    { code: 'CONFLICT' },
  ]);
});

test("a boundary's last three undos are kept", async () => {
  const { take, restore, list } = await start();
  const ids = [await take('project')];
  for (let round = 0; round < 5; round++) ids.push(await restore(ids[0]));
  expect((await list('snapshots', 'id')).map(({ id }) => id)).toEqual([ids[0], ...ids.slice(-3)]);
});

test('a directory is restored only while it is registered with copy_on_write', async () => {
  const { take, update, write, read, mutationError, plan } = await start();
  const kept = await take('project');
  write('later');
  await update('project', { sandboxStrategy: 'GIT_WORKTREE' });
  expect(await plan('project')).toMatchObject({
    domains: [{ strategy: 'NONE', mechanism: null }],
    warnings: [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('git_worktree') }],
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
  const { add, mutationError, dataDir } = await start();
  for (const path of ['/', dataDir, dirname(dataDir)]) {
    await add({ fsDirectory: { path } }, COPY_ON_WRITE);
    expect(await mutationError(`snapshotCreate(input: { resources: ["${path}"] })`)).toMatchObject({
      code: 'UNSUPPORTED',
    });
  }
  expect(existsSync(`${dataDir}/snapshots`)).toBe(false);
});

test('a corrupt copy is refused before anything is modified', async () => {
  const { take, write, read, mutationError, dataDir, resource } = await start();
  const id = await take('project');
  writeFileSync(`${dataDir}/snapshots/${id}/${(await resource('project')).id}/pack`, '');
  write('later');
  expect(await mutationError(`snapshotRestore(id: "${id}")`)).toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('damaged'),
  });
  expect(read()).toBe('later');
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
