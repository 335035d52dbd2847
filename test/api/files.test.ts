import { linkSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fileLookups } from '../support/files.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';
import { sha256, temporaryTree } from '../support/temporary.js';

async function start(engines: any[] = [], flags = {}) {
  const server = await startPortolan(engines, flags);
  return { ...server, ...fileLookups(server) };
}

test('a directory with 100,000 entries returns its first page, and creates no resources for the rest', async () => {
  const root = temporaryTree(Object.fromEntries([0, 1, 2, 3].map((n) => [`${n}`, 'x'])));
  for (let n = 4; n < 100_000; n++) linkSync(`${root}/${n % 4}`, `${root}/entry-${n}`);
  const { add, resource, list } = await start();
  const { id } = await add({ fsDirectory: { path: root } });
  const { entries } = await resource(
    id,
    '... on FsDirectory { entries { totalCount nodes { id } pageInfo { hasNextPage } } }',
  );
  expect([entries.totalCount, entries.nodes.length, entries.pageInfo.hasNextPage]).toEqual([
    100_000,
    100,
    true,
  ]);
  expect(await list('resources', 'id')).toHaveLength(101);
});

test('listing again keeps ids, updates content, and drops deleted entries', async () => {
  const root = temporaryTree({ kept: 'one', gone: '', 'sub/deep': '' });
  const { add, entries, resource } = await start();
  const { id } = await add({ fsDirectory: { path: root } });
  const before = await entries(id);
  const { deep } = await entries(before.sub.id);
  writeFileSync(`${root}/kept`, 'two');
  for (const name of ['gone', 'sub']) rmSync(`${root}/${name}`, { recursive: true });
  expect(await entries(id)).toEqual({ kept: { ...before.kept, contentHash: sha256('two') } });
  expect([await resource(before.gone.id), await resource(deep.id)]).toEqual([null, null]);
});

test('a changed or deleted file is updated in each container that mounts it, and in no other', async () => {
  const [still, shared] = [0, 1].map(() => temporaryTree({ edited: 'one', gone: '', 'empty/': '' }));
  const sources = { first: still, second: shared, third: shared };
  const engine = await simulate();
  for (const [name, source] of Object.entries(sources))
    engine.world.run(name, { HostConfig: { Binds: [`${source}:/app`] } });
  const { entries, resource, rootOf } = await start([engine], { resyncInterval: '100ms' });
  const ids: string[] = [];
  for (const name of Object.keys(sources)) {
    const { edited, gone, empty } = await entries(await rootOf(name, '/app'));
    ids.push(edited.id, gone.id, empty.id);
  }
  writeFileSync(`${shared}/edited`, 'two');
  for (const name of ['gone', 'empty']) rmSync(`${shared}/${name}`, { recursive: true });

  const changed = [{ contentHash: sha256('two') }, null, null];
  await eventually(() => Promise.all(ids.map((id) => resource(id, '... on FsFile { contentHash }')))).toEqual(
    [{ contentHash: sha256('one') }, { contentHash: sha256('') }, {}, ...changed, ...changed],
  );
});

test('a symlink that replaces an ancestor directory is not followed', async () => {
  const [root, outside] = [temporaryTree({ 'a/b/': '' }), temporaryTree({ 'b/secret': 'secret' })];
  const { add, entries, client } = await start();
  const { b } = await entries((await entries((await add({ fsDirectory: { path: root } })).id)).a.id);
  renameSync(`${root}/a`, `${root}/moved`);
  symlinkSync(outside, `${root}/a`);
  const reply = await client.request(
    `{ resource(ref: "${b.id}") { ... on FsDirectory { entries { nodes { location } } } } }`,
  );
  expect(reply).toMatchObject({
    data: { resource: { entries: null } },
    errors: [{ extensions: { code: 'NOT_FOUND' } }],
  });
});

test("under --host-root, paths and absolute symlinks resolve against the host's root", async () => {
  const hostRoot = temporaryTree({ 'srv/app/main.js': 'main', current: '-> /srv/app', up: '-> ../../../..' });
  const engine = await simulate();
  engine.world.run('web', { HostConfig: { Binds: ['/current:/app'] } });
  const { add, entries, equivalents, rootOf, views } = await start([engine], { hostRoot });
  await add({ fsDirectory: { path: '/up/srv' } });
  const main = (await entries(await rootOf('web', '/app')))['main.js'];
  expect(main.contentHash).toBe(sha256('main'));
  expect(await equivalents(main.id)).toEqual(['/srv/app/main.js']);
  expect(await views('/current/main.js')).toEqual(['/srv/app/main.js', 'web:/app/main.js']);
});

test("Docker Desktop's path prefix is stripped, and its volumes are not looked up on the host", async () => {
  const root = temporaryTree({ 'volume/decoy': '' });
  const engine = await simulate();
  engine.identity.version = { Platform: { Name: 'Docker Desktop 4.40.0' } };
  engine.world.createVolume({ Name: 'data' }).Mountpoint = `${root}/volume`;
  engine.world.run('web', { HostConfig: { Binds: [`/host_mnt${root}:/app`] } });
  const { add, equivalents, client } = await start([engine]);
  expect(await equivalents((await add({ fsDirectory: { path: root } })).id)).toEqual(['web:/app']);
  expect(await client.error('{ volume(ref: "data") { root { entries { totalCount } } } }')).toMatchObject({
    code: 'UNSUPPORTED',
  });
});

test('a running container keeps the directory that its bind source resolved to when it started', async () => {
  const root = temporaryTree({ 'v1/': '', 'v2/': '', current: '-> v1' });
  const engine = await simulate();
  engine.world.run('web', { HostConfig: { Binds: [`${root}/current:/app`], Tmpfs: { '/app/tmp': '' } } });
  const { views, refresh, container } = await start([engine]);
  rmSync(`${root}/current`);
  symlinkSync('v2', `${root}/current`);
  await refresh('web');
  expect(await views('app/x/', { container: 'web' })).toEqual(['web:/app/x', `${root}/v1/x`]);
  expect(await views('/app/tmp/x', { container: 'web' })).toEqual(['web:/app/tmp/x']);
  expect((await container('web', 'mounts { root { type } }')).mounts).toEqual([
    { root: { type: 'FS_DIRECTORY' } },
    { root: null },
  ]);

  engine.world.stop('web');
  await eventually(() => views('/app/x', { container: 'web' })).toEqual(['web:/app/x', `${root}/v2/x`]);
});
