import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { emptied, onEveryEngine, watching } from '../../support/drivers/all.js';
import { eventually } from '../../support/portolan.js';
import { FILL, VANDALISE } from '../../support/restores.js';
import { TREE, treeOf } from '../../support/sandboxes.js';
import { temporaryTree } from '../../support/temporary.js';

onEveryEngine((engine) => {
  /** A container with a directory of the host that is kept. Null where its engine keeps no containers, and says so. */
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
    expect(warnings).toEqual(
      canCheckpoint ? [] : [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('web') }],
    );
    return { project, canCheckpoint, ...server };
  }

  test('a restore brings back all that the plan names, and its undo all that it replaced', async () => {
    const { project, canCheckpoint, take, restore, diff, drop, list, container, dataDir } = await start();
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
    const changes = await diff(snapshot);
    if (canCheckpoint)
      expect(changes).toEqual(
        expect.arrayContaining([
          'MODIFIED /own/file',
          'DELETED /own/.dot',
          'ADDED /own/since/new',
          'DELETED /bin/ed',
          'ADDED /bin/vi',
        ]),
      );
    expect(changes.filter((change) => /large|busybox/.test(change))).toEqual([]);

    const undo = await restore(snapshot);
    expect(await state()).toEqual(canCheckpoint ? before : { ...before, own: later.own });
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
      await settle('STOPPED');
      await startAgain('web');
      expect(await engine.sh('web', 'cat /mark')).toBe('stopped');
      await restore(paused);
      await settle('PAUSED');
      await engine.resume!('web');
      expect(await engine.sh('web', 'cat /mark')).toBe('paused');
    });
  }

  test('a server that is killed at any step of a restore leaves all of it done, or none', async () => {
    const { project, canCheckpoint, take, container, dataDir, kill } = await start();
    const write = async (text: string) => {
      await engine.sh('web', `echo ${text} > /own`);
      writeFileSync(`${project}/file`, text);
    };
    await write('early');
    const [snapshot, { id }] = [await take('web'), await container('web')];
    await kill('SIGTERM');

    const outcomes: string[] = [];
    for (let step = 1; ; step++) {
      await write('later');
      const env = { CRASH_AT: String(step), NODE_OPTIONS: `--import=${ROOT}test/support/crash.js` };
      const doomed = await watching([engine], { dataDir, env });
      const survived = await doomed.restore(snapshot).catch(() => null);
      const { stderr } = await doomed.kill('SIGKILL');
      if (survived) break;
      expect(stderr).toContain('Crashed after');

      const next = await watching([engine], { dataDir });
      await eventually(() => next.list('operations', 'status')).not.toContainEqual({ status: 'RUNNING' });
      const [{ status }] = await next.list('operations', 'status');
      const text = status === 'SUCCEEDED' ? 'early' : 'later';
      expect([stderr, await engine.sh('web', 'cat /own'), readFileSync(`${project}/file`, 'utf8')]).toEqual([
        stderr,
        canCheckpoint ? text : 'later',
        text,
      ]);
      await eventually(() => next.list('containers', 'id state')).toEqual([{ id, state: 'RUNNING' }]);
      await next.kill('SIGTERM');
      outcomes.push(status);
    }
    expect(outcomes.join()).toMatch(/^(FAILED,)+SUCCEEDED(,SUCCEEDED)*$/);
  }, 900_000);
});
