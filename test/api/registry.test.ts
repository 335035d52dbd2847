import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Client } from '../support/client.js';
import { ADD, eventually, REMOVE, startPortolan, UPDATE } from '../support/portolan.js';
import { failWith } from '../support/simulated/faults.js';
import { identifyAsPodman, simulate } from '../support/simulated/start.js';
import { IMAGE } from '../support/simulated/world.js';
import { sha256, temporaryTree } from '../support/temporary.js';

async function start(flags = {}) {
  const engine = await simulate();
  engine.world.run('web', { HostConfig: { Binds: ['data:/data'] } });
  return { engine, world: engine.world, ...(await startPortolan([engine], flags)) };
}

describe('a runtime', () => {
  test('is synced before the mutation returns, and watched again after a restart', async () => {
    const engine = await simulate();
    engine.world.run('web');
    const first = await startPortolan();
    const spec = { containerRuntime: { engineType: 'DOCKER', socketPath: engine.socketPath } };
    const fields = 'id name ... on ContainerRuntime { connection containers { totalCount } }';
    const added = await first.add(spec, { name: 'main' }, fields);
    expect(added).toMatchObject({ name: 'local/main', connection: 'LIVE', containers: { totalCount: 1 } });

    await first.stop();
    engine.world.run('db');
    const second = await startPortolan([], { dataDir: first.dataDir });
    expect(await second.resource('main', fields)).toEqual({ ...added, containers: { totalCount: 2 } });
  });

  test('is registered through another path or by its type alone, and stays as discovered when unregistered', async () => {
    const { engine, add, remove, runtimes, container } = await start();
    const [[{ id }], web] = [await runtimes('id'), await container('web', 'id presence')];
    symlinkSync(engine.socketPath, `${engine.socketPath}.alias`);
    for (const address of [{ endpoint: `${engine.endpoint}.alias` }, {}]) {
      expect(await add({ containerRuntime: { engineType: 'DOCKER', ...address } })).toMatchObject({ id });
      expect(await remove(id)).toEqual({ id, origin: 'DISCOVERED', name: null });
      await eventually(() => runtimes('id connection endpoint')).toEqual([
        { id, connection: 'LIVE', endpoint: engine.endpoint },
      ]);
    }
    expect(await container('web', 'id presence')).toEqual(web);
  });

  test('that does not respond is registered as unreachable, and connects when it starts', async () => {
    const socketPath = `${temporaryTree({})}/later.sock`;
    const { add, runtimes } = await startPortolan([], { staleTtl: '1ms' });
    const { id } = await add({ containerRuntime: { engineType: 'PODMAN', socketPath } });
    expect(await runtimes('connection problem')).toEqual([
      { connection: 'UNREACHABLE', problem: expect.stringContaining('no socket') },
    ]);
    identifyAsPodman(await simulate('1.41', socketPath));
    await eventually(() => runtimes('id connection')).toEqual([{ id, connection: 'LIVE' }]);
  });

  test('is removed with its registration, but not while it contains other registrations', async () => {
    const engine = await simulate();
    engine.world.run('web');
    const { add, remove, client, list } = await startPortolan();
    await add({ containerRuntime: { engineType: 'DOCKER', endpoint: engine.endpoint } }, { name: 'main' });
    await add({ containerInstance: { containerName: 'web' } }, { name: 'site' });
    expect(await client.error(REMOVE, { ref: 'main' })).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining('local/site'),
    });
    await remove('site');
    expect(await remove('main')).toBeNull();
    expect(await list('resources', 'id')).toEqual([]);
    await eventually(() => engine.eventStreamCount).toBe(0);
    expect(engine.world.containers.size).toBe(1);
  });

  test('of type other contains the resources that users declare', async () => {
    const { add, remove, container, runtimes } = await startPortolan();
    await add({ containerRuntime: { engineType: 'OTHER', version: '1.0', host: 'mainframe' } });
    await add({ containerImage: { imageRef: 'cobol:85' } });
    await add({ containerInstance: { containerName: 'payroll', imageRef: 'cobol:85' } });
    const volume = await add({ containerVolume: { volumeName: 'tapes' } }, {}, 'presence properties');
    expect(await runtimes('connection version host')).toEqual([
      { connection: 'UNMANAGED', version: '1.0', host: 'mainframe' },
    ]);
    expect(volume).toMatchObject({
      presence: 'PRESENT',
      properties: { driver: 'local', engine_type: 'other' },
    });
    expect(await container('payroll', 'presence state canSandbox image { imageRef } execEnv { os }')).toEqual(
      {
        presence: 'PRESENT',
        state: 'UNKNOWN',
        canSandbox: false,
        image: { imageRef: 'cobol:85' },
        execEnv: { os: null },
      },
    );
    expect(await remove('payroll')).toBeNull();
  });
});

describe.each([
  [
    'containerImage',
    { imageRef: 'docker.io/library/redis' },
    (world) => world.addImage('redis:latest'),
    (world) => world.removeImage('redis:latest'),
  ],
  [
    'containerInstance',
    { containerName: '/cache' },
    (world) => world.run('cache'),
    (world) => world.remove('cache'),
  ],
  [
    'containerVolume',
    { volumeName: 'cache' },
    (world) => world.createVolume({ Name: 'cache' }),
    (world) => world.removeVolume('cache'),
  ],
])('a %s', (type, spec, make, destroy) => {
  const fields = 'id name description linkedProjects presence';

  test('is MISSING until it appears, and keeps its registration when it is removed and recreated', async () => {
    const { world, add, resource, remove } = await start();
    const added = await add(
      { [type]: spec },
      { name: 'shop/cache', description: 'Fast', projects: ['shop'] },
      fields,
    );
    expect(added).toMatchObject({ presence: 'MISSING', linkedProjects: ['shop'] });
    for (const [act, presence] of [
      [make, 'PRESENT'],
      [destroy, 'MISSING'],
      [make, 'PRESENT'],
      [destroy, 'MISSING'],
    ] as const) {
      act(world);
      await eventually(() => resource('shop/cache', fields)).toEqual({ ...added, presence });
    }
    expect(await remove('shop/cache')).toBeNull();
  });

  test('that exists can be registered, even before its event arrives, and only once', async () => {
    const { engine, world, add, remove, client } = await start();
    engine.muted = true;
    make(world);
    const { id, presence } = await add({ [type]: spec });
    expect(presence).toBe('PRESENT');
    expect(await client.error(ADD, { input: { spec: { [type]: spec } } })).toMatchObject({
      code: 'CONFLICT',
    });
    expect(await remove(id)).toEqual({ id, origin: 'DISCOVERED', name: null });
  });
});

test('a registered image follows its tag to a new build, and the old build keeps its containers', async () => {
  const { world, add, resource, container } = await start();
  const { id } = await add({ containerImage: { imageRef: IMAGE } });
  const old = Object.assign(world.image(IMAGE), { RepoTags: [] });
  const { Id } = world.addImage(IMAGE);
  await eventually(() => resource(id, 'presence ... on ContainerImage { imageId }')).toEqual({
    presence: 'PRESENT',
    imageId: Id,
  });
  expect(await container('web', 'image { imageId origin }')).toEqual({
    image: { imageId: old.Id, origin: 'DISCOVERED' },
  });
});

test('two registered tags that end up on one image both stay PRESENT, and cause no further writes', async () => {
  const { world, add, resource, refresh, client } = await start();
  await add({ containerImage: { imageRef: IMAGE } }, { name: 'one' });
  await add({ containerImage: { imageRef: 'app:dev' } }, { name: 'two' });
  world.tagImage(IMAGE, 'app:dev');
  await eventually(() => resource('two', 'presence')).toEqual({ presence: 'PRESENT' });
  expect(await resource('one', 'presence')).toEqual({ presence: 'PRESENT' });
  const before = await client.query('{ revision }');
  await refresh('docker');
  expect(await client.query('{ revision }')).toEqual(before);
});

test('a name on a part retains its container as MISSING, until that name is unregistered', async () => {
  const { world, container, update, remove, resource } = await start();
  const { id, mounts } = await container('web', 'id mounts { id }');
  await update(mounts[0].id, { name: 'web/data' });
  world.remove('web');
  await eventually(() => resource('web/data', 'presence')).toEqual({ presence: 'MISSING' });
  world.run('web', { HostConfig: { Binds: ['data:/data'] } });
  await eventually(() => container('web', 'id mounts { name presence }')).toEqual({
    id,
    mounts: [{ name: 'web/data', presence: 'PRESENT' }],
  });
  world.remove('web');
  await eventually(() => resource('web/data', 'presence')).toEqual({ presence: 'MISSING' });
  await remove('web/data');
  expect(await resource(id)).toBeNull();
});

test('a registration outlasts --stale-ttl as MISSING, and is attached when the engine is back', async () => {
  const { engine, update, resource, list } = await start({ staleTtl: '1ms' });
  const { id } = await update('web', { name: 'site' });
  await engine.stop();
  await eventually(() => resource('site')).toEqual({ id, presence: 'MISSING' });
  expect(await list('images', 'id')).toEqual([]);
  await engine.start();
  await eventually(() => resource('site')).toEqual({ id, presence: 'PRESENT' });
});

test('an update sets the given fields and clears the null ones, and a project filter includes the parts', async () => {
  const { update, client, resource } = await start();
  const fields = 'origin name description linkedProjects sandboxStrategy sandboxStrategyOverride';
  await update('web', {
    name: ' Shop / Web ',
    description: 'Front',
    sandboxStrategy: 'NONE',
    linkProjects: ['shop', ' SHOP', 'old'],
  });
  expect(await update('shop/web', { description: null, unlinkProjects: ['Old'] }, fields)).toEqual({
    origin: 'REGISTERED',
    name: 'Shop/Web',
    description: null,
    linkedProjects: ['shop'],
    sandboxStrategy: 'NONE',
    sandboxStrategyOverride: 'NONE',
  });
  const { resources } = await client.query(
    '{ resources(filter: { project: "Shop", types: [CONTAINER_MOUNT] }) { nodes { canSandbox } } }',
  );
  expect(resources.nodes).toEqual([{ canSandbox: false }]);
  await update('SHOP/WEB', { name: null });
  expect(await resource('shop/web')).toBeNull();
});

test('a host file has its size and hash, which are updated when the file changes', async () => {
  const root = temporaryTree({ 'notes.txt': 'one' });
  const { add, resource } = await start({ resyncInterval: '50ms' });
  const fields = 'presence contentHash ... on FsFile { sizeBytes path host }';
  expect(await add({ fsFile: { path: `${root}//notes.txt ` } }, { name: 'notes' }, fields)).toEqual({
    presence: 'PRESENT',
    contentHash: sha256('one'),
    sizeBytes: 3,
    path: `${root}/notes.txt`,
    host: 'here',
  });
  rmSync(`${root}/notes.txt`);
  await eventually(() => resource('notes', 'presence')).toEqual({ presence: 'MISSING' });
  writeFileSync(`${root}/notes.txt`, 'three');
  await eventually(() => resource('notes', fields)).toMatchObject({
    presence: 'PRESENT',
    contentHash: sha256('three'),
  });
});

test('a refresh reads immediately, detects removals, and reports when it cannot read', async () => {
  const { engine, world, refresh, client } = await start();
  engine.muted = true;
  world.pause('web');
  expect(await refresh('web', '... on ContainerInstance { state }')).toEqual({ state: 'PAUSED' });
  const removeFault = engine.inject(/containers\/\w+\/json/, failWith(500));
  expect(await client.error('mutation { resourceRefresh(ref: "web") { revision } }')).toMatchObject({
    code: 'ENGINE_UNREACHABLE',
  });
  removeFault();
  world.createVolume({ Name: 'brief' });
  await refresh('docker');
  world.removeVolume('brief');
  expect(await refresh('brief')).toBeNull();
});

test('a refused mutation returns its error code, and changes nothing', async () => {
  const [docker, podman] = [await simulate(), identifyAsPodman(await simulate())];
  for (const { world } of [docker, podman]) world.run('twin');
  docker.world.run('data', { HostConfig: { Binds: ['data:/data'] } });
  const { client, add, url, tokens } = await startPortolan([docker, podman]);
  const root = temporaryTree({ file: '', 'other/': '' });
  await add({ fsDirectory: { path: root } }, { name: 'taken' });
  const other = { fsDirectory: { path: `${root}/other` } };
  const before = await client.query('{ revision }');

  const refusals: [string, object, object?][] = [
    ['BAD_INPUT', other, { name: '  ' }],
    ['BAD_INPUT', other, { name: 'a/b/c' }],
    ['BAD_INPUT', other, { name: 'a/' }],
    ['BAD_INPUT', other, { name: 'a\u001b[2J' }],
    ['BAD_INPUT', other, { projects: [''] }],
    ['CONFLICT', other, { name: 'Local/Taken' }],
    ['CONFLICT', { fsDirectory: { path: `${root}/` } }],
    ['NOT_FOUND', { fsDirectory: { path: `${root}/nothing` } }],
    ['NOT_FOUND', { fsDirectory: { path: root, host: 'atlantis' } }],
    ['BAD_INPUT', { fsDirectory: { path: 'relative' } }],
    ['BAD_INPUT', { fsDirectory: { path: `${root}/file` } }],
    ['BAD_INPUT', { fsFile: { path: root } }],
    ['BAD_INPUT', { fsFile: { path: ' ' } }],
    ['BAD_INPUT', { containerInstance: {} }],
    ['AMBIGUOUS', { containerInstance: { containerName: 'twin' } }],
    ['AMBIGUOUS', { containerInstance: { containerName: 'unseen' } }],
    ['CONFLICT', { containerInstance: { containerName: 'data', imageRef: 'nginx' } }],
    ['NOT_FOUND', { containerInstance: { containerName: 'twin', runtime: 'nothing' } }],
    ['BAD_INPUT', { containerInstance: { containerName: 'twin', runtime: 'docker', engineType: 'PODMAN' } }],
    ['BAD_INPUT', { containerImage: { imageRef: ' ' } }],
    ['BAD_INPUT', { containerImage: { imageRef: IMAGE, digest: 'latest' } }],
    ['CONFLICT', { containerImage: { imageRef: IMAGE, digest: 'sha256:00', engineType: 'DOCKER' } }],
    ['BAD_INPUT', { containerVolume: { volumeName: '' } }],
    ['CONFLICT', { containerVolume: { volumeName: 'data', driver: 'nfs' } }],
    ['NOT_FOUND', { containerVolume: { volumeName: 'data', engineType: 'LXD' } }],
    ['BAD_INPUT', { containerRuntime: { engineType: 'DOCKER', endpoint: 'ftp://x' } }],
    [
      'BAD_INPUT',
      {
        containerRuntime: { engineType: 'DOCKER', endpoint: docker.endpoint, socketPath: podman.socketPath },
      },
    ],
    ['BAD_INPUT', { containerPort: {} }],
    ['BAD_INPUT', { ...other, fsFile: { path: `${root}/file` } }],
  ];
  for (const [code, spec, more] of refusals) {
    const input = { spec, ...more };
    expect({ input, code: (await client.error(ADD, { input }))?.code }).toEqual({ input, code });
  }
  expect(await client.error(UPDATE, { input: { ref: 'data', name: 'x' } })).toMatchObject({
    code: 'AMBIGUOUS',
    candidates: [{ type: 'container-volume' }, { type: 'container-instance' }],
  });
  expect(await client.error(REMOVE, { ref: 'nothing' })).toMatchObject({ code: 'NOT_FOUND' });
  expect(await client.error(REMOVE, { ref: podman.endpoint })).toMatchObject({ code: 'CONFLICT' });
  expect(await new Client(url, tokens!.read).error(REMOVE, { ref: 'taken' })).toMatchObject({
    code: 'FORBIDDEN',
  });
  expect(await client.query('{ revision }')).toEqual(before);

  const chosen = await add(
    { containerInstance: { containerName: 'twin', engineType: 'PODMAN' } },
    {},
    'properties',
  );
  expect(chosen.properties.engine_type).toBe('podman');
});

test('`resourceTypes` lists the resource types', async () => {
  const { resourceTypes } = await (
    await startPortolan()
  ).client.query('{ resourceTypes { name userAddable arguments { flag required } } }');
  const flags = resourceTypes.map(({ name, userAddable, arguments: all }) => [
    name,
    userAddable && all.map(({ flag, required }) => flag + (required ? '!' : '')).join(' '),
  ]);
  expect(Object.fromEntries(flags)).toEqual({
    'container-runtime': '--engine-type! --socket-path --endpoint --version --tls-directory',
    'container-image': '--image-ref! --digest --engine-type',
    'container-instance': '--container-id --name --image-ref --engine-type',
    'container-mount': false,
    'container-volume': '--volume-name! --driver --engine-type',
    'container-exec-env': false,
    'container-network': false,
    'container-port': false,
    executable: '--path! --name --version --container',
    'fs-directory': '--path!',
    'fs-file': '--path!',
    directory: false,
    file: false,
    tool: '--requires! --kind',
  });
});
