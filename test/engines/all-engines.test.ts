// One server on all of the lab's engines.
import { chmodSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../../src/engines/discovery/diagnose.js';
import { DRIVERS, resetEngine, serveEngines } from '../support/drivers/all.js';
import { LXC_PATH } from '../support/drivers/lxc.js';
import { inLabDirectory, lab, NO_LAB_REASON, signalDaemon } from '../support/lab.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { temporaryTree } from '../support/temporary.js';

skipIf(NO_LAB_REASON);

const ENGINES = Object.entries(DRIVERS);
const NAMES = ENGINES.map(([name]) => `in-${name}`).toSorted();
/** The containerd that Docker starts for itself. */
const DOCKERS_OWN = 'containerd=/run/docker/containerd/containerd.sock';

async function runOneOnEach(spec = {}) {
  for (const [, driver] of ENGINES) await resetEngine(driver);
  for (const [name, driver] of ENGINES) await driver.run(`in-${name}`, spec);
}

const namesIn = async ({ list }) =>
  (await list('containers', 'containerName')).map(({ containerName }): string => containerName).toSorted();

test('no container is listed twice, one search covers all engines, and a shared directory is equivalent in each', async () => {
  const source = temporaryTree({ 'main.c': '' });
  chmodSync(source, 0o755);
  await runOneOnEach({ binds: [{ source, target: '/app' }] });
  const server = await serveEngines(Object.values(DRIVERS), { flags: ['--runtime', DOCKERS_OWN] });
  expect(await server.runtimes('connection notices')).toEqual(
    Array.from({ length: ENGINES.length + 1 }, () => ({ connection: 'LIVE', notices: [] })),
  );
  expect(await namesIn(server)).toEqual(NAMES);

  const placements = Object.entries(
    await server.where('sh', { includeHosts: false, sees: { path: source } }),
  );
  expect(
    placements.map(([name, { satisfied, view }]) => `${name} ${satisfied} ${view.path}`).toSorted(),
  ).toEqual(NAMES.map((name) => `${name} true /app`));
  const { id } = await server.add({ fsDirectory: { path: source } });
  await eventually(() => server.equivalents(id)).toEqual(NAMES.map((name) => `${name}:/app`));
  expect(await server.equivalents(await server.rootOf('in-docker', '/app'))).toContain('in-lxd:/app');
});

test('engines that hang or die block no other engine and no query', FULL, async () => {
  await runOneOnEach();
  // Far beyond the test's own limit, so whatever waited for a hung engine would fail it.
  const server = await serveEngines(Object.values(DRIVERS), { flags: ['--engine-timeout', '1h'] });
  for (const daemon of ['docker', 'containerd', 'lxd']) {
    onTestFinished(async () => {
      await signalDaemon(daemon, 'CONT');
    });
    await signalDaemon(daemon, 'STOP');
  }
  await lab('stop', 'podman', 'KILL');

  await DRIVERS.lxc.run('late');
  await eventually(() => namesIn(server)).toEqual([...NAMES, 'late']);
  const placements = Object.entries(await server.where('sh', { includeHosts: false }));
  expect(placements.flatMap(([name, { satisfied }]) => (satisfied ? [name] : [])).toSorted()).toEqual([
    'in-lxc',
    'late',
  ]);
  expect(Object.fromEntries(placements)['in-lxd']).toMatchObject({
    verdict: 'UNREADABLE',
    reason: expect.stringContaining('may be hung'),
  });
  const presences = async () =>
    (await server.list('containers', 'presence'))
      .map(({ presence }): string => presence)
      .toSorted()
      .join();
  await eventually(presences, { timeout: 60_000 }).toBe('PRESENT,PRESENT,STALE,STALE,STALE,STALE,STALE');

  for (const daemon of ['docker', 'containerd', 'lxd']) await signalDaemon(daemon, 'CONT');
  await lab('up', 'podman');
  await eventually(presences, { timeout: 60_000 }).not.toContain('STALE');
});

test('each engine is found at its default location, and `doctor` says what is wrong with another', async () => {
  for (const [, driver] of ENGINES) await resetEngine(driver);
  const root = temporaryTree({
    'var/run/docker.sock': `-> ${inLabDirectory('docker.sock')}`,
    'run/podman/podman.sock': `-> ${inLabDirectory('podman.sock')}`,
    'run/containerd/containerd.sock': `-> ${inLabDirectory('containerd.sock')}`,
    'run/crio/crio.sock': `-> ${inLabDirectory('containerd.sock')}`,
    'var/lib/lxd': `-> ${inLabDirectory('lxd')}`,
    'var/lib/lxc': `-> ${LXC_PATH}`,
  });
  const { runtimes } = await startPortolan([], {}, { env: {}, home: root, root });
  expect(
    (await runtimes('engineType connection'))
      .map(({ engineType, connection }) => `${engineType} ${connection}`)
      .toSorted(),
  ).toEqual(ENGINES.map(([, { engineType }]) => `${engineType} LIVE`).toSorted());

  // This process is outside the lab's network namespace.
  await DRIVERS.lxc.run('web');
  const mixedUp = temporaryTree({ 'lxd/unix.socket': `-> ${inLabDirectory('docker.sock')}` });
  const env = {
    CONTAINERD_ADDRESS: inLabDirectory('podman.sock'),
    CONTAINER_RUNTIME_ENDPOINT: inLabDirectory('lxd/unix.socket'),
    LXD_DIR: `${mixedUp}/lxd`,
    INCUS_DIR: `${mixedUp}/incus`,
    LXC_PATH,
  };
  const { engines } = await diagnose([], { env, home: mixedUp, root: mixedUp }, 20_000);
  expect(
    engines
      .filter(({ status }) => status !== 'absent')
      .map(({ source, status, detail }) => `${source} ${status}: ${detail}`),
  ).toEqual([
    expect.stringMatching(/^CONTAINERD_ADDRESS failed: .* is not containerd/),
    expect.stringMatching(/^CONTAINER_RUNTIME_ENDPOINT failed: .* does not serve CRI v1/),
    expect.stringMatching(/^LXD_DIR failed: .* as LXD would/),
    expect.stringMatching(/^INCUS_DIR failed: There is no socket/),
    expect.stringMatching(/^LXC_PATH failed: web .* cannot reach it from here/),
  ]);
});
