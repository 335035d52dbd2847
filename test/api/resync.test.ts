// What a resync finds when events are lost, on an engine with too many containers to inspect them all each time.
import { rmdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, startPortolan, type Portolan } from '../support/portolan.js';
import { FULL } from '../support/prerequisites.js';
import { sendJson, type SimulatedEngine } from '../support/simulated/engine.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryDirectory } from '../support/temporary.js';

const INSPECT = /containers\/\w+\/json/;
const HOURS_AGO = new Date(Date.now() - 3 * 3_600_000).toISOString();

/** The first resync inspects the first 20 containers in any case, so those that a test adds come after. */
async function simulateMany(count = 20) {
  const engine = await simulate();
  for (let index = 0; index < count; index++) engine.world.run(`other${index}`);
  return engine;
}

/** Starts a server, makes a change whose events are lost, and lets exactly `count` resyncs run. */
async function resyncAfter(engine: SimulatedEngine, count: number, change: (server: Portolan) => unknown) {
  let [lists, inspectsBefore] = [0, 0];
  engine.inject(/containers\/json/, async (response, reply) => {
    if (++lists === 2) {
      [engine.muted, inspectsBefore] = [true, engine.count(INSPECT)];
      await change(await starting);
    }
    if (lists <= count + 1) sendJson(response, reply());
  });
  const starting = startPortolan([engine], { resyncInterval: '10ms', engineTimeout: '10m' });
  const server = await starting;
  await eventually(() => lists, { timeout: 600_000 }).toBe(count + 2);
  return { ...server, inspects: engine.count(INSPECT) - inspectsBefore };
}

test('the next resync finds what the list or the host shows, and leaves the other containers alone', async () => {
  const [engine, source] = [await simulateMany(), temporaryDirectory()];
  const { world } = engine;
  for (const name of ['stopped', 'renamed', 'restarted', 'sick', 'connected', 'removed', 'same'])
    world.run(name).state.StartedAt = HOURS_AGO;
  world.run('unmounted', { HostConfig: { Binds: [`${source}:/data`] } });
  world.setHealth('sick', 'healthy');
  world.createNetwork({ Name: 'back' });

  const server = await resyncAfter(engine, 1, () => {
    world.stop('stopped');
    world.rename('renamed', 'new-name');
    world.crashAndRestart('restarted');
    world.setHealth('sick', 'unhealthy');
    world.connect('back', 'connected');
    world.remove('removed');
    world.run('added');
    rmdirSync(source);
  });

  const fields = 'containerName state restartCount health networkAttachments { network { networkName } }';
  const found = Object.fromEntries(
    (await server.list('containers', fields)).map((each) => [each.containerName, each]),
  );
  expect(found).toMatchObject({
    stopped: { state: 'STOPPED' },
    'new-name': {},
    restarted: { restartCount: 1 },
    sick: { health: 'UNHEALTHY' },
    connected: { networkAttachments: [{ network: { networkName: 'back' } }, {}] },
    added: {},
  });
  expect(found).not.toHaveProperty('removed');
  expect(server.changelog.graph.ofType('container-mount')).toMatchObject([
    { facts: { site: { absent: true } } },
  ]);
  expect(engine.count(new RegExp(world.container('same').id))).toBe(1);
});

test('a container that an event changed, and that changed back with no event, is inspected', async () => {
  const engine = await simulateMany();
  const { id } = engine.world.run('web');
  const server = await resyncAfter(engine, 1, async ({ container }) => {
    engine.muted = false;
    engine.world.rename(id, 'brief');
    await eventually(() => container(id, 'containerName')).toEqual({ containerName: 'brief' });
    engine.muted = true;
    engine.world.rename(id, 'web');
  });
  expect(await server.container(id, 'containerName')).toEqual({ containerName: 'web' });
});

test(
  'a change that no list shows is found within ten resyncs, which inspect each container once',
  FULL,
  async () => {
    const engine = await simulateMany(300);
    const server = await resyncAfter(engine, 10, () => {
      for (const { hostConfig } of engine.world.containers.values()) hostConfig.Memory = 1 << 30;
    });
    const limits = (await server.list('containers', 'memoryLimitBytes')).map((each) => each.memoryLimitBytes);
    expect(limits).toEqual(Array(300).fill(1 << 30));
    expect(server.inspects).toBe(300);
  },
);
