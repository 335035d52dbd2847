// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect, onTestFinished } from 'vitest';
import { LAB_UID, runInLab } from '../../support/lab.js';
import { MAIN_LANES, onLanes } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { listContainerStates } from '../../support/restores.js';
import { temporaryDirectory } from '../../support/temporary.js';

/** A file system of 16 MB, which is mounted only in the lab. */
async function createDataDir(asUser: boolean) {
  const directory = temporaryDirectory();
  await runInLab(
    'mount',
    '-t',
    'tmpfs',
    '-o',
    `size=16m,mode=700,uid=${asUser ? LAB_UID : 0}`,
    'tmpfs',
    directory,
  );
  onTestFinished(async () => {
    await runInLab('umount', '--lazy', directory);
  });
  return directory;
}

onLanes((test) => {
  test(
    'with no room for the undo, a restore is refused before anything is stopped, and a snapshot fails with nothing lost',
    { on: MAIN_LANES, standard: 'docker', createDataDir },
    async ({ engine, run, take, mutationError, restore, dataDir }) => {
      await run('web', '-v data:/data');
      const read = () => engine.sh('web', 'cat /own /data/file');
      await engine.sh('web', 'echo early | tee /own /data/file');
      const snapshot = await take('web');
      await engine.sh('web', 'echo later | tee /own /data/file; head -c 30000000 /dev/urandom > /data/big');
      const { StartedAt } = (await engine.inspect('web')).State;

      for (const call of [
        `snapshotRestore(id: "${snapshot}")`,
        'snapshotCreate(input: { resources: ["web"] })',
      ]) {
        expect(await mutationError(call)).toMatchObject({
          code: 'LIMIT_EXCEEDED',
          message: expect.stringContaining('disk is full'),
        });
        expect([(await engine.inspect('web')).State.StartedAt, await read()]).toEqual([
          StartedAt,
          'later\nlater',
        ]);
        await eventually(() => listContainerStates(engine)).toEqual(['web running']);
        await eventually(() => runInLab('ls', `${dataDir}/repository/snapshots`)).toBe(snapshot);
      }
      await engine.sh('web', 'rm /data/big');
      await restore(snapshot);
      expect(await read()).toBe('early\nearly');
    },
  );
});
