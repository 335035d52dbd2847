// What can go wrong in a call to Docker, also through a proxy.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { DockerApi } from '../../../src/engines/docker/client.js';
import { withBody } from '../../../src/engines/docker/dockerode.js';
import { connectTo } from '../../support/connect.js';
import { listenOnFreePort } from '../../support/lab.js';
import { eventually } from '../../support/portolan.js';
import { dropMidBody, failWith, forbidden, hang, page } from '../../support/simulated/faults.js';
import { identifyAsPodman, simulate } from '../../support/simulated/start.js';

const UNREACHABLE = { code: 'ENGINE_UNREACHABLE' };

const listNetworks = (docker) => docker.listNetworks();
const putArchive = (upload) => (docker) => docker.getContainer('web').putArchive(upload, { path: '/' });

function apiOf({ endpoint }) {
  const api = new DockerApi({ engineType: 'docker', endpoint, tlsDirectory: null }, 20_000);
  onTestFinished(() => api.close());
  return api;
}

test('a connection that drops in the middle of a body fails the call', async () => {
  const simulation = await simulate();
  const engine = await connectTo(simulation);
  simulation.inject(/networks/, dropMidBody, 1);
  await expect(engine.listNetworks()).rejects.toMatchObject(UNREACHABLE);
  expect(await engine.listNetworks()).toHaveLength(3);
});

test.each([
  ['before its headers', hang],
  [
    'after an upgrade that was not asked for',
    (response) => response.writeHead(101, { Connection: 'Upgrade', Upgrade: 'tcp' }).flushHeaders(),
  ],
  ['within its body', (response) => response.writeHead(200).write('[')],
])('a reply that stalls %s ends at the time limit', async (_, fault) => {
  const simulation = await simulate();
  simulation.inject(/networks/, fault);
  const call = apiOf(simulation).requestJson(z.unknown(), listNetworks, { timeoutMs: 50 });
  await expect(call).rejects.toThrow(/did not answer within 0.05 s/);
});

test('an idle connection is closed before the engine would close it, and one that waits for a reply is not', async () => {
  const simulation = await simulate();
  const [api, held] = [apiOf(simulation), [] as ServerResponse[]];
  simulation.inject(/networks/, (response) => void held.push(response));
  const call = () => api.requestJson(z.unknown(), listNetworks);
  const slow = call();
  await eventually(() => held.length).toBe(1);
  const quick = call();
  await eventually(() => held.length).toBe(2);
  // Only a close by the client ends the engine's side without destroying it.
  const closedByClient = once(held[1].socket!, 'end');
  held[1].end('"quick"');
  await Promise.all([quick, closedByClient]);
  held[0].end('"slow"');
  expect(await slow).toBe('slow');
});

test('a stream that stalls ends at the time limit', async () => {
  const simulation = await simulate();
  simulation.inject(/export/, (response) => response.writeHead(200).write('start'));
  const reading = text(
    apiOf(simulation).stream((docker) => docker.getContainer('web').export(), { timeoutMs: 500 }),
  );
  await expect(reading).rejects.toThrow(/did not answer within 0.5 s/);
});

test('an upload whose source fails ends the call with that reason', async () => {
  const simulation = await simulate();
  const upload = new PassThrough();
  const call = apiOf(simulation).send(putArchive(upload));
  upload.write('start', () => upload.destroy(new Error('the disk failed')));
  await expect(call).rejects.toThrow(/the disk failed/);
});

test('an upload that is accepted before it is read still ends at the time limit', async () => {
  const port = await listenOnFreePort(createServer((_, response) => response.end()));
  const upload = new PassThrough();
  upload.write('start');
  const call = apiOf({ endpoint: `tcp://127.0.0.1:${port}` }).send(putArchive(upload), { timeoutMs: 500 });
  await expect(call).rejects.toThrow(/did not answer within 0.5 s/);
});

test.each([
  ['{"message":"no room\\nat all"}', 'HTTP 500: no room'],
  ['no room', 'HTTP 500: no room'],
  ['<html>no room</html>', 'HTTP 500'],
  ['', 'HTTP 500'],
])('the error body %j is reported as %j', async (body, reported) => {
  const simulation = await simulate();
  simulation.inject(/networks/, page(500, body));
  await expect(apiOf(simulation).send(listNetworks)).rejects.toMatchObject({
    message: `${simulation.endpoint} answered /networks with ${reported}`,
  });
});

test('DOCKER_HOST does not override the endpoint', async () => {
  const [wanted, other] = [await simulate(), await simulate()];
  for (const host of ['tcp://127.0.0.1:1', other.endpoint]) {
    vi.stubEnv('DOCKER_HOST', host);
    await connectTo(wanted).finally(() => vi.unstubAllEnvs());
  }
  expect([wanted.count(/version/), other.requests.length]).toEqual([2, 0]);
});

test.each([
  { DOCKER_HOST: 'tcp://not a host' },
  { DOCKER_HOST: 'tcp://127.0.0.1:1', DOCKER_CERT_PATH: '/absent' },
])('the bad setting %j does not keep another engine from being called', async (env) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await (await connectTo(await simulate())).listContainerIds()).toEqual([]);
});

test('an idle event stream outlives the time limit', async () => {
  const simulation = await simulate();
  const engine = await connectTo(simulation, { timeoutMs: 1500 });
  const [onEvent, onEnd] = [vi.fn<() => void>(), vi.fn<() => void>()];
  await engine.watch(onEvent, onEnd);
  await sleep(2000);
  simulation.world.createVolume();
  await expect.poll(() => onEvent.mock.calls).toEqual([[{ about: 'volumes' }]]);
  expect(onEnd).not.toHaveBeenCalled();
});

test('a body stays out of the URL', async () => {
  const simulation = await simulate();
  const body = { Env: ['KEY=hunter2'] };
  await apiOf(simulation).send((docker) => docker.createContainer(withBody(body, { name: 'web' })));
  expect(simulation.requests).toMatchObject([
    { url: '/containers/create?name=web', body: '{"Env":["KEY=hunter2"]}' },
  ]);
});

test("a volume's options stay out of the URL when it is recreated", async () => {
  const simulation = await simulate();
  const { snapshotDriver } = await connectTo(simulation);
  await snapshotDriver!.volumes!.createVolume({ Name: 'share', DriverOpts: { o: 'password=hunter2' } });
  expect(simulation.requests.at(-1)).toMatchObject({
    url: '/v1.52/volumes/create?',
    body: expect.stringContaining('hunter2'),
  });
});

test('an id is escaped in the URL', async () => {
  const simulation = await simulate();
  const engine = await connectTo(simulation);
  expect(await engine.inspectContainer('../images/x?y#z')).toBeNull();
  expect(simulation.requests.at(-1)?.line).toBe('GET /containers/..%2Fimages%2Fx%3Fy%23z/json');
});

test("a container that is named like another's id is not taken for it", async () => {
  const simulation = await simulate();
  simulation.world.create('abc123');
  expect(await (await connectTo(simulation)).inspectContainer('abc123')).toBeNull();
});

test('a 304 is not a failure', async () => {
  const simulation = await simulate();
  simulation.world.run('web');
  simulation.inject(/start/, page(304, ''));
  await expect(
    apiOf(simulation).send((docker) => docker.getContainer('web').start()),
  ).resolves.toBeUndefined();
  expect(simulation.count(/start/)).toBe(1);
});

test('a reply that is not JSON is a failure that does not quote it', async () => {
  const simulation = await simulate();
  const engine = await connectTo(simulation);
  simulation.inject(/containers/, page(200, 'PASSWORD=hunter2'));
  await expect(engine.listContainerIds()).rejects.toThrow(
    /did not answer \/containers\/json as Docker would\.$/,
  );
});

test.each(['/volumes', 'ftp://elsewhere/', 'http://['])(
  'a redirect to %s is not followed',
  async (Location) => {
    const simulation = await simulate();
    const engine = await connectTo(simulation);
    simulation.inject(/networks/, (response) => response.writeHead(307, { Location }).end());
    await expect(engine.listNetworks()).rejects.toMatchObject(UNREACHABLE);
    expect(simulation.count(/volumes/)).toBe(0);
  },
);

test.each([
  ['1.41', '1.12', '1.41'],
  ['1.52', '1.44', '1.52'],
  ['1.100', '1.44', '1.52'],
  ['1.60', '1.55', '1.55'],
])(
  'an engine with API %s and minimum API %s is called with version %s',
  async (ApiVersion, MinAPIVersion, agreed) => {
    const simulation = await simulate();
    simulation.identity.version = { ApiVersion, MinAPIVersion };
    const engine = await connectTo(simulation);
    expect(await engine.listContainerIds()).toEqual([]);
    expect(engine.identity.apiVersion).toBe(agreed);
    expect(simulation.requests.at(-1)?.url).toContain(`/v${agreed}/`);
  },
);

test("the handshake, not the socket's name, determines the engine type", async () => {
  expect((await connectTo(identifyAsPodman(await simulate()))).identity.engineType).toBe('podman');
});

test('an endpoint that a socket proxy hides is UNSUPPORTED, without its HTML', async () => {
  const simulation = await simulate();
  simulation.inject(/info|volumes/, forbidden);
  await expect((await connectTo(simulation)).listVolumes()).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: `${simulation.endpoint} forbids /volumes. If it is a socket proxy, allow that there.`,
  });
});

test('one damaged image does not hide the others', async () => {
  const simulation = await simulate();
  const damaged = simulation.world.addImage('damaged:1');
  simulation.inject(new RegExp(damaged.Id), failWith(500));
  expect(await (await connectTo(simulation)).listImages()).toMatchObject([{ os: 'linux' }, { os: null }]);
});
