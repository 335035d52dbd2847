// Sync with an engine that loses events, fails, hangs and recovers.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { executableLookups } from '../support/executables.js';
import { FULL } from '../support/prerequisites.js';
import { eventually, launchPortolan, startPortolan } from '../support/portolan.js';
import {
  dropMidBody,
  edit,
  failWith,
  forbidden,
  hang,
  holdUntil,
  page,
} from '../support/simulated/faults.js';
import { identifyAsPodman, simulate } from '../support/simulated/start.js';
import { IMAGE } from '../support/simulated/world.js';
import { temporaryDirectory } from '../support/temporary.js';

const names = async (server) =>
  (await server.list('containers', 'containerName')).map((each) => each.containerName);

function gate() {
  let open = () => {};
  return { opened: new Promise<void>((resolve) => (open = resolve)), open: () => open() };
}

test('the event stream is open before the list is read', async () => {
  const engine = await simulate();
  const list = gate();
  engine.inject(/containers\/json/, holdUntil(list.opened));
  const server = await launchPortolan([engine]);
  await eventually(() => engine.count(/containers\/json/)).toBe(1);
  expect((await fetch(`${server.url}/readyz`)).status).toBe(503);

  engine.world.run('meanwhile');
  await eventually(() => names(server)).toEqual(['meanwhile']);
  list.open();
  await server.ready;
  expect(await names(server)).toEqual(['meanwhile']);
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
});

test('the next list makes up for lost events, and the lifecycle events are inferred', async () => {
  const engine = await simulate();
  engine.world.run('old');
  const server = await startPortolan([engine], { resyncInterval: '100ms' });
  const events = await server.events();
  engine.muted = true;
  engine.world.stop('old', 9);
  engine.world.run('new');

  await eventually(() => events.of('old')).toMatchObject([{ action: 'EXITED', exitCode: 9, inferred: true }]);
  await eventually(() => events.actionsOf('new')).toEqual(['CREATED', 'STARTED']);
  expect(await server.container('old', 'state')).toEqual({ state: 'STOPPED' });
});

test('a dropped event stream is reopened and followed by a list, with nothing going stale', async () => {
  const engine = await simulate();
  const server = await startPortolan([engine]);
  const history = () => server.list('history', 'type');
  const runtimeChanges = (await history()).filter(({ type }) => type === 'CONTAINER_RUNTIME');
  engine.cutEventStreams();
  for (let index = 0; index < 300; index++) engine.world.create(`web${index}`);

  await eventually(() => names(server)).toHaveLength(300);
  expect((await history()).filter(({ type }) => type === 'CONTAINER_RUNTIME')).toEqual(runtimeChanges);
});

test('a list that lags behind `die` does not mark the container as running again', async () => {
  const engine = await simulate();
  engine.world.run('web');
  engine.inject(
    /containers\/json/,
    edit(([web]) => (web.State = 'running')),
  );
  const server = await startPortolan([engine], { resyncInterval: '20ms' });
  engine.world.stop('web');
  const lists = engine.count(/containers\/json/);
  await eventually(() => engine.count(/containers\/json/)).toBeGreaterThan(lists + 1);
  expect(await server.container('web', 'state')).toEqual({ state: 'STOPPED' });
});

test('a slow list does not delay the event of a container that it has already read', async () => {
  const engine = await simulate();
  for (let index = 0; index < 20; index++) engine.world.run(`web${index}`);
  const server = await startPortolan([engine], { engineTimeout: '10m' });
  const slow = gate();
  onTestFinished(slow.open);
  let first;
  engine.inject(/containers\/\w+\/json/, (response, reply, call) => {
    first ??= call.path;
    return holdUntil(call.path === first ? Promise.resolve() : slow.opened)(response, reply, call);
  });
  engine.cutEventStreams();
  await eventually(() => first).toBeDefined();
  engine.world.rename(first.split('/')[2], 'renamed');
  await eventually(() => names(server)).toContain('renamed');
});

test('an older read never overwrites a newer one', async () => {
  const engine = await simulate();
  const { id } = engine.world.run('one');
  const server = await startPortolan([engine]);
  const [slow, reads] = [gate(), engine.count(new RegExp(id))];
  engine.inject(new RegExp(id), holdUntil(slow.opened), 1);
  engine.world.rename(id, 'two');
  await eventually(() => engine.count(new RegExp(id))).toBe(reads + 1);
  engine.world.rename(id, 'three');
  engine.world.create('marker');
  await eventually(() => names(server)).toContain('marker');
  slow.open();

  await eventually(() => names(server)).toEqual(['three', 'marker']);
  expect(engine.count(new RegExp(id))).toBe(reads + 2);
});

test.each([
  ['fails', failWith(500)],
  ['breaks off', dropMidBody],
  ['is no JSON', page(200, '<html>')],
])('a read that %s deletes nothing, is reported as a notice, and is retried', async (_, fault) => {
  const engine = await simulate();
  const { id } = engine.world.run('web');
  const server = await startPortolan([engine]);
  const removeFault = engine.inject(new RegExp(id), fault);
  engine.world.pause(id);

  await eventually(() => server.runtimes('connection notices')).toEqual([
    { connection: 'LIVE', notices: [expect.stringContaining('Cannot read the container web')] },
  ]);
  expect(await names(server)).toEqual(['web']);
  removeFault();
  await eventually(() => server.container('web', 'state runtime { notices }')).toEqual({
    state: 'PAUSED',
    runtime: { notices: [] },
  });
});

test('an image, volume or network created without an event is found through its container', async () => {
  const engine = await simulate();
  const server = await startPortolan([engine]);
  engine.muted = true;
  engine.world.addImage('quiet:1');
  engine.world.createVolume({ Name: 'data' });
  engine.world.createNetwork({ Name: 'back' });
  engine.muted = false;
  engine.world.create('web', {
    Image: 'quiet:1',
    HostConfig: { Binds: ['data:/data'], NetworkMode: 'back' },
  });

  const fields =
    'image { imageRef } mounts { volume { volumeName } } networkAttachments { network { networkName } }';
  await eventually(() => server.container('web', fields)).toEqual({
    image: { imageRef: 'quiet:1' },
    mounts: [{ volume: { volumeName: 'data' } }],
    networkAttachments: [{ network: { networkName: 'back' } }],
  });
});

test('a container outlives its image', async () => {
  const engine = await simulate();
  engine.world.run('web');
  const server = await startPortolan([engine]);
  engine.world.removeImage(IMAGE);
  await eventually(() => server.container('web', 'imageRef image { id } execEnv { architecture }')).toEqual({
    imageRef: IMAGE,
    image: null,
    execEnv: { architecture: 'amd64' },
  });
});

test("Podman's default network is one network under both its names", async () => {
  const engine = identifyAsPodman(await simulate());
  const { id } = engine.world.run('web');
  engine.inject(
    new RegExp(id),
    edit((reply) => (reply.NetworkSettings.Networks = { podman: { NetworkID: 'podman' } })),
  );
  const server = await startPortolan([engine]);
  expect(await server.container('web', 'networkAttachments { network { networkName } }')).toEqual({
    networkAttachments: [{ network: { networkName: 'podman' } }],
  });
});

test('behind a proxy that blocks events and volumes, containers are polled and the runtime reports that', async () => {
  const engine = await simulate();
  engine.inject(/events|volumes|info/, forbidden);
  const server = await startPortolan([engine], { resyncInterval: '100ms' });
  engine.world.run('web');
  await eventually(() => names(server)).toEqual(['web']);
  expect(await server.runtimes('connection notices')).toEqual([
    {
      connection: 'LIVE',
      notices: [expect.stringContaining('polled'), expect.stringContaining('forbids /volumes')],
    },
  ]);
});

test.each([
  ['fails', failWith(500), [], 'Cannot read the container'],
  ['is forbidden', forbidden, ['web'], 'subpath is shown as the whole volume'],
])("where Podman's own inspect %s, the runtime reports that", async (_, fault, shown, notice) => {
  const engine = identifyAsPodman(await simulate(), '5.8.0');
  engine.inject(/libpod\/containers\/\w+\/json/, fault);
  const server = await startPortolan([engine]);
  engine.world.run('web', { HostConfig: { Binds: ['data:/data'] } });
  await eventually(async () => [await names(server), await server.runtimes('notices')]).toEqual([
    shown,
    [{ notices: [expect.stringContaining(notice)] }],
  ]);
});

test('an engine that hangs becomes unreachable and blocks no other', async () => {
  const [hung, healthy] = [await simulate(), await simulate()];
  hung.world.run('frozen');
  const server = await startPortolan([hung, healthy], { engineTimeout: '2s' });
  hung.inject(/./, hang);
  hung.world.pause('frozen');
  healthy.world.run('lively');

  await eventually(() => names(server)).toEqual(['frozen', 'lively']);
  await eventually(() => server.container('frozen', 'presence runtime { problem }')).toEqual({
    presence: 'STALE',
    runtime: { problem: expect.stringContaining('may be hung') },
  });
  expect(await server.container('lively', 'presence')).toEqual({ presence: 'PRESENT' });
});

test(
  'an engine that answers a ping late is unreachable meanwhile, and keeps its connection',
  FULL,
  async () => {
    const engine = await simulate();
    engine.world.run('web');
    const server = await startPortolan([engine], { staleTtl: '1ms' });
    const ping = gate();
    engine.inject(/_ping/, holdUntil(ping.opened));
    await eventually(() => server.container('web', 'presence runtime { problem }')).toEqual({
      presence: 'STALE',
      runtime: { problem: expect.stringContaining('within 5 s') },
    });
    ping.open();
    await eventually(() => server.container('web', 'presence')).toEqual({ presence: 'PRESENT' });
    expect(engine.count(/events/)).toBe(1);
  },
);

test('a list that times out on an engine that answers pings is a notice, and in time makes it unreachable', async () => {
  const engine = await simulate();
  const server = await startPortolan([engine], { resyncInterval: '50ms', engineTimeout: '1s' });
  const removeFault = engine.inject(/containers\/json/, hang);
  await eventually(() => server.runtimes('connection notices')).toEqual([
    { connection: 'LIVE', notices: [expect.stringContaining('Cannot read the list of containers')] },
  ]);
  engine.world.run('web');
  await eventually(() => names(server)).toEqual(['web']);

  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 301_000);
  onTestFinished(() => clock.mockRestore());
  await eventually(() => server.runtimes('connection problem')).toEqual([
    { connection: 'UNREACHABLE', problem: expect.stringContaining('has not listed') },
  ]);
  removeFault();
  await eventually(() => server.runtimes('connection notices')).toEqual([
    { connection: 'LIVE', notices: [] },
  ]);
  expect(engine.count(/events/)).toBe(1);
});

test('a search times out on an engine that has just hung, before it is marked unreachable', async () => {
  const hung = await simulate();
  hung.world.run('frozen');
  const server = await startPortolan([hung]);
  hung.inject(/./, hang);
  expect((await executableLookups(server).where('sh')).frozen).toMatchObject({
    verdict: 'UNREADABLE',
    reason: expect.stringContaining('silent'),
  });
});

test('discovered resources are removed once their runtime has been unreachable for --stale-ttl', async () => {
  const engine = await simulate();
  engine.world.run('web');
  const server = await startPortolan([engine], { staleTtl: '100ms' });
  await engine.stop();
  await eventually(() => server.list('resources', 'type')).toEqual([{ type: 'CONTAINER_RUNTIME' }]);
});

test('a runtime that is no longer configured is stale after a restart', async () => {
  const engine = await simulate();
  engine.world.run('web');
  const first = await startPortolan([engine]);
  await first.stop();
  const second = await startPortolan([], { dataDir: first.dataDir });
  expect(await second.container('web', 'presence runtime { problem }')).toEqual({
    presence: 'STALE',
    runtime: { problem: expect.stringContaining('no longer watched') },
  });
});

test('an engine that starts later at a default location is discovered', async () => {
  const root = temporaryDirectory();
  const server = await startPortolan([], {}, { env: {}, home: root, root });
  expect(await server.runtimes()).toEqual([]);
  mkdirSync(join(root, 'run/podman'), { recursive: true });
  await simulate('1.41', join(root, 'run/podman/podman.sock'));
  await eventually(() => server.runtimes('engineType connection')).toEqual([
    { engineType: 'DOCKER', connection: 'LIVE' },
  ]);
});

test("`other` is watched if it serves Docker's API, and is unmanaged otherwise", async () => {
  const [alike, foreign] = [await simulate(), await simulate()];
  foreign.inject(/./, page(404, 'what?'));
  const stateAt = async ({ endpoint }) =>
    (await startPortolan([], { runtime: `other=${endpoint}` })).runtimes();
  expect(await stateAt(alike)).toEqual([{ connection: 'LIVE' }]);
  expect(await stateAt(foreign)).toEqual([{ connection: 'UNMANAGED' }]);
});

test('10,000 containers are read, and one event then costs one inspect', FULL, async () => {
  const engine = await simulate();
  for (let index = 0; index < 10_000; index++) engine.world.run(`web${index}`);
  const server = await startPortolan([engine], { resyncInterval: '1h' });
  expect(await server.list('containers', 'id')).toHaveLength(10_000);

  const requests = engine.count(/containers|images|volumes|networks/);
  engine.world.pause('web5000');
  await eventually(() => server.container('web5000', 'state')).toEqual({ state: 'PAUSED' });
  expect(engine.count(/containers|images|volumes|networks/)).toBe(requests + 1);
});
