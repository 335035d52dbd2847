import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { spawnServer } from '../../support/cli.js';
import { onEachRealEngine, type LabEngine } from '../../support/engines.js';
import { isPastCommitPoint, runWithCrashes, PHASES, untilSettled } from '../../support/interruptions.js';
import { signalDaemon } from '../../support/lab.js';
import { FULL, fullOn } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { FAST_STOP, listContainerStates, listRepository } from '../../support/restores.js';
import { sandboxLookups } from '../../support/sandboxes.js';
import { temporaryDirectory } from '../../support/temporary.js';

/** A file system of its own, which can be filled. */
function smallDisk(megabytes: number) {
  const directory = temporaryDirectory();
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', directory]);
  onTestFinished(() => void execFileSync('umount', ['--lazy', directory]));
  return directory;
}

onEachRealEngine((open, name) => {
  async function start() {
    const engine = await open();
    const runWeb = () =>
      engine.run('web', {
        ...FAST_STOP,
        HostConfig: { Binds: ['data:/data'], RestartPolicy: { Name: 'always' } },
      });
    await runWeb();
    const write = (text: string) =>
      engine.sh('web', `for f in /own /data/a /data/b; do echo ${text} > $f; done`);
    const read = async () => [...new Set((await engine.sh('web', 'cat /own /data/a /data/b')).split('\n'))];
    await write('early');
    const server = await startPortolan([engine]);
    return { engine, runWeb, write, read, server, ...sandboxLookups(server) };
  }

  /** Returns the status of each operation. */
  async function crash(kind: 'snapshot' | 'restore' | 'recreation', phases?: string[]) {
    const { engine, runWeb, write, read, server, take } = await start();
    const [snapshot, { id }, { dataDir }] = [await take('web'), await server.container('web'), server];
    const call =
      kind === 'snapshot'
        ? 'snapshotCreate(input: { resources: ["web"] })'
        : `snapshotRestore(id: "${snapshot}")`;
    await server.stop();

    const outcomes: string[] = [];
    // Content that is stored already would take fewer steps.
    const later = () => `later-${outcomes.length}`;
    async function doomed(env: Record<string, string>) {
      if (kind === 'recreation') await engine.remove('web').then(runWeb);
      await write(later());
      return spawnServer(['--runtime', `docker=${engine.endpoint}`], dataDir, { env });
    }
    for await (const stderr of runWithCrashes(call, doomed, phases)) {
      const next = await startPortolan([engine], { dataDir });
      await untilSettled(next);
      const [{ status, undo }] = await next.list('operations', 'status undo { id }');
      const isRestored = kind !== 'snapshot' && status === 'SUCCEEDED';
      expect({
        stderr,
        status,
        states: await listContainerStates(engine),
        content: await read(),
        undo: undo !== null,
        problems: await sandboxLookups(next).verifySnapshots(),
      }).toEqual({
        stderr,
        status: isPastCommitPoint(stderr) ? 'SUCCEEDED' : 'FAILED',
        states: ['web running'],
        content: [isRestored ? 'early' : later()],
        undo: isRestored,
        problems: [],
      });
      await eventually(() => next.list('containers', 'id containerId state')).toMatchObject([
        {
          // A successor is a resource of its own.
          ...((isRestored || kind !== 'recreation') && { id }),
          containerId: (await engine.inspect('web')).Id,
          state: 'RUNNING',
        },
      ]);
      const kept = await next.list('snapshots', 'id');
      await eventually(() => listRepository(dataDir).snapshots).toEqual(kept.map((each) => each.id));
      expect(await engine.listEngineSnapshots()).toEqual([]);
      await next.stop();
      outcomes.push(status);
    }
    return outcomes;
  }

  test(
    'a server that is killed in any phase of a restore leaves one intact container',
    fullOn('podman', name),
    async () => {
      expect((await crash('restore', PHASES)).join()).toBe('FAILED,FAILED,FAILED,FAILED,SUCCEEDED,SUCCEEDED');
    },
  );

  test.each([
    ['a snapshot', 'snapshot'],
    ['a restore', 'restore'],
    // It has the most steps, and they are the same on both engines.
    ...(name === 'docker'
      ? ([['a restore that recreates a replaced container', 'recreation']] as const)
      : []),
  ] as const)(
    'a server that is killed at any step of %s leaves one intact container',
    FULL,
    async (_, kind) => {
      const outcomes = await crash(kind);
      expect(outcomes.length).toBeGreaterThan(kind === 'snapshot' ? 4 : 14);
      // A scan has more steps if it finds a cache, so counting steps may skip the last one.
      expect(await crash(kind, ['succeeded'])).toEqual(['SUCCEEDED']);
    },
  );

  test(
    'a revert stops a container that has been started on the storage since the crash, and saves its writes',
    FULL,
    async () => {
      const { engine, write, read, server, take } = await start();
      const snapshot = await take('web');
      await server.stop();
      await write('later');
      const doomed = (env: Record<string, string>) =>
        spawnServer(['--runtime', `docker=${engine.endpoint}`], server.dataDir, { env });
      for await (const _ of runWithCrashes(`snapshotRestore(id: "${snapshot}")`, doomed, ['swapping'])) {
        await engine.run('newcomer', { ...FAST_STOP, HostConfig: { Binds: ['data:/data'] } });
        await engine.sh('newcomer', 'touch /data/since');
      }
      const { StartedAt } = (await engine.inspect('newcomer')).State;
      const next = await startPortolan([engine], { dataDir: server.dataDir });
      await untilSettled(next);
      const { State } = await engine.inspect('newcomer');
      expect([await read(), State.Running, State.StartedAt > StartedAt]).toEqual([['later'], true, true]);
      const found = (await next.list('snapshots', 'id label')).find(({ label }) =>
        label?.startsWith('Found'),
      );
      expect((await sandboxLookups(next).diff(snapshot, `to: "${found.id}"`)).join()).toContain('since');
    },
  );

  test('a directory is reverted if its own disk fills up', async () => {
    const [{ server, take, mutationError }, disk] = [await start(), smallDisk(4)];
    writeFileSync(`${disk}/big`, Buffer.alloc(3e6, 1));
    await server.add({ fsDirectory: { path: disk } }, { sandboxStrategy: 'COPY_ON_WRITE' });
    const snapshot = await take(disk);
    execFileSync('sh', ['-ec', 'rm big; printf precious > later; mount -o remount,size=1m .'], { cwd: disk });
    expect(await mutationError(`snapshotRestore(id: "${snapshot}")`)).toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
    expect([readdirSync(disk), readFileSync(`${disk}/later`, 'utf8')]).toEqual([['later'], 'precious']);
  });

  /** Kills the engine as soon as the container is in this state. */
  async function killEngineWhen(engine: LabEngine, state: object) {
    await eventually(async () => (await engine.inspect('web')).State).toMatchObject(state);
    // The lab's script would take long enough for the operation to end.
    await signalDaemon(name, 'KILL');
    await engine.kill();
  }

  test(
    'an engine that dies midway fails the restore, which is reverted when the engine restarts',
    fullOn('podman', name),
    async () => {
      const { engine, write, read, server, take, operate, readOperation } = await start();
      // Writing this back keeps the container stopped for a while.
      await engine.sh('web', 'head -c 200000000 /dev/urandom > /big');
      const snapshot = await take('web');
      await write('later');
      await engine.sh('web', 'rm /big');
      const { id } = await operate(`snapshotRestore(id: "${snapshot}", wait: false)`);
      await killEngineWhen(engine, { Running: false });
      await eventually(() => readOperation(id)).toMatchObject({
        error: { code: 'ENGINE_UNREACHABLE', message: expect.stringContaining('Nothing is lost') },
      });

      await engine.start();
      await eventually(() => readOperation(id)).toMatchObject({ status: 'FAILED', undo: null });
      await eventually(() => listContainerStates(engine)).toEqual(['web running']);
      await eventually(() => server.list('containers', 'state presence')).toEqual([
        { state: 'RUNNING', presence: 'PRESENT' },
      ]);
      await eventually(read).toEqual(['later']);
    },
  );

  test(
    'an engine that dies during a snapshot fails it, and the container does not stay paused',
    FULL,
    async () => {
      const { engine, write, read, server, take, operate, readOperation, verifySnapshots, restore } =
        await start();
      const snapshot = await take('web');
      await write('later');
      // A file that keeps changing is read again during the pause.
      await engine.sh('web', 'head -c 200000000 /dev/urandom > /big');
      await engine.cli('exec', '--detach', 'web', 'sh', '-c', 'while :; do echo >> /big; usleep 20000; done');
      const { id } = await operate('snapshotCreate(input: { resources: ["web"] }, wait: false)');
      await killEngineWhen(engine, { Paused: true });
      await eventually(() => readOperation(id)).toMatchObject({ error: { code: 'ENGINE_UNREACHABLE' } });

      await engine.start();
      await eventually(() => listContainerStates(engine)).toEqual(['web running']);
      await eventually(() => server.list('containers', 'state presence')).toEqual([
        { state: 'RUNNING', presence: 'PRESENT' },
      ]);
      await eventually(() => listRepository(server.dataDir).snapshots).toEqual([snapshot]);
      expect([await read(), await verifySnapshots()]).toEqual([['later'], []]);
      await restore(snapshot);
      expect(await read()).toEqual(['early']);
    },
  );
});
