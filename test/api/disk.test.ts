// Disk usage on a simulated engine. test/engines/docker-api/insight.test.ts compares with the real ones' commands.
import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { newCluster } from '../support/cluster.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { example } from '../support/manual.js';
import { packageLookups } from '../support/packages.js';
import { eventually, startPortolan, type TestServer } from '../support/portolan.js';
import { skipIf } from '../support/prerequisites.js';
import { Disks } from '../support/simulated/disks.js';
import { serveSizes } from '../support/simulated/sizes.js';
import { simulate } from '../support/simulated/start.js';
import { IMAGE } from '../support/simulated/world.js';
import { startProject } from './project.js';

async function startEngine() {
  const engine = await simulate('1.52');
  serveSizes(engine);
  engine.world.addImage('old:1');
  engine.world.createVolume({ Name: 'remote', Driver: 'nfs' });
  engine.world.run('web', { HostConfig: { Binds: ['data:/a', 'data:/b'] } });
  engine.world.create('job');
  return engine;
}

const readUsage = async ({ client }: TestServer, args = 'first: 100') =>
  (
    await client.query(`{ diskUsage(${args}) {
      nodes { resource { displayName } totalBytes ownBytes inUse usedBy { containerName } problem }
      totals { category count totalBytes reclaimableBytes problem }
      pageInfo { endCursor }
    } }`)
  ).diskUsage;

test('items come largest first, with their users, and the totals count shared bytes once', async () => {
  const server = await startProject({}, [await startEngine()]);
  server.write(randomBytes(300_000));
  await server.take('project');
  const { nodes, totals } = await readUsage(server);
  expect(nodes.map(({ totalBytes }) => totalBytes)).toEqual([50e6, 50e6, 5e6, 1e6, 1e6, null]);
  const byName = Object.fromEntries(nodes.map((each) => [each.resource.displayName, each]));
  expect(byName).toMatchObject({
    'old:1': { ownBytes: 40e6, inUse: false, usedBy: [] },
    [IMAGE]: { inUse: true, usedBy: [{}, {}] },
    data: { ownBytes: 5e6, inUse: true, usedBy: [{ containerName: 'web' }] },
    web: { inUse: true },
    job: { inUse: false },
    remote: { ownBytes: null, problem: 'Its engine does not measure it.' },
  });
  expect(totals).toMatchObject([
    { category: 'IMAGES', count: 2, totalBytes: 90e6, reclaimableBytes: 40e6, problem: null },
    { category: 'CONTAINERS', totalBytes: 2e6, reclaimableBytes: 1e6 },
    { category: 'VOLUMES', totalBytes: 5e6, problem: expect.stringContaining('1 of 2 are not counted') },
    { category: 'BUILD_CACHE', totalBytes: 5e6, reclaimableBytes: 3e6 },
    {
      category: 'SNAPSHOTS',
      count: 1,
      totalBytes: expect.toSatisfy((bytes) => bytes > 300_000 && bytes < 310_000),
    },
  ]);
  const first = await readUsage(server, 'first: 4');
  const rest = await readUsage(server, `after: "${first.pageInfo.endCursor}"`);
  expect([...first.nodes, ...rest.nodes]).toEqual(nodes);

  const { stdout } = await cliRunner(server).run(
    ...example('docs/insight.md', 'portolan df').split(' ').slice(1),
  );
  expect(stdout).toMatch(/docker on here +images +2 +90MB +40MB\n[^]*portolan +snapshots +1 +30[\d.]+kB/);
  expect(stdout).toMatch(/image +old:1 +50MB +40MB +10MB +\(unused\)/);
});

test('the engine measures only on request, once for all who ask, and again when something has come or gone', async () => {
  const engine = await startEngine();
  const server = await startPortolan([engine]);
  const calls = () => engine.requests.filter(({ line }) => line === 'GET /system/df');
  expect(calls()).toEqual([]);
  await Promise.all([readUsage(server), readUsage(server)]);
  await readUsage(server);
  expect(calls()).toMatchObject([{ url: '/v1.51/system/df' }]);
  await readUsage(server, 'maxAgeSeconds: 0');
  expect(calls()).toHaveLength(2);
  engine.world.remove('job');
  await eventually(() => server.container('job')).toBeNull();
  expect((await readUsage(server)).totals[1]).toMatchObject({ count: 1, totalBytes: 1e6 });
  expect(calls()).toHaveLength(3);

  await engine.stop();
  await eventually(server.runtimes).toEqual([{ connection: 'UNREACHABLE' }]);
  const { nodes, totals } = await readUsage(server);
  for (const each of [...nodes, ...totals.slice(0, 3)])
    expect(each).toMatchObject({ totalBytes: null, problem: expect.any(String) });
  for (const [args, code] of [
    ['after: "x"', 'BAD_INPUT'],
    ['maxAgeSeconds: -1', 'BAD_INPUT'],
    [`runtimeId: "${'0'.repeat(26)}"`, 'NOT_FOUND'],
  ])
    expect(await server.client.error(`{ diskUsage(${args}) { totalCount } }`)).toMatchObject({ code });
});

describe('on PostgreSQL', () => {
  skipIf(NO_POSTGRES_REASON);

  test(
    "another server gets sizes and packages from the runtime's holder",
    { tags: ['standard'] },
    async () => {
      const [engine, cluster] = [await startEngine(), await newCluster()];
      new Disks(engine).ofImage(IMAGE).set('/lib/apk/db/installed', 'P:musl\nV:1.2.5-r0\n');
      const [holder, other] = [await cluster.join('a', [engine]), await cluster.join('b')];
      expect((await readUsage(other)).totals[0].totalBytes).toBe(90e6);
      expect(await readUsage(other)).toEqual(await readUsage(holder));
      expect((await packageLookups(other).search('musl')).found).toEqual([
        'job musl 1.2.5-r0',
        'web musl 1.2.5-r0',
      ]);
    },
  );
});
