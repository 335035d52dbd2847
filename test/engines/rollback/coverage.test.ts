// What a snapshot leaves out, and restores of a part of one.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect } from 'vitest';
import { MAIN_LANES, onLanes } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { listContainerStates } from '../../support/restores.js';

onLanes((test) => {
  test(
    'the plan lists what is not covered, and a sandbox is refused unless that is allowed',
    { on: MAIN_LANES, standard: 'podman' },
    async ({ engine, run, createDirectory, plan, mutationError, openSandbox, rollBack }) => {
      const project = createDirectory({ file: 'base' });
      await run('web', `-v ${project}:/project -v data:/data --tmpfs /tmp`);
      await run('other', '-v data:/data');
      expect((await plan('web')).warnings).toMatchObject([
        { code: 'NOT_COVERED', message: expect.stringContaining(`register ${project}`) },
        { code: 'NOT_COVERED', message: expect.stringContaining('tmpfs') },
        { code: 'SHARED_STORAGE', message: expect.stringContaining('other also writes to data') },
      ]);
      expect(await mutationError('sandboxOpen(input: { resources: ["web"] })')).toMatchObject({
        code: 'UNSUPPORTED',
      });
      const { id } = await openSandbox(['web'], 'allowUncovered: true');
      await engine.sh('web', 'echo later | tee /project/file /data/file');

      expect(await mutationError(`sandboxRollback(id: "${id}")`)).toMatchObject({
        code: 'CONFLICT',
        message: expect.stringContaining('other'),
      });
      expect(await engine.sh('other', 'ls /data')).toBe('file');
      await rollBack(id, 'force: true');
      expect([await engine.sh('other', 'ls /data'), await engine.sh('web', 'cat /project/file')]).toEqual([
        '',
        'later',
      ]);
      await eventually(() => listContainerStates(engine)).toEqual(['other running', 'web running']);
    },
  );

  test(
    "a container's path selects what was mounted there or below, also once the container is gone",
    { on: ['docker', 'podman, as a user'], standard: 'docker' },
    async ({ engine, run, createDirectory, register, take, container, command, mutationError, shOnHost }) => {
      const [kept, unkept] = [createDirectory({ 'src/file': 'base' }), createDirectory()];
      await register(kept);
      const mounts = `-v db:/var/db/data -v ${kept}/src:/app -v ${unkept}:/unkept`;
      await run('db', mounts);
      const write = (text: string) =>
        engine.sh('db', `echo ${text} | tee /own /var/db/conf /var/db/data/a /var/db/data/b /app/file`);
      const read = () =>
        engine.sh('db', 'echo $(cat /own /var/db/conf /var/db/data/a /var/db/data/b /app/file)');
      await write('base');
      await eventually(() => container('db', 'state')).toEqual({ state: 'RUNNING' });
      const { id } = await container('db', 'id');
      const snapshot = await take(id);
      const restore = (path: string) =>
        command.run('snapshot', 'restore', snapshot, '--only', `${id}:${path}`, '--yes');

      await write('later');
      await restore('/var/db/data/a');
      expect(await read()).toBe('later later base later later');
      await restore('/var/db');
      expect(await read()).toBe('later base base base later');
      expect(await restore('/unkept/file')).toMatchObject({
        code: 3,
        stderr: expect.stringContaining(`${unkept}, which was not kept`),
      });
      const only = `only: [{ boundaryId: "${id}", paths: ["/app/file"] }]`;
      expect(await mutationError(`snapshotRestore(id: "${snapshot}", ${only})`)).toMatchObject({
        code: 'BAD_INPUT',
        message: expect.stringContaining(`is mounted from ${kept}/src`),
      });

      await engine.remove('db');
      shOnHost(kept, 'mv src moved; ln -s moved src');
      await restore('/app');
      expect(shOnHost(kept, 'echo $(cat src/file moved/file)')).toBe('base later');
    },
  );

  test(
    'a directory with the strategy none, a volume on tmpfs and a read-only mount are rows of the plan, and block no other',
    { on: MAIN_LANES, standard: 'podman' },
    async ({ engine, run, createDirectory, register, container, openSandbox, readSnapshot, rollBack }) => {
      const [unkept, readOnly] = [createDirectory(), createDirectory()];
      await engine.cli('volume', 'create', '--opt', 'type=tmpfs', '--opt', 'device=tmpfs', 'memory');
      await run('web', `-v data:/data -v memory:/memory -v ${unkept}:/unkept -v ${readOnly}:/read-only:ro`);
      // The tmpfs lasts as long as one of its users runs.
      await run('reader', '-v memory:/memory:ro --network none');
      const write = (text: string) => engine.sh('web', `echo ${text} | tee /own /data/f /memory/f /unkept/f`);
      await write('early');
      const unkeptId = await register(unkept, 'NONE');
      const { id, base } = await openSandbox(['web', unkept], 'allowUncovered: true');

      const { domains } = await readSnapshot(base, 'domains { boundaryId displayName strategy reason }');
      const { mounts } = await container('web', 'mounts { id target }');
      const notKept = { strategy: 'NONE', reason: expect.any(String) };
      expect(domains).toHaveLength(5);
      for (const row of [
        { displayName: 'web', strategy: 'SNAPSHOT', reason: null },
        { displayName: 'data', strategy: 'SNAPSHOT', reason: null },
        { ...notKept, displayName: 'memory', reason: expect.stringContaining('tmpfs') },
        { ...notKept, boundaryId: unkeptId },
        { ...notKept, boundaryId: mounts.find(({ target }) => target === '/read-only').id },
      ])
        expect(domains).toContainEqual(expect.objectContaining(row));

      await write('later');
      const rollback = await rollBack(id);
      expect(await engine.sh('web', 'cat /own /data/f /memory/f /unkept/f')).toBe(
        'early\nearly\nlater\nlater',
      );
      expect(rollback.sandbox.sandboxState).toBe('ROLLED_BACK');
      for (const name of ['memory', unkept])
        expect(rollback.warnings).toContainEqual({
          code: 'NOT_RESTORED',
          message: expect.stringContaining(name),
        });
    },
  );

  test(
    'a diff can be narrowed and has patches, one file or one volume can be restored, and excluded files are left alone',
    { on: MAIN_LANES, standard: 'docker, as a user' },
    async ({ engine, run, createDirectory, register, shOnHost, operate, readSnapshot, diff, rollBack }) => {
      const project = createDirectory({ 'node_modules/': '' });
      await run('web', `-v data:/data -v logs:/logs -v ${project}:/project`);
      await register(project);
      async function write(text: string) {
        await engine.sh(
          'web',
          `mkdir -p /data/node_modules; echo ${text} | tee /own /data/a.txt /data/b.log /data/node_modules/f /logs/f`,
        );
        shOnHost(project, `echo ${text} | tee main.js other.js node_modules/f`);
      }
      const listEarly = async () =>
        (await engine.sh('web', 'grep -rl early /own /data /logs /project || :')).split('\n').toSorted();
      await write('early');
      const opened = await operate('sandboxOpen(input: { resources: ["web"], exclude: ["node_modules"] })');
      const [id, base] = [opened.sandbox.id, opened.snapshot.id];
      const { domains } = await readSnapshot(base, 'domains { boundaryId displayName }');
      const boundary = (name: string) =>
        `boundaryId: "${domains.find(({ displayName }) => displayName === name).boundaryId}"`;
      await write('middle');
      const checkpoint = (await operate(`sandboxCheckpoint(id: "${id}")`)).snapshot.id;
      await write('later');

      expect(await diff(base, boundary('data'))).toEqual(['UPDATED a.txt', 'UPDATED b.log']);
      expect(await diff(base, 'include: ["*.js"], exclude: ["other.*"]')).toEqual(['UPDATED main.js']);
      const readPatches = async (more: string) =>
        (await readSnapshot(base, `diff(include: ["a.txt"] ${more}) { nodes { patch } }`)).diff.nodes;
      expect(await readPatches('')).toEqual([{ patch: expect.stringContaining('\n-early\n+later\n') }]);
      expect(await readPatches(`to: "${checkpoint}"`)).toEqual([
        { patch: expect.stringContaining('\n-early\n+middle\n') },
      ]);

      const only = `{ ${boundary('logs')} }, { ${boundary('data')}, paths: ["a.txt"] }, { ${boundary(project)}, paths: ["main.js"] }`;
      expect((await rollBack(id, `only: [${only}]`)).sandbox.sandboxState).toBe('OPEN');
      expect(await listEarly()).toEqual(['/data/a.txt', '/logs/f', '/project/main.js']);

      await rollBack(id);
      expect(await listEarly()).toEqual([
        '/data/a.txt',
        '/data/b.log',
        '/logs/f',
        '/own',
        '/project/main.js',
        '/project/other.js',
      ]);
      expect(await engine.sh('web', 'cat /data/node_modules/f /project/node_modules/f')).toBe('later\nlater');
    },
  );
});
