import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resetEngine, onEnginesThat, createProject, type serveEngines } from '../../support/drivers/all.js';
import type { Driver } from '../../support/drivers/driver.js';
import { eventually } from '../../support/portolan.js';
import { FILL, listRepository, MODIFY_ALL } from '../../support/restores.js';
import { TREE, describeTree } from '../../support/sandboxes.js';

/** A container with files of its own, and a host directory that snapshots cover. */
async function start(engine: Driver, watch: () => ReturnType<typeof serveEngines>) {
  await resetEngine(engine);
  if (engine.asUser) await engine.importHelper?.();
  const project = createProject(engine, { file: 'early' });
  await engine.run('web', {
    env: { PASSWORD: 'hunter2' },
    labels: { tier: 'front' },
    binds: [{ source: project, target: '/project' }],
  });
  const own = (script: string) => engine.sh('web', `mkdir -p /own; cd /own; ${script}`);
  await own(`${FILL}; rm /bin/vi`);
  const server = await watch();
  await server.add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  expect(await server.container('web', 'canCheckpoint')).toEqual({ canCheckpoint: engine.canCheckpoint });
  const { domains, warnings } = await server.plan('web');
  return {
    ...server,
    strategies: domains.map(({ strategy }) => strategy),
    // Some engines add a tmpfs to each container by default.
    warnings: warnings.filter(({ message }) => !message.startsWith('The tmpfs')),
    state: async () => ({
      own: await own(`${TREE}; ls /bin; echo $PASSWORD`),
      project: describeTree(project),
      seen: await own('cat /project/file'),
    }),
    vandalise: async () => {
      await own(`${MODIFY_ALL}; rm /bin/ed; touch /bin/vi`);
      writeFileSync(`${project}/file`, 'later');
    },
  };
}

onEnginesThat(
  ({ canCheckpoint }) => canCheckpoint,
  (engine, watch) => {
    test('a restore brings back the saved state, and its undo the replaced state', async () => {
      const { strategies, warnings, state, vandalise, take, restore, diff, drop, list, container, dataDir } =
        await start(engine, watch);
      expect([strategies, warnings]).toEqual([['SNAPSHOT', 'COPY_ON_WRITE'], []]);
      const fields = 'id state label(key: "tier") mounts { source target }';
      const [before, facts, snapshot] = [await state(), await container('web', fields), await take('web')];

      await vandalise();
      const [later, changes] = [await state(), await diff(snapshot)];
      expect(changes).toEqual(
        expect.arrayContaining([
          'UPDATED /own/file',
          'REMOVED /own/.dot',
          'ADDED /own/since/new',
          'REMOVED /bin/ed',
          'ADDED /bin/vi',
        ]),
      );
      expect(changes.filter((change) => /large|busybox/.test(change))).toEqual([]);

      const undo = await restore(snapshot);
      expect(await state()).toEqual(before);
      expect(await container('web', fields)).toEqual(facts);
      await restore(undo);
      expect(await state()).toEqual(later);
      expect(await engine.names()).toEqual(['web']);

      // The container must not depend on what is deleted.
      for (const { id } of await list('snapshots', 'id')) await drop(id);
      await engine.stop('web');
      await engine.start!('web');
      expect([await state(), listRepository(dataDir)]).toEqual([later, { snapshots: [], packs: [] }]);
      await engine.remove('web');
      await eventually(() => engine.listEngineSnapshots(), { timeout: 60_000 }).toEqual([]);
    });

    test('a container is restored to the state that it was saved in', async () => {
      const { take, restore, container } = await start(engine, watch);
      const settle = (state: string) => eventually(() => container('web', 'state')).toEqual({ state });
      await engine.sh('web', 'echo stopped > /mark');
      await engine.stop('web');
      await settle('STOPPED');
      const stopped = await take('web');
      await engine.start!('web');
      await engine.sh('web', 'echo paused > /mark');
      await engine.pause!('web');
      await settle('PAUSED');

      const paused = await restore(stopped);
      await settle('STOPPED');
      await engine.start!('web');
      expect(await engine.sh('web', 'cat /mark')).toBe('stopped');
      await restore(paused);
      await settle('PAUSED');
      await engine.resume!('web');
      expect(await engine.sh('web', 'cat /mark')).toBe('paused');
    });
  },
);

onEnginesThat(
  ({ canCheckpoint }) => !canCheckpoint,
  (engine, watch) => {
    test('the plan warns that the container is not covered, and a restore brings back only its directory', async () => {
      const { strategies, warnings, state, vandalise, take, operate } = await start(engine, watch);
      expect([strategies, warnings]).toEqual([
        ['NONE', 'COPY_ON_WRITE'],
        [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('web') }],
      ]);
      const [before, snapshot] = [await state(), await take('web')];
      await vandalise();
      const later = await state();
      expect((await operate(`snapshotRestore(id: "${snapshot}")`)).warnings).toContainEqual({
        code: 'NOT_RESTORED',
        message: expect.stringContaining('web'),
      });
      expect(await state()).toEqual({ ...before, own: later.own });
    });
  },
);
