import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { spawnServer } from '../../support/cli.js';
import { onEachRealEngine } from '../../support/engines.js';
import { runWithCrashes, PHASES, untilSettled } from '../../support/interruptions.js';
import { FULL, fullOn } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { HELPER, FAST_STOP, listContainerStates } from '../../support/restores.js';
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
  async function start(flags = {}) {
    const engine = await open();
    await engine.run('web', {
      ...FAST_STOP,
      HostConfig: { Binds: ['data:/data'], RestartPolicy: { Name: 'always' } },
    });
    const write = (text: string) =>
      engine.sh('web', `for f in /own /data/a /data/b; do echo ${text} > $f; done`);
    const read = async () => [...new Set((await engine.sh('web', 'cat /own /data/a /data/b')).split('\n'))];
    await write('early');
    const server = await startPortolan([engine], { ...HELPER, ...flags });
    return { engine, write, read, server, ...sandboxLookups(server) };
  }

  /** Returns the status of each operation. */
  async function crash(kind: string, phases?: string[]) {
    const { engine, write, read, server, take } = await start();
    const [snapshot, { id }, { dataDir }] = [await take('web'), await server.container('web'), server];
    const call =
      kind === 'restore'
        ? `snapshotRestore(id: "${snapshot}")`
        : 'snapshotCreate(input: { resources: ["web"] })';
    await server.stop();

    const outcomes: string[] = [];
    const doomed = (env: Record<string, string>) =>
      write('later').then(() => spawnServer(['--runtime', `docker=${engine.endpoint}`], dataDir, { env }));
    for await (const stderr of runWithCrashes(call, doomed, phases)) {
      const next = await startPortolan([engine], { dataDir });
      await untilSettled(next);
      const [{ status, undo }] = await next.list('operations', 'status undo { id }');
      const isRestored = kind === 'restore' && status === 'SUCCEEDED';
      expect({
        stderr,
        states: await listContainerStates(engine),
        content: await read(),
        undo: undo !== null,
      }).toEqual({
        stderr,
        states: ['web running'],
        content: [isRestored ? 'early' : 'later'],
        undo: isRestored,
      });
      await eventually(() => next.list('containers', 'id containerId state')).toEqual([
        { id, containerId: (await engine.inspect('web')).Id, state: 'RUNNING' },
      ]);
      const kept = await next.list('snapshots', 'id domains { strategy }');
      await eventually(() => readdirSync(`${dataDir}/snapshots`).toSorted()).toEqual(
        kept.map((each) => each.id),
      );
      await eventually(async () =>
        (await engine.listEngineSnapshots()).filter(
          (tag) => !kept.some((each) => tag.includes(each.id.toLowerCase())),
        ),
      ).toEqual([]);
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

  test.each(['restore', 'snapshot'])(
    'a server that is killed at any step of a %s leaves one intact container',
    FULL,
    async (kind) => {
      const outcomes = await crash(kind);
      expect(outcomes.length).toBeGreaterThan(kind === 'restore' ? 14 : 4);
      expect(outcomes.join()).toMatch(/^(FAILED,)+SUCCEEDED(,SUCCEEDED)*$/);
    },
  );

  test('a full data directory fails a snapshot and a restore, and nothing is lost', async () => {
    const { engine, write, read, server, take, mutationError, restore } = await start({
      dataDir: smallDisk(16),
    });
    const snapshot = await take('web');
    await write('later');
    await engine.sh('web', 'head -c 30000000 /dev/zero > /data/big');
    for (const call of [
      `snapshotRestore(id: "${snapshot}")`,
      'snapshotCreate(input: { resources: ["web"] })',
    ]) {
      expect(await mutationError(call)).toMatchObject({
        code: 'LIMIT_EXCEEDED',
        message: expect.stringContaining('disk is full'),
      });
      expect([
        await listContainerStates(engine),
        await read(),
        readdirSync(`${server.dataDir}/snapshots`),
      ]).toEqual([['web running'], ['later'], [snapshot]]);
    }
    await engine.sh('web', 'rm /data/big');
    await restore(snapshot);
    expect(await read()).toEqual(['early']);
  });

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

  test('an engine that dies midway fails the restore, which is reverted when the engine restarts', async () => {
    const { engine, write, read, server, take, operate } = await start();
    const snapshot = await take('web');
    await write('later');
    await engine.sh('web', 'head -c 300000000 /dev/urandom > /big');
    const { id } = await operate(`snapshotRestore(id: "${snapshot}", wait: false)`);
    const operation = async () =>
      (
        await server.client.query(
          `{ node(id: "${id}") { ... on Operation { step error { code message } } } }`,
        )
      ).node;
    await eventually(operation).toMatchObject({ step: expect.stringContaining('Saving') });
    await engine.kill();
    await eventually(operation).toMatchObject({
      error: { code: 'ENGINE_UNREACHABLE', message: expect.stringContaining('Nothing is lost') },
    });

    await engine.start();
    await eventually(() => listContainerStates(engine)).toEqual(['web running']);
    await eventually(() => server.list('containers', 'state presence')).toEqual([
      { state: 'RUNNING', presence: 'PRESENT' },
    ]);
    expect(await read()).toEqual(['later']);
  });
});
