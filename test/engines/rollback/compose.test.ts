// A Compose project, after what people do with Compose between a snapshot and its restore.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { OWN_IMAGE, type LabEngine } from '../../support/engines.js';
import { inLabDirectory, run } from '../../support/lab.js';
import { codesOf, MAIN_LANES, onLanes } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { listContainerStates } from '../../support/restores.js';
import { temporaryDirectory } from '../../support/temporary.js';

/** The project `shop`, whose service `app` gets its volume from the service `db`. */
function createProject(engine: LabEngine) {
  const file = `${temporaryDirectory()}/compose.yml`;
  const compose = (...args: string[]) =>
    run(
      'env',
      `DOCKER_HOST=${engine.endpoint}`,
      inLabDirectory('bin/docker-compose'),
      '-p',
      'shop',
      '-f',
      file,
      ...args,
    );
  const sh = async (service: string, script: string) =>
    engine.sh(
      await engine.cli('ps', '--quiet', '--filter', `label=com.docker.compose.service=${service}`),
      script,
    );
  return {
    compose,
    /** A new image under the same tag, a new setting, and new data. */
    async deploy(version: string) {
      await engine.importOwnImage(version);
      const common = { image: OWN_IMAGE, stop_signal: 'SIGKILL', environment: { SETTING: version } };
      const services = {
        db: { ...common, volumes: ['data:/data'] },
        app: { ...common, volumes_from: ['db'] },
      };
      writeFileSync(file, JSON.stringify({ services, volumes: { data: {} } }));
      await compose('up', '--detach');
      await sh('app', `echo ${version} | tee /own /data/file`);
    },
    /** The version of the image, the setting, the container's own file, and the volume as each service sees it. */
    read: async () =>
      `${await sh('app', 'echo $(cat /version) $SETTING $(cat /own /data/file)')} ${await sh('db', 'cat /data/file')}`,
  };
}

onLanes((test) => {
  test(
    'a bad deploy is rolled back to the old code and data, and that can be undone',
    { on: [...MAIN_LANES, 'docker with the containerd store'], standard: 'docker' },
    async ({ engine, openSandbox, rollBack, restore, readSnapshot }) => {
      const { deploy, read } = createProject(engine);
      await deploy('1');
      const [states, { id, base }] = [await listContainerStates(engine), await openSandbox(['shop'])];
      await deploy('2');
      expect(await read()).toBe('2 2 2 2 2');

      const { restorePlan } = await readSnapshot(
        base,
        'restorePlan { needsForce replaces { id } warnings { code } }',
      );
      expect([restorePlan.needsForce, restorePlan.replaces.length]).toEqual([false, 2]);
      expect(codesOf(restorePlan)).toContain('IMAGE_MOVED');
      const rollback = await rollBack(id);
      expect(await read()).toBe('1 1 1 1 1');
      expect(codesOf(rollback)).toContain('IMAGE_MOVED');

      await restore(rollback.undo.id);
      expect(await read()).toBe('2 2 2 2 2');
      await eventually(() => listContainerStates(engine)).toEqual(states);
    },
  );

  test(
    'a project comes back after `down` and after `down -v`, and Compose still takes it for its own',
    { on: MAIN_LANES, standard: 'docker' },
    async ({ engine, take, operate, list }) => {
      const { compose, deploy, read } = createProject(engine);
      const empty = await engine.listing();
      await deploy('1');
      const [states, snapshot] = [await listContainerStates(engine), await take('shop')];

      const expected = [snapshot];
      for (const flags of [[], ['--volumes']]) {
        await compose('down', ...flags);
        const restore = await operate(`snapshotRestore(id: "${snapshot}")`);
        expect(await read()).toBe('1 1 1 1 1');
        expect(codesOf(restore)).not.toContain('IMAGE_MOVED');
        await eventually(() => listContainerStates(engine)).toEqual(states);
        expected.push(...(restore.undo ? [restore.undo.id] : []));
      }
      expect((await list('snapshots', 'id')).map(({ id }) => id)).toEqual(expected);

      await compose('down', '--volumes');
      expect(await engine.listing()).toEqual({ ...empty, images: expect.anything() });
    },
  );
});
