// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect, onTestFinished } from 'vitest';
import { DEFAULT_HELPER_IMAGE } from '../../../src/snapshots/access/helpers.js';
import { onLanes } from '../../support/lanes.js';
import { IMAGE } from '../../support/simulated/world.js';

onLanes((test) => {
  test(
    "without a registry, the helper runs the server's own Node, also after a prune has deleted that image",
    {
      on: ['docker, as a user', 'podman, as a user', 'rootless podman'],
      standard: 'docker, as a user',
      helperImage: DEFAULT_HELPER_IMAGE,
    },
    async ({ engine, run, openSandbox, rollBack }) => {
      const removeImage = () => engine.cli('rmi', `portolan-helper:node-${process.versions.node}`);
      await run('web', '-v data:/data --network none');
      await engine.sh('web', 'echo early | tee /own > /data/file');
      const { id } = await openSandbox(['web']);
      await engine.sh('web', 'echo later | tee /own > /data/file');
      await removeImage();
      onTestFinished(async () => {
        await removeImage();
      });
      await rollBack(id);
      expect(await engine.sh('web', 'cat /own /data/file')).toBe('early\nearly');
    },
  );

  test(
    'a helper image without Node is refused when the snapshot is taken, with advice',
    { on: ['docker, as a user', 'podman, as a user'], helperImage: IMAGE },
    async ({ run, mutationError }) => {
      await run('web', '--network none');
      expect(await mutationError('snapshotCreate(input: { resources: ["web"] })')).toMatchObject({
        code: 'UNSUPPORTED',
        message: expect.stringMatching(/has no node.*--helper-image/),
      });
    },
  );
});
