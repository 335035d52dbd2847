// A server that is killed at each step of a fork, an apply, a discard, and a snapshot with memory.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { crashEnv } from '../../support/cli.js';
import { serveEngines } from '../../support/drivers/all.js';
import { dockerDriver } from '../../support/drivers/docker.js';
import { labEngine } from '../../support/engines.js';
import { isPastCommitPoint, runWithCrashes, untilSettled } from '../../support/interruptions.js';
import { HAS_CURRENT_ENGINES, NO_LAB_REASON } from '../../support/lab.js';
import { eventually } from '../../support/portolan.js';
import { FULL, skipIf } from '../../support/prerequisites.js';
import { FAST_STOP, listContainerStates } from '../../support/restores.js';
import { temporaryTree } from '../../support/temporary.js';

skipIf(NO_LAB_REASON);

const LONG = { ...FULL, timeout: 900_000 };

async function start(daemon: 'docker' | 'podman') {
  const [engine, project] = [await labEngine(daemon), temporaryTree({ file: 'base' })];
  await engine.run('web', { ...FAST_STOP, HostConfig: { Binds: ['data:/data', `${project}:/src`] } });
  const first = await serveEngines([dockerDriver(daemon)]);
  await first.add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  const [snapshot, { dataDir }] = [await first.take('web'), first];
  await first.kill('SIGTERM');
  const serve = (env = {}) => serveEngines([dockerDriver(daemon)], { dataDir, env });
  const before = await engine.listing();

  async function expectNothingLeft(server: Awaited<ReturnType<typeof serve>>, stderr: string) {
    const readLeftovers = async () => ({
      stderr,
      engine: await engine.listing(),
      copies: existsSync(`${dataDir}/forks`) ? readdirSync(`${dataDir}/forks`) : [],
      snapshots: readdirSync(`${dataDir}/repository/snapshots`),
      resources: (await server.list('resources', 'displayName')).filter(({ displayName }) =>
        displayName.includes('fork'),
      ),
    });
    await eventually(readLeftovers).toEqual({
      stderr,
      engine: before,
      copies: [],
      snapshots: [snapshot],
      resources: [],
    });
  }
  return { engine, project, snapshot, serve, expectNothingLeft };
}

type Server = Awaited<ReturnType<typeof serveEngines>>;

async function discardOpenForks({ list, discard }: Server) {
  for (const { id, sandboxState } of await list('sandboxes', 'id sandboxState'))
    if (sandboxState === 'OPEN') await discard(id);
}

test('a fork that is killed at any step leaves nothing, or is whole', LONG, async () => {
  const { snapshot, serve, expectNothingLeft } = await start('docker');
  let crashes = 0;
  for await (const stderr of runWithCrashes(`snapshotFork(id: "${snapshot}")`, serve)) {
    const next = await serve();
    await untilSettled(next);
    const open = (await next.list('sandboxes', 'sandboxState')).filter(
      ({ sandboxState }) => sandboxState === 'OPEN',
    );
    expect([stderr, open.length]).toEqual([stderr, isPastCommitPoint(stderr) ? 1 : 0]);
    await discardOpenForks(next);
    await expectNothingLeft(next, stderr);
    await next.kill('SIGTERM');
    crashes++;
  }
  expect(crashes).toBeGreaterThan(10);
});

test.each(['docker', 'podman'] as const)(
  'a discard that is killed is finished on %s',
  LONG,
  async (daemon) => {
    const { snapshot, serve, expectNothingLeft } = await start(daemon);
    for (const step of ['/containers/', '/volumes/']) {
      const maker = await serve();
      const [{ id }] = await maker.fork(snapshot);
      await maker.kill('SIGTERM');
      const doomed = await serve(crashEnv({ CRASH_AFTER: step }));
      await expect(doomed.discard(id)).rejects.toThrow(/./);
      const { stderr } = await doomed.kill('SIGKILL');
      expect(stderr).toContain('Crashed after DELETE');
      const next = await serve();
      await expectNothingLeft(next, stderr);
      await next.kill('SIGTERM');
    }
  },
);

test('an apply that is killed is reverted or finished', LONG, async () => {
  const { engine, project, snapshot, serve } = await start('docker');
  const maker = await serve();
  const [{ id, nameOf }] = await maker.fork(snapshot);
  await engine.sh(nameOf('web'), 'printf fork > /src/file');
  await maker.kill('SIGTERM');
  for await (const stderr of runWithCrashes(`sandboxApply(id: "${id}")`, serve, [
    'saving',
    'swapping',
    'starting',
  ])) {
    const next = await serve();
    await untilSettled(next);
    expect([stderr, readFileSync(`${project}/file`, 'utf8')]).toEqual([
      stderr,
      isPastCommitPoint(stderr) ? 'fork' : 'base',
    ]);
    expect(await listContainerStates(engine)).toEqual(['web running', `${nameOf('web')} running`]);
    await next.kill('SIGTERM');
  }
});

// oxlint-disable-next-line vitest/no-conditional-tests -- a skip would fail a strict run
if (HAS_CURRENT_ENGINES)
  test('processes that a killed server has checkpointed are resumed', LONG, async () => {
    const { engine, serve } = await start('podman');
    await engine.sh('web', 'echo kept > /dev/shm/file');
    const doomed = await serve(crashEnv({ CRASH_AFTER: '/checkpoint' }));
    await expect(
      doomed.operate('snapshotCreate(input: { resources: ["web"], memory: true })'),
    ).rejects.toThrow(/./);
    expect((await doomed.kill('SIGKILL')).stderr).toContain('Crashed after');
    expect((await engine.inspect('web')).State.Running).toBe(false);
    await untilSettled(await serve());
    expect(await engine.sh('web', 'cat /dev/shm/file')).toBe('kept');
  });
