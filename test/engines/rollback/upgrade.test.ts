// A sandbox that the code of version 0.1.0 opened on real Docker, rolled back by this version.
import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { createProject, DRIVERS, serveEngines } from '../../support/drivers/all.js';
import { labEngine } from '../../support/engines.js';
import { NO_LAB_REASON, run, serveInLab } from '../../support/lab.js';
import { eventually } from '../../support/portolan.js';
import { FULL, skipIf } from '../../support/prerequisites.js';
import { FAST_STOP, FILL, listContainerStates, MODIFY_ALL } from '../../support/restores.js';
import { describeTree, sandboxLookups, TREE } from '../../support/sandboxes.js';
import { IMAGE } from '../../support/simulated/world.js';

skipIf(NO_LAB_REASON);

const COMMIT = '0eb0ff4a2e79a07ee8ef95ed16b29d07c0befe42';

/** Returns its command line. The build takes a minute or two, so it is kept for later runs. */
async function buildOldVersion() {
  const directory = join(tmpdir(), `portolan-${COMMIT}`);
  mkdirSync(directory, { recursive: true, mode: 0o755 });
  if (lstatSync(directory).uid !== process.getuid!())
    throw new Error(`${directory} belongs to another user.`);
  if (!existsSync(join(directory, 'dist/.built-from'))) {
    const archive = join(directory, 'source.tar');
    await run('git', '-C', ROOT, 'archive', '--output', archive, COMMIT);
    await run('tar', '--extract', '--file', archive, '--directory', directory);
    await run(process.execPath, join(directory, 'scripts/setup.js'));
  }
  return join(directory, 'dist/cli/main.js');
}

test.each([
  ['as root', false],
  ['as a user', true],
])(
  'a sandbox that 0.1.0 opened %s is forked and rolled back, and that can be undone',
  FULL,
  async (_, asUser) => {
    const [main, engine] = [await buildOldVersion(), await labEngine('docker')];
    const project = createProject({ asUser }, { 'src/main.js': 'early' });
    await engine.run('web', {
      ...FAST_STOP,
      Env: ['SETTING=kept'],
      HostConfig: { Binds: ['data:/data', `${project}:/project`] },
    });
    const everywhere = (script: string) =>
      engine.sh('web', `mkdir -p /own; for d in /own /data; do cd $d; ${script}; done`);
    const state = async () => [await everywhere(`${TREE}; ls /bin; echo $SETTING`), describeTree(project)];
    await everywhere(`${FILL}; rm -f /bin/vi`);

    const old = await serveInLab(['--runtime', DRIVERS.docker.runtime, '--helper-image', IMAGE], {
      asUser,
      main,
    });
    const { dataDir } = old;
    await old.add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
    const [before, { id, base }] = [await state(), await sandboxLookups(old).openSandbox(['web'])];
    await everywhere(MODIFY_ALL);
    writeFileSync(`${project}/src/main.js`, 'later');
    const later = await state();
    await old.kill('SIGTERM');
    // A volume that it read through a helper container is in another format.
    const stored = readdirSync(`${dataDir}/snapshots`, { recursive: true, encoding: 'utf8' });
    expect(stored.some((path) => path.endsWith('archive.tar'))).toBe(asUser);

    if (asUser) await engine.importHelper();
    const { verifySnapshots, rollBack, restore, fork, discard } = await serveEngines(
      [{ ...DRIVERS.docker, asUser }],
      {
        dataDir,
      },
    );
    await eventually(() => existsSync(`${dataDir}/snapshots`)).toBe(false);
    expect(await verifySnapshots()).toEqual([]);
    const [copy] = await fork(base);
    expect(await engine.sh(copy.nameOf('web'), 'cat /own/file /data/file /project/src/main.js')).toBe(
      'one\none\nearly',
    );
    await discard(copy.id);
    const { undo } = await rollBack(id);
    expect(await state()).toEqual(before);
    await restore(undo.id);
    expect(await state()).toEqual(later);
    await eventually(() => listContainerStates(engine)).toEqual(['web running']);
  },
);
