// Snapshots of running processes, with CRIU.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import type { LabEngine } from '../../support/engines.js';
import { HAS_CURRENT_ENGINES } from '../../support/lab.js';
import { onLanes, PODMAN, type Lane, type LaneContext } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';

/** Debian 12's CRIU does not start on current kernels. */
const withCriu = (lanes: Lane[]) => (HAS_CURRENT_ENGINES ? lanes : []);

/** It counts the requests in a variable, and copies that to its volume. A fresh start has a count of 0. */
const COUNTER = `rm -f /in; mkfifo /in; exec 3<>/in; n=0
  while :; do echo $n > /data/count; read -r _ <&3; n=$((n+1)); done`;

/** Returns the count after one more request. */
const count = (engine: LabEngine, name = 'counter') =>
  engine.sh(
    name,
    `until [ -p /in ] && [ -s /data/count ]; do sleep 0.02; done; sleep 0.2; : > /data/count; echo > /in
     until [ -s /data/count ]; do sleep 0.02; done; cat /data/count`,
  );

async function takeWithMemory({ operate, readSnapshot }: LaneContext, ...names: string[]) {
  const { snapshot, warnings } = await operate(
    `snapshotCreate(input: { resources: ${JSON.stringify(names)}, memory: true })`,
  );
  const { hasMemory } = await readSnapshot(snapshot.id, 'hasMemory');
  return { id: snapshot.id as string, hasMemory, messages: warnings.map(({ message }) => message) };
}

onLanes((test) => {
  test(
    'a process goes on from the snapshot, or else starts afresh and says so',
    { on: withCriu(PODMAN), standard: 'podman' },
    async (lane) => {
      const { engine, operate } = lane;
      await engine.cli('network', 'create', 'own');
      await lane.run('counter', '-v data:/data --network own --publish 18082:80 --restart always', {
        script: COUNTER,
      });
      expect(await count(engine)).toBe('1');
      const { id, ...taken } = await takeWithMemory(lane, 'counter');
      expect(taken).toEqual({ hasMemory: true, messages: [] });
      expect([await count(engine), await count(engine)]).toEqual(['2', '3']);
      // It also collects garbage, which must spare the images.
      await lane.drop(await lane.take('counter'));
      for (let round = 0; round < 2; round++) {
        expect((await operate(`snapshotRestore(id: "${id}")`)).warnings).toEqual([]);
        expect([await engine.sh('counter', 'cat /data/count'), await count(engine)]).toEqual(['1', '2']);
      }
      await eventually(() => lane.list('resources', '... on ContainerInstance { state }')).toContainEqual({
        state: 'RUNNING',
      });
      expect(
        existsSync(`${await engine.cli('inspect', '--format', '{{.StaticDir}}', 'counter')}/checkpoint`),
      ).toBe(false);

      await engine.remove('counter');
      expect((await operate(`snapshotRestore(id: "${id}")`)).warnings).toMatchObject([
        { message: expect.stringContaining('starts afresh') },
      ]);
      expect(await count(engine)).toBe('1');
    },
  );

  test(
    "a volume's subpath is still mounted after a snapshot with memory",
    { on: withCriu(['podman']) },
    async (lane) => {
      const { engine } = lane;
      await lane.run('writer', '-v data:/whole');
      await engine.sh('writer', 'mkdir /whole/sub');
      await lane.run('counter', '--mount type=volume,src=data,dst=/data,subpath=sub', { script: COUNTER });
      await count(engine);
      const { hasMemory, messages } = await takeWithMemory(lane, 'counter');
      expect([hasMemory, messages]).toEqual([
        false,
        expect.arrayContaining([expect.stringContaining('subpath')]),
      ]);
      expect([await count(engine), await engine.sh('writer', 'cat /whole/sub/count')]).toEqual(['2', '2']);
    },
  );

  test(
    'a process that cannot be resumed starts afresh on the restored files',
    { on: withCriu(['podman']) },
    async (lane) => {
      const { engine, operate, createDirectory, shOnHost } = lane;
      const unkept = createDirectory({ open: 'content' });
      await lane.run('counter', `-v data:/data -v ${unkept}:/unkept:ro`, {
        script: `[ ! -e /unkept/open ] || exec 4</unkept/open; ${COUNTER}`,
      });
      await count(engine);
      const { id, hasMemory } = await takeWithMemory(lane, 'counter');
      await engine.sh('counter', 'touch /data/later');
      shOnHost(unkept, 'rm open');
      const { warnings } = await operate(`snapshotRestore(id: "${id}")`);
      expect(warnings).toContainEqual({
        code: 'NOT_RESTORED',
        message: expect.stringContaining('was started afresh'),
      });
      expect([hasMemory, await count(engine), await engine.sh('counter', 'ls /data')]).toEqual([
        true,
        '1',
        'count',
      ]);
    },
  );

  test(
    'where processes cannot be kept, they run on, and the files are kept with the reason',
    { on: ['docker', ...withCriu(['podman', 'rootless podman'])], standard: 'docker' },
    async (lane) => {
      const { engine } = lane;
      // CRIU refuses a nested process namespace.
      await lane.run('counter', '-v data:/data --cap-add SYS_ADMIN', {
        script: `unshare -pf sleep 999 & ${COUNTER}`,
      });
      await count(engine);
      const reason =
        { docker: 'experimental', podman: 'its checkpoint failed' }[engine.daemon as string] ?? 'rootless';
      const { id, ...taken } = await takeWithMemory(lane, 'counter');
      expect(taken).toEqual({ hasMemory: false, messages: [expect.stringContaining(reason)] });
      expect(await count(engine)).toBe('2');
      await engine.sh('counter', 'touch /data/later');
      await lane.restore(id);
      expect(await engine.sh('counter', 'ls /data')).toBe('count');
    },
  );
});
