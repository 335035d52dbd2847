import { chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { emptied, onEveryEngine, watching } from '../../support/drivers/all.js';
import { eventually } from '../../support/portolan.js';
import { FILL, VANDALISE } from '../../support/restores.js';
import { TREE, treeOf } from '../../support/sandboxes.js';
import { temporaryTree } from '../../support/temporary.js';

onEveryEngine((engine) => {
  /** A container with a directory of the host that is kept. */
  async function start() {
    await emptied(engine);
    const project = temporaryTree({});
    chmodSync(project, 0o777);
    await engine.run('web', {
      env: { PASSWORD: 'hunter2' },
      labels: { tier: 'front' },
      binds: [{ source: project, target: '/project' }],
    });
    const server = await watching([engine]);
    await server.add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
    const [{ canCheckpoint }, { domains, warnings }] = [
      await server.container('web', 'canCheckpoint'),
      await server.plan('web'),
    ];
    expect(domains.map(({ strategy }) => strategy)).toEqual([
      canCheckpoint ? 'SNAPSHOT' : 'NONE',
      'COPY_ON_WRITE',
    ]);
    // Some engines give each container a tmpfs unasked.
    expect(warnings.filter(({ message }) => !message.startsWith('The tmpfs'))).toEqual(
      canCheckpoint ? [] : [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('web') }],
    );
    return { project, canCheckpoint, ...server };
  }

  test('a restore brings back all that was there and its undo all that it replaced, or it touches nothing', async () => {
    const { project, canCheckpoint, take, restore, refusalOf, diff, drop, list, container, dataDir } =
      await start();
    const own = (script: string) => engine.sh('web', `mkdir -p /own; cd /own; ${script}`);
    const state = async () => ({
      own: await own(`${TREE}; ls /bin; echo $PASSWORD`),
      project: treeOf(project),
      seen: await own('cat /project/file'),
    });
    const fields = 'id state label(key: "tier") mounts { source target }';
    await own(`${FILL}; rm /bin/vi`);
    writeFileSync(`${project}/file`, 'early');
    const [before, facts, snapshot] = [await state(), await container('web', fields), await take('web')];

    await own(`${VANDALISE}; rm /bin/ed; touch /bin/vi`);
    writeFileSync(`${project}/file`, 'later');
    const later = await state();
    if (!canCheckpoint) {
      expect([(await refusalOf(`snapshotRestore(id: "${snapshot}")`)).code, await state()]).toEqual([
        'UNSUPPORTED',
        later,
      ]);
      return;
    }
    const changes = await diff(snapshot);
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

    for (const { id } of await list('snapshots', 'id')) await drop(id);
    expect([await state(), readdirSync(`${dataDir}/snapshots`)]).toEqual([later, []]);
    await engine.stop('web');
    await engine.start?.('web');
    if (engine.start) expect(await state()).toEqual(later);
    await engine.remove('web');
    await eventually(() => engine.captures(), { timeout: 60_000 }).toEqual([]);
  });

  const { pause, start: startAgain } = engine;
  if (pause && startAgain) {
    test('a container is restored to the state that it was saved in', async () => {
      const { take, restore, container } = await start();
      const settle = (state: string) => eventually(() => container('web', 'state')).toEqual({ state });
      await engine.sh('web', 'echo stopped > /mark');
      await engine.stop('web');
      await settle('STOPPED');
      const stopped = await take('web');
      await startAgain('web');
      await engine.sh('web', 'echo paused > /mark');
      await pause('web');
      await settle('PAUSED');

      const paused = await restore(stopped);
      // A container that was made anew has never run.
      await settle(expect.stringMatching(/^(STOPPED|CREATED)$/));
      await startAgain('web');
      expect(await engine.sh('web', 'cat /mark')).toBe('stopped');
      await restore(paused);
      await settle('PAUSED');
      await engine.resume!('web');
      expect(await engine.sh('web', 'cat /mark')).toBe('paused');
    });
  }
});
