// The engines that store a container's snapshots themselves. docker-api/interruptions.test.ts covers Docker and Podman.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { crashEnv } from '../support/cli.js';
import { DRIVERS, resetEngine, serveEngines } from '../support/drivers/all.js';
import { runWithCrashes, isPastCommitPoint, untilSettled } from '../support/interruptions.js';
import { NO_LAB_REASON } from '../support/lab.js';
import { skipIf, FULL } from '../support/prerequisites.js';
import { eventually } from '../support/portolan.js';
import { temporaryDirectory, temporaryTree } from '../support/temporary.js';

skipIf(NO_LAB_REASON);

/** Returns the status of each restore. */
async function crashRestores(name: 'containerd' | 'lxd' | 'lxc', phases?: string[]) {
  const [engine, project] = [await resetEngine(DRIVERS[name]), temporaryDirectory()];
  await engine.run('web', { binds: [{ source: project, target: '/project' }] });
  const { add, take, container, dataDir, kill } = await serveEngines([engine]);
  await add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  const write = async (text: string) => {
    await engine.sh('web', `echo ${text} > /own`);
    writeFileSync(`${project}/file`, text);
  };
  await write('early');
  const [snapshot, { id }] = [await take('web'), await container('web')];
  await kill('SIGTERM');

  const outcomes: string[] = [];
  const doomed = (env: object) => write('later').then(() => serveEngines([engine], { dataDir, env }));
  for await (const stderr of runWithCrashes(`snapshotRestore(id: "${snapshot}")`, doomed, phases)) {
    const next = await serveEngines([engine], { dataDir });
    await untilSettled(next);
    const [{ status, error }] = await next.list('operations', 'status error { message }');
    expect(status, `${stderr} ${error?.message}`).toBe(isPastCommitPoint(stderr) ? 'SUCCEEDED' : 'FAILED');
    const text = status === 'SUCCEEDED' ? 'early' : 'later';
    expect([stderr, await engine.sh('web', 'cat /own'), readFileSync(`${project}/file`, 'utf8')]).toEqual([
      stderr,
      text,
      text,
    ]);
    await eventually(() => next.list('containers', 'id state')).toEqual([{ id, state: 'RUNNING' }]);
    await next.kill('SIGTERM');
    outcomes.push(status);
  }
  return outcomes.join();
}

test('on containerd, a server that is killed early or late leaves a restore fully reverted or fully applied', async () => {
  expect(await crashRestores('containerd', ['building', 'starting'])).toMatch(/^(FAILED,)+SUCCEEDED$/);
});

test.each(['containerd', 'lxd', 'lxc'] as const)(
  'on %s, a server that is killed at any step of a restore leaves it fully applied or fully reverted',
  FULL,
  async (name) => {
    expect(await crashRestores(name)).toMatch(/^(FAILED,)+SUCCEEDED(,SUCCEEDED)*$/);
  },
);

test('removing a container after a crash does not prevent its directory from being reverted', async () => {
  const [engine, project] = [await resetEngine(DRIVERS.lxc), temporaryTree({ a: 'early' })];
  await engine.run('web', { binds: [{ source: project, target: '/project' }] });
  const { add, take, dataDir, kill } = await serveEngines([engine]);
  await add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  const snapshot = await take('web');
  await kill('SIGTERM');
  writeFileSync(`${project}/a`, 'later');

  const env = crashEnv({ CRASH_AFTER: 'rsync' });
  const doomed = await serveEngines([engine], { dataDir, env });
  await doomed.restore(snapshot).catch(() => {});
  expect(readFileSync(`${project}/a`, 'utf8')).toBe('early');
  await engine.remove('web');

  const { list } = await serveEngines([engine], { dataDir });
  await eventually(async () => (await list('operations', 'status warnings { message }'))[0]).toEqual({
    status: 'FAILED',
    warnings: [{ message: expect.stringContaining('web was not put back') }],
  });
  expect(readFileSync(`${project}/a`, 'utf8')).toBe('later');
});
