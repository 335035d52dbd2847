import { expect, test } from 'vitest';
import { connectTo } from '../../support/connect.js';
import type { SimulatedEngine } from '../../support/simulated/engine.js';
import { edit } from '../../support/simulated/faults.js';
import { identifyAsPodman, simulate } from '../../support/simulated/start.js';

const asDesktop = (simulation) => (simulation.identity.info.OperatingSystem = 'Docker Desktop');

/** Reads a running container of this `config`, whose inspect reply went through `change`. */
async function read(
  config = {},
  change: (reply: any) => unknown = () => {},
  pose?: (engine: SimulatedEngine) => unknown,
) {
  const simulation = await simulate();
  pose?.(simulation);
  const { id } = simulation.world.run('web', config);
  simulation.inject(new RegExp(id), edit(change));
  return (await (await connectTo(simulation)).inspectContainer(id))!;
}

test('the order of mounts does not vary from read to read', async () => {
  const simulation = await simulate();
  const { id } = simulation.world.run('web', { HostConfig: { Binds: ['/b:/b', '/a:/a', '/c:/c'] } });
  const engine = await connectTo(simulation);
  const targets = async () =>
    (await engine.inspectContainer(id))!.mounts.map(({ target }) => target).join(' ');
  expect([await targets(), await targets()]).toEqual(['/a /b /c', '/a /b /c']);
});

test('--tmpfs is a mount', async () => {
  expect((await read({ HostConfig: { Tmpfs: { '/run/': 'size=1m,ro' } } })).mounts).toMatchObject([
    { mountType: 'tmpfs', source: 'tmpfs', target: '/run', readOnly: true },
  ]);
});

test.each([
  [
    'Docker',
    [
      { HostIp: '0.0.0.0', HostPort: '8080' },
      { HostIp: '::', HostPort: '8080' },
    ],
  ],
  ['Podman', [{ HostIp: '', HostPort: '8080' }]],
])('one -p on %s gives one port, and a port that is only exposed gives none', async (_, bindings) => {
  const { ports } = await read(
    {},
    (reply) => (reply.NetworkSettings.Ports = { '80/tcp': bindings, '443/tcp': null }),
  );
  expect(ports).toEqual([{ containerPort: 80, hostPort: 8080, hostIp: '0.0.0.0', protocol: 'tcp' }]);
});

test('a stopped container has the ports of its settings', async () => {
  const PortBindings = { '80/tcp': [{ HostPort: '8080' }], '53/udp': [{ HostIp: '::1', HostPort: '' }] };
  expect((await read({ Cmd: ['exit 0'], HostConfig: { PortBindings } })).ports).toEqual([
    { containerPort: 53, hostPort: null, hostIp: '::1', protocol: 'udp' },
    { containerPort: 80, hostPort: 8080, hostIp: '0.0.0.0', protocol: 'tcp' },
  ]);
});

test('a subpath is taken from the settings, and an image can be mounted', async () => {
  const Mounts = [
    { Type: 'volume', Source: 'data', Target: '/a/', VolumeOptions: { Subpath: 'sub' } },
    { Type: 'image', Source: 'tools:1', Target: '/b', ReadOnly: true, ImageOptions: { Subpath: 'bin' } },
  ];
  expect((await read({ HostConfig: { Mounts } })).mounts).toMatchObject([
    { mountType: 'volume', source: 'data', target: '/a', subpath: 'sub' },
    { mountType: 'other', source: 'tools:1', target: '/b', subpath: 'bin', readOnly: true },
  ]);
});

test('labels may be null, or be named like the properties of an object', async () => {
  expect((await read({ Labels: null })).facts.labels).toEqual({});
  const { labels } = (await read({ Labels: JSON.parse('{"__proto__": "a", "constructor": "b"}') })).facts;
  expect(Object.entries(labels)).toEqual([
    ['__proto__', 'a'],
    ['constructor', 'b'],
  ]);
});

test.each([[null], [[]], [['<none>:<none>']]])('RepoTags of %j gives no tags', async (RepoTags) => {
  const simulation = await simulate();
  simulation.world.addImage(null, { RepoTags });
  expect((await (await connectTo(simulation)).listImages())[1].tags).toEqual([]);
});

test.each([
  ['configured', 'created'],
  ['initialized', 'created'],
  ['stopping', 'running'],
  ['stopped', 'stopped'],
  ['levitating', 'unknown'],
])('the state "%s" is %s', async (Status, state) => {
  expect((await read({}, (reply) => (reply.State.Status = Status))).facts.state).toBe(state);
});

test('an image id gets the algorithm that Podman leaves out', async () => {
  expect((await read({}, (reply) => (reply.Image = 'abc'))).facts.imageId).toBe('sha256:abc');
});

test("a pod's infra container has no image", async () => {
  const { facts } = await read({}, (reply) => (reply.Image = reply.Config.Image = ''), identifyAsPodman);
  expect(facts).toMatchObject({ imageId: null, imageRef: null });
});

test("Docker Desktop's prefixes are stripped from a bind's source, but only on Docker Desktop", async () => {
  const config = { HostConfig: { Binds: ['/host_mnt/Users/me:/a', '/run/desktop/mnt/host/c/src:/b'] } };
  const sources = async (pose?) => (await read(config, undefined, pose)).mounts.map(({ source }) => source);
  expect(await sources(asDesktop)).toEqual(['/Users/me', '/mnt/c/src']);
  expect(await sources()).toEqual(['/host_mnt/Users/me', '/run/desktop/mnt/host/c/src']);
});

test('a network may have no subnet, or several', async () => {
  const simulation = await simulate();
  simulation.world.createNetwork({
    Name: 'dual',
    IPAM: { Config: [{ Subnet: '10.0.0.0/8' }, { Subnet: 'fd00::/64' }] },
  });
  const networks = await (await connectTo(simulation)).listNetworks();
  expect(Object.fromEntries(networks.map(({ facts }) => [facts.networkName, facts.subnets.length]))).toEqual({
    bridge: 1,
    dual: 2,
    host: 0,
    none: 0,
  });
});

test("an unset PATH is the engine's default, and an empty entry the working directory", async () => {
  expect((await read({}, (reply) => (reply.Config.Env = null))).execEnv.pathDirs).toContain('/usr/sbin');
  expect((await read({}, (reply) => (reply.Config.Env = ['PATH=/bin::/opt']))).execEnv.pathDirs).toEqual([
    '/bin',
    '.',
    '/opt',
  ]);
});
