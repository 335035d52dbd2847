// An engine behind a local socket that does not share the server's files, like Colima, Docker Desktop and Podman machine.
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { expect, test } from 'vitest';
import { fileLookups } from '../support/files.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { Disks } from '../support/simulated/disks.js';
import { forbidden } from '../support/simulated/faults.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryTree } from '../support/temporary.js';

const COLIMA = { Name: 'colima', KernelVersion: '6.8.0-50-generic', MemTotal: 2 ** 31 };
const TIME = new Date('2026-03-01T10:00:00.250Z');

/** `web` binds one directory at /data, where the engine reports `seenTime`. The host's has TIME. */
async function start({
  info = COLIMA as object,
  inHome = false,
  seenTime = new Date(1),
  sharedPath = false,
}) {
  const [engine, home, elsewhere] = [
    await simulate(),
    temporaryTree({ 'data/file': 'host' }),
    temporaryTree({ 'data/file': 'host' }),
  ];
  const source = `${inHome ? home : elsewhere}/data`;
  utimesSync(source, TIME, TIME);
  Object.assign(engine.identity.info, info);
  engine.inject(/^HEAD .*archive/, (response) => {
    const stat = { size: 0, mode: 2 ** 31, mtime: seenTime };
    response.setHeader('X-Docker-Container-Path-Stat', btoa(JSON.stringify(stat))).end();
  });
  const disks = new Disks(engine);
  engine.world.run('web', { HostConfig: { Binds: [`${source}:/data`] } });
  disks.ofContainer('web').set('/data/in-vm', 'vm');
  const serve = async () => {
    const server = await startPortolan([engine], sharedPath ? { sharedPath: [`${elsewhere}/`] } : {}, {
      env: {},
      home,
      root: home,
    });
    return { ...server, ...fileLookups(server), ...sandboxLookups(server) };
  };
  return { engine, source, serve };
}

test("a VM's directory is not confused with the host's at the same path, in queries or in a rollback", async () => {
  const { engine, source, serve } = await start({});
  engine.world.run('twin', { HostConfig: { Binds: [`${source}:/same`] } });
  const { add, views, entries, rootOf, equivalents, plan, mutationError, take, restore } = await serve();
  const directory = await add({ fsDirectory: { path: source } }, { sandboxStrategy: 'COPY_ON_WRITE' });

  expect(await views('/data/file', { container: 'web' })).toEqual(['web:/data/file', 'twin:/same/file']);
  expect([await views(`${source}/file`), await equivalents(directory.id)]).toEqual([[`${source}/file`], []]);
  expect(Object.keys(await entries(await rootOf('web', '/data')))).toEqual(['in-vm']);
  expect(await plan('web')).toMatchObject({
    domains: [{ displayName: 'web' }],
    warnings: [{ code: 'NOT_COVERED', message: expect.stringContaining('--shared-path') }],
  });
  expect(await mutationError('sandboxOpen(input: { resources: ["web"] })')).toMatchObject({
    code: 'UNSUPPORTED',
  });
  const snapshot = await take('web');
  writeFileSync(`${source}/file`, 'later');
  await restore(snapshot);
  expect(readFileSync(`${source}/file`, 'utf8')).toBe('later');
});

test.each([
  ['the engine runs on this machine', true, { info: {} }],
  ['the engine has another kernel', false, { info: { KernelVersion: COLIMA.KernelVersion } }],
  ['the engine has less memory', false, { info: { MemTotal: totalmem() / 2 } }],
  ['the engine has another host name', false, { info: { Name: 'dind' } }],
  ["the engine's data directory is not here", false, { info: { DockerRootDir: '/var/lib/absent' } }],
  ['Docker Desktop does not say so', false, { info: { OperatingSystem: 'Docker Desktop' } }],
  ['it is in the home directory, and has the same time in the VM', true, { inHome: true, seenTime: TIME }],
  [
    'it is in the home directory, and sshfs cuts that time',
    true,
    { inHome: true, seenTime: new Date(+TIME - 250) },
  ],
  [
    'it is in the home directory, and the VM made its own just after',
    false,
    { inHome: true, seenTime: new Date(+TIME + 1) },
  ],
  ['it is outside the home directory, and was copied with its time', false, { seenTime: TIME }],
  ['--shared-path names a directory above it', true, { sharedPath: true }],
])('where %s, whether a bind source is on the host is %s', async (_, isShared, options) => {
  const { source, serve } = await start(options);
  expect(await (await serve()).views('/data', { container: 'web' })).toEqual([
    'web:/data',
    ...(isShared ? [source] : []),
  ]);
});

test("an engine behind a proxy that blocks /info is not assumed to share the host's files", async () => {
  const { engine, serve } = await start({ info: {} });
  engine.inject(/info/, forbidden);
  expect(await (await serve()).views('/data', { container: 'web' })).toEqual(['web:/data']);
});

test("a shared directory still counts as the host's while it is written to", async () => {
  const { source, serve } = await start({ inHome: true, seenTime: TIME });
  const { views, refresh } = await serve();
  writeFileSync(`${source}/new`, '');
  expect(statSync(source).mtime).not.toEqual(TIME);
  await refresh('web');
  expect(await views('/data', { container: 'web' })).toEqual(['web:/data', source]);
});

test.each([true, false])(
  'whether the directory behind a volume is on the host is detected too: %s',
  async (inHome) => {
    const { engine, source, serve } = await start({ inHome, seenTime: TIME });
    engine.world.remove('web');
    engine.world.createVolume({ Name: 'backed', DriverOpts: { type: 'none', o: 'bind', device: source } });
    engine.world.run('web', { HostConfig: { Binds: ['backed:/data'] } });
    const { views, plan } = await serve();
    // A plan lists the volumes again, as the timer would.
    await plan('web');
    await eventually(() => views('/data', { container: 'web' })).toEqual([
      'web:/data',
      ...(inHome ? [source] : []),
    ]);
  },
);

test("a VM's volume is not looked up on the host", async () => {
  const { engine, source, serve } = await start({});
  engine.world.createVolume({ Name: 'data' }).Mountpoint = source;
  const { client, plan } = await serve();
  expect(await client.error('{ volume(ref: "data") { root { entries { totalCount } } } }')).toMatchObject({
    code: 'UNSUPPORTED',
  });
  expect((await plan('data')).domains).toMatchObject([{ mechanism: 'copy through a helper container' }]);
});

test('a container that might share a directory is not left running while that is restored', async () => {
  const { source, serve } = await start({});
  const { add, take, mutationError } = await serve();
  await add({ fsDirectory: { path: source } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  expect(await mutationError(`snapshotRestore(id: "${await take(source)}")`)).toMatchObject({
    code: 'CONFLICT',
    message: expect.stringContaining('in use by web'),
  });
});

test("restoring a snapshot that mistook a VM's directory for the host's reports the mistake", async () => {
  const { engine, source, serve } = await start({ info: {} });
  const first = await serve();
  await first.add({ fsDirectory: { path: source } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  const snapshot = await first.take('web');
  await first.stop();
  Object.assign(engine.identity.info, { KernelVersion: COLIMA.KernelVersion });
  const { operate } = sandboxLookups(await startPortolan([engine], { dataDir: first.dataDir }));
  expect((await operate(`snapshotRestore(id: "${snapshot}")`)).warnings).toEqual([
    { code: 'NOT_COVERED', message: expect.stringContaining(`${source} at /data is not kept`) },
  ]);
});

test.each([
  ['its own', true],
  ["another engine's", false],
])("where the host has %s engine-id in the engine's data directory, that decides", async (ID, isShared) => {
  const DockerRootDir = temporaryTree({ 'engine-id': 'its own' });
  const { source, serve } = await start({ info: { ID, DockerRootDir, ...(isShared && { MemTotal: 1 }) } });
  expect(await (await serve()).views('/data', { container: 'web' })).toEqual([
    'web:/data',
    ...(isShared ? [source] : []),
  ]);
});
