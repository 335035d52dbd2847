// Registered host directories, which people go on using during a restore.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { runInLab } from '../../support/lab.js';
import { codesOf, DOCKER, MAIN_LANES, onLanes } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { describeTree } from '../../support/sandboxes.js';

const DAY_MS = 24 * 60 * 60_000;

// A test without a container is the same on every engine, so it runs beside Docker only.
onLanes((test) => {
  test(
    'each file that a host process saves during a restore of 5,000 files is in the directory or in the undo',
    { on: DOCKER, standard: 'docker, as a user' },
    async ({ createDirectory, register, shOnHost, user, take, restore, readSnapshot }) => {
      const [project, signals] = [createDirectory(), createDirectory()];
      const fill = (content: string) =>
        shOnHost(project, `for i in $(seq 5000); do echo ${content} $i > file-$i; done`);
      fill('early');
      await register(project);
      const snapshot = await take(project);
      fill('later');

      const script = `i=0; while [ ! -e ${signals}/stop ]; do i=$((i+1)); echo saved-$i > saved-$i; echo saved-$i; sleep 0.02; done`;
      const writer = spawn('sh', ['-ec', script], { cwd: project, ...user });
      onTestFinished(() => void writer.kill());
      const [output, exit] = [text(writer.stdout), once(writer, 'exit')];
      await eventually(() => existsSync(`${project}/saved-1`)).toBe(true);
      const undo = await restore(snapshot);
      shOnHost(signals, 'touch stop');
      expect(await exit).toEqual([0, null]);

      const { diff } = await readSnapshot(
        snapshot,
        `diff(to: "${undo}", include: ["saved-*"], first: 10000) { nodes { patch } }`,
      );
      const kept = new Set([
        ...shOnHost(project, 'find . -name "saved-*" -exec cat {} +').split('\n'),
        ...diff.nodes.map(({ patch }) => /^\+(saved-\d+)$/m.exec(patch)?.[1]),
      ]);
      expect(
        (await output)
          .trim()
          .split('\n')
          .filter((name) => !kept.has(name)),
      ).toEqual([]);
      expect(shOnHost(project, 'cat file-* | grep -c early')).toBe('5000');
    },
  );

  test(
    'a restore does not touch a directory that has been bind-mounted inside the registered one, or on it',
    { on: DOCKER, standard: 'docker, as a user' },
    async ({ createDirectory, register, shOnHost, take, operate, mutationError }) => {
      const project = createDirectory({ file: 'early', 'old/file': 'early' });
      const other = createDirectory({ precious: 'precious' });
      await register(project);
      const [before, snapshot] = [describeTree(other), await take(project)];
      shOnHost(project, 'echo later > file; mkdir new');
      for (const name of ['old', 'new']) {
        await runInLab('mount', '--bind', other, `${project}/${name}`);
        onTestFinished(async () => {
          await runInLab('umount', '--lazy', `${project}/${name}`);
        });
      }

      const restore = await operate(`snapshotRestore(id: "${snapshot}")`);
      expect([describeTree(other), shOnHost(project, 'cat file')]).toEqual([before, 'early']);
      expect(codesOf(restore)).toContain('NOT_RESTORED');

      await runInLab('mount', '--bind', other, project);
      const refusal = await mutationError(`snapshotRestore(id: "${snapshot}")`).finally(() =>
        runInLab('umount', project),
      );
      expect([refusal.code, describeTree(other)]).toEqual(['CONFLICT', before]);
    },
  );

  test(
    'a registered directory that has been deleted comes back, and its container sees it',
    { on: MAIN_LANES, standard: 'docker, as a user' },
    async ({ engine, run, createDirectory, register, shOnHost, openSandbox, rollBack }) => {
      const home = createDirectory({ 'shop/src/main.js': 'early' });
      await run('web', `-v ${home}/shop:/app`);
      await register(`${home}/shop`);
      const [before, { id }] = [describeTree(home), await openSandbox(['web'])];
      shOnHost(home, 'rm -r shop');
      await rollBack(id);
      expect([describeTree(home), await engine.sh('web', 'cat /app/src/main.js')]).toEqual([before, 'early']);
    },
  );

  test(
    "every undo, and a closed sandbox's checkpoints, stay for 30 days",
    { on: DOCKER, standard: 'docker, as a user' },
    async ({
      createDirectory,
      register,
      shOnHost,
      openSandbox,
      operate,
      rollBack,
      restore,
      readSnapshot,
    }) => {
      const project = createDirectory({ file: 'base' });
      await register(project);
      const { id } = await openSandbox([project]);
      shOnHost(project, 'echo checkpoint > file');
      const checkpoint = (await operate(`sandboxCheckpoint(id: "${id}")`)).snapshot.id;
      expect(await readSnapshot(checkpoint, 'expiresAt')).toEqual({ expiresAt: null });
      const saved = new Map([[checkpoint, 'checkpoint']]);
      for (let round = 1; round <= 5; round++) {
        shOnHost(project, `echo work-${round} > file`);
        const { undo } = await rollBack(id, round < 5 ? `checkpoint: "${checkpoint}"` : '');
        saved.set(undo.id, `work-${round}`);
      }

      for (const [snapshot, content] of saved) {
        const { expiresAt } = await readSnapshot(snapshot, 'expiresAt');
        expect(Math.round((Date.parse(expiresAt) - Date.now()) / DAY_MS)).toBe(30);
        await restore(snapshot);
        expect(shOnHost(project, 'cat file')).toBe(content);
      }
    },
  );
});
