// A container that still exists is stopped, given its files back, and started.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { untilSettled } from '../../support/interruptions.js';
import { ALL_LANES, MAIN_LANES, onLanes } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { Replica } from '../../support/replica.js';
import { FAST_STOP, FILL, listContainerStates, listRepository, MODIFY_ALL } from '../../support/restores.js';
import { TREE } from '../../support/sandboxes.js';

onLanes((test) => {
  test(
    'a container keeps its id, its settings and its log, and no image is made of it',
    { on: ALL_LANES, standard: 'docker' },
    async ({ engine, asUser, client, plan, take, restore, container, events }) => {
      // Through Docker's API, which on Podman gives other defaults than its own.
      await engine.run('web', {
        ...FAST_STOP,
        Cmd: ['sh', '-c', 'echo started; exec sleep 86400'],
        HostConfig: { Binds: ['named:/named', 'seeded:/sbin'], RestartPolicy: { Name: 'unless-stopped' } },
      });
      const everywhere = (script: string) =>
        engine.sh('web', ['/own', '/named'].map((at) => `mkdir -p ${at}; cd ${at}; ${script}`).join('\n'));
      async function state() {
        const { Id, Image, Config, HostConfig } = await engine.inspect('web');
        const settings = { ...HostConfig, Binds: HostConfig.Binds.toSorted() };
        return { Id, Image, Config, settings, trees: await everywhere(`${TREE}; ls -A /sbin`) };
      }
      await everywhere(`${FILL}; rm -f /sbin/init`);
      const copy = asUser ? 'copy through a helper container' : 'copy';
      expect((await plan('web')).domains.map(({ mechanism }) => mechanism)).toEqual([
        'writable layer',
        copy,
        copy,
      ]);
      const images = await engine.cli('images', '--all', '--quiet');
      const [before, snapshot, { id }] = [await state(), await take('web'), await container('web')];
      await everywhere(MODIFY_ALL);
      const later = await state();

      const replica = new Replica({ types: ['CONTAINER_INSTANCE'], search: 'web' });
      await eventually(() => container('web', 'state')).toEqual({ state: 'RUNNING' });
      await sleep(1000);
      replica.follow(client);
      const published = await events();
      await eventually(() => replica.changes).toHaveLength(1);
      const undo = await restore(snapshot);
      expect(await state()).toEqual(before);
      await eventually(() => published.of('web')).toMatchObject([
        { action: 'EXITED', resourceId: id },
        { action: 'STARTED', resourceId: id },
      ]);
      expect(replica.changes.map(({ kind, resourceId }) => [kind, resourceId])).toEqual([
        ['ADDED', id],
        ['UPDATED', id],
      ]);

      await restore(undo);
      expect(await state()).toEqual(later);
      await eventually(() => engine.cli('logs', 'web')).toBe('started\nstarted\nstarted');
      await eventually(() => listContainerStates(engine)).toEqual(['web running']);
      expect(await engine.cli('images', '--all', '--quiet')).toBe(images);
    },
  );

  test(
    'a snapshot of several containers is taken at one point in time',
    { on: MAIN_LANES, standard: 'docker' },
    async ({ engine, run, take, restore }) => {
      for (const name of ['one', 'two'])
        await run(name, '-v data:/data', {
          script: `i=0; while :; do i=$((i+1)); echo $i >> /data/${name}; echo $i >> /count; usleep 2000; done`,
        });
      await restore(await take('one', 'two'));
      // Each counts from 1 again after the restore, which shows where the snapshot ended.
      for (const name of ['one', 'two']) {
        const lengthOf = async (file: string) =>
          (await engine.sh(name, `sleep 0.1; cat ${file}`)).split('\n').lastIndexOf('1');
        expect([0, 1]).toContain((await lengthOf(`/data/${name}`)) - (await lengthOf('/count')));
      }
    },
  );

  test(
    'a container that fails to start after a restore is reverted, with its storage',
    { on: MAIN_LANES, standard: 'docker' },
    async ({ engine, take, mutationError, container }) => {
      await engine.run('web', { ...FAST_STOP, Cmd: ['/sbin/init'], HostConfig: { Binds: ['data:/data'] } });
      await engine.sh('web', 'echo early > /data/file; mv /sbin/init /init');
      const broken = await take('web');
      await engine.sh('web', 'echo later > /data/file; mv /init /sbin/init');
      const before = await container('web', 'id containerId');
      expect(await mutationError(`snapshotRestore(id: "${broken}")`)).toMatchObject({
        message: expect.stringContaining('as it was before'),
      });
      expect([await container('web', 'id containerId'), await engine.sh('web', 'cat /data/file')]).toEqual([
        before,
        'later',
      ]);
      await eventually(() => listContainerStates(engine)).toEqual(['web running']);
    },
  );

  test(
    'nothing is lost if an export keeps the container mounted during a restore',
    { on: ALL_LANES, standard: 'docker' },
    async ({ engine, run, take, operate, readOperation, restore, list }) => {
      await run('web');
      // More than the sockets buffer, so that the export stays open.
      await engine.sh('web', 'head -c 20000000 /dev/zero > /big; mkdir /own; echo early | tee /own/a /own/b');
      const read = () => engine.sh('web', 'cd /own; grep . *');
      const [before, snapshot] = [await read(), await take('web')];
      await engine.sh('web', 'rm /own/b; echo later | tee /own/a /own/c');
      const later = await read();

      const request = get({ socketPath: engine.socketPath, path: '/containers/web/export', agent: false });
      onTestFinished(() => void request.destroy());
      const [response] = await once(request, 'response');
      const starting = operate(`snapshotRestore(id: "${snapshot}", wait: false)`);
      const settled = starting.then(() => untilSettled({ list }));
      // The restore may wait for the export, as the engine's own calls do.
      await Promise.race([settled, sleep(2000)]);
      await once(response.resume(), 'end');
      await settled;

      const { error, undo } = await readOperation((await starting).id);
      // Or it may refuse, if it changes nothing and can be repeated.
      expect([error?.code, await read()]).toEqual(error ? ['CONFLICT', later] : [undefined, before]);
      const undoId = error ? await restore(snapshot) : undo.id;
      expect(await read()).toBe(before);
      await restore(undoId);
      expect(await read()).toBe(later);
    },
  );

  test(
    'a container that is started during its restore is restored, and what it wrote meanwhile is saved',
    { on: ALL_LANES, standard: 'docker' },
    async ({ engine, run, take, operate, readOperation, list, diff }) => {
      await run('web', '', {
        script: 'f=run-$(cat /proc/sys/kernel/random/uuid); touch /$f; echo $f; exec sleep 86400',
      });
      // Writing these back keeps the container stopped for a while.
      await engine.sh('web', 'mkdir /own; cd /own; for i in $(seq 1000); do echo early > $i; done');
      const snapshot = await take('web');
      await engine.sh('web', 'cd /own; for i in $(seq 1000); do echo later > $i; done');

      const { id } = await operate(`snapshotRestore(id: "${snapshot}", wait: false)`);
      await eventually(async () => (await engine.inspect('web')).State.Running).toBe(false);
      // Podman refuses a start while the container is still stopping.
      await eventually(() => engine.act('web', 'start').then(() => true)).toBe(true);
      await untilSettled({ list });
      expect(await readOperation(id)).toMatchObject({ status: 'SUCCEEDED', error: null });
      expect(await engine.sh('web', 'cat /own/* | uniq -c')).toBe('1000 early');

      const written = (await engine.cli('logs', 'web')).split('\n');
      const kept = [await engine.sh('web', 'ls /')];
      for (const other of await list('snapshots', 'id'))
        kept.push(...(await diff(snapshot, `to: "${other.id}", include: ["run-*"]`)));
      expect(written.filter((name) => !kept.join().includes(name))).toEqual([]);
    },
  );

  test(
    'the 130th sandbox on one container works like the first, and deleting all snapshots empties the repository',
    { on: ['docker'] },
    async ({ engine, run, openSandbox, rollBack, list, drop, dataDir }) => {
      await run('web', '--network none');
      const [{ Id, Image }, { images }] = [await engine.inspect('web'), await engine.listing()];
      for (let round = 1; round <= 130; round++) {
        await engine.sh('web', `echo ${round} >> /rounds`);
        const { id } = await openSandbox(['web']);
        await engine.sh('web', 'echo undone >> /rounds');
        await rollBack(id);
      }
      expect(await engine.sh('web', 'cat /rounds')).toBe(await engine.sh('web', 'seq 130'));
      expect([await engine.inspect('web'), await engine.listing()]).toMatchObject([
        { Id, Image },
        { images },
      ]);

      for (const { id } of await list('snapshots', 'id')) await drop(id);
      await eventually(() => listRepository(dataDir)).toEqual({ snapshots: [], packs: [] });
    },
  );
});
