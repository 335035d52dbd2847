import { expect, test } from 'vitest';
import {
  resetEngine,
  onEnginesThat,
  onEveryEngine,
  createProject,
  serveEngines,
} from '../../support/drivers/all.js';
import { lab } from '../../support/lab.js';
import { FULL } from '../../support/prerequisites.js';
import { eventually } from '../../support/portolan.js';
import { Replica, readGraphState } from '../../support/replica.js';
import { sha256 } from '../../support/temporary.js';

onEveryEngine((engine, watch) => {
  const statesIn = async ({ list }) =>
    (await list('containers', 'containerName state'))
      .map(({ containerName, state }): string => `${containerName} ${state}`)
      .toSorted();

  test('containers are discovered with their state, labels, mounts and environment, and no secret is stored', async () => {
    await resetEngine(engine);
    const [source, shelf] = [createProject(engine), createProject(engine)];
    await engine.run('web', {
      env: { PASSWORD: 'hunter2', MODE: 'a=b c' },
      labels: { tier: 'front' },
      binds: [
        { source, target: '/project' },
        { source: shelf, target: '/shelf', isReadOnly: true },
      ],
    });
    await engine.run('idle');
    await engine.stop('idle');
    const server = await watch();

    expect(await server.runtimes('engineType connection problem version')).toEqual([
      {
        engineType: engine.engineType,
        connection: 'LIVE',
        problem: null,
        version: expect.stringMatching(/\d+\.\d+/),
      },
    ]);
    expect(await statesIn(server)).toEqual(['idle STOPPED', 'web RUNNING']);
    const web = await server.container(
      'web',
      `engineType presence pid hostname label(key: "tier") imageRef image { imageId } runtime { images { totalCount } }
       mounts { mountType source target readOnly } execEnv { pathDirs envVars(reveal: true) { key value } }`,
    );
    expect(web).toMatchObject({
      engineType: engine.engineType,
      presence: 'PRESENT',
      pid: expect.any(Number),
      label: engine.hasLabels ? 'front' : null,
    });
    expect(web.image !== null).toBe(web.runtime.images.totalCount > 0);
    // Some engines add a tmpfs to each container by default.
    expect(web.mounts.filter(({ mountType }) => mountType !== 'TMPFS')).toEqual([
      { mountType: 'BIND', source, target: '/project', readOnly: false },
      { mountType: 'BIND', source: shelf, target: '/shelf', readOnly: true },
    ]);
    expect(web.execEnv.pathDirs.join(':')).toBe(await engine.sh('web', 'echo $PATH'));
    expect(web.execEnv.envVars).toEqual(
      expect.arrayContaining([
        { key: 'PASSWORD', value: 'hunter2' },
        { key: 'MODE', value: 'a=b c' },
      ]),
    );
    expect(await server.container('idle', 'pid')).toEqual({ pid: null });

    const everything = await server.list(
      'resources',
      'properties ... on ContainerExecEnv { envVars { key value } }',
    );
    expect(JSON.stringify([everything, server.output])).not.toContain('hunter2');
  });

  test("each lifecycle event is published once, and a subscriber ends with the server's graph", async () => {
    await resetEngine(engine);
    // The last events of an earlier test's containers may still be on their way.
    const name = 'lifecycle';
    const server = await watch();
    const [published, replica] = [await server.events(), new Replica()];
    replica.follow(server.client);
    const expected = ['CREATED'];
    const step = async (
      act: ((container: string) => Promise<unknown>) | undefined,
      action: string,
      state: string | null,
    ) => {
      if (!act) return;
      await act(name);
      expected.push(action);
      await eventually(() => server.container(name, 'state')).toEqual(state && { state });
      await eventually(() => published.actionsOf(name)).toEqual(expected);
    };
    await step(engine.run, 'STARTED', 'RUNNING');
    const { id } = await server.container(name);
    await step(engine.pause, 'PAUSED', 'PAUSED');
    await step(engine.resume, 'UNPAUSED', 'RUNNING');
    await step(engine.stop, 'EXITED', 'STOPPED');
    await step(engine.start, 'STARTED', 'RUNNING');
    await step(engine.start && engine.stop, 'EXITED', 'STOPPED');
    expect(await server.container(name, 'id')).toEqual({ id });
    await eventually(async () => replica.state).toEqual(await readGraphState(server.client));
    await step(engine.remove, 'REMOVED', null);
  });

  test(
    'changes made while the server is down are picked up when it starts',
    engine.asUser || engine.engineType === 'docker' ? FULL : {},
    async () => {
      await resetEngine(engine);
      for (const name of ['kept', 'gone']) await engine.run(name);
      const first = await serveEngines([engine]);
      const { id } = await first.container('kept');
      await first.kill('SIGTERM');

      await engine.remove('gone');
      await engine.run('new');
      const second = await serveEngines([engine], { dataDir: first.dataDir });
      const listed = await second.list('containers', 'containerName');
      expect(listed.map(({ containerName }): string => containerName).toSorted()).toEqual(
        await engine.names(),
      );
      expect(await second.container('kept', 'id presence')).toEqual({ id, presence: 'PRESENT' });
    },
  );

  test("a container's file is equivalent to the host's, and to another container's", async () => {
    await resetEngine(engine);
    const source = createProject(engine, { 'src/main.c': 'int main;' });
    await engine.run('web', { binds: [{ source, target: '/app' }] });
    await engine.run('lint', { binds: [{ source: `${source}/src`, target: '/code', isReadOnly: true }] });
    const { add, views, rootOf, entries, equivalents } = await watch();
    await add({ fsDirectory: { path: source } });

    expect((await views('/app/src/main.c', { container: 'web' })).toSorted()).toEqual([
      `${source}/src/main.c`,
      'lint:/code/main.c ro',
      'web:/app/src/main.c',
    ]);
    const file = (await entries(await rootOf('lint', '/code')))['main.c'];
    expect(file).toMatchObject({ contentHash: sha256('int main;'), sizeBytes: 9, isReadOnly: true });
    expect(await equivalents(file.id)).toContain(`${source}/src/main.c`);
  });
});

onEnginesThat(
  ({ daemon }) => daemon !== undefined,
  (engine, watch) => {
    test('containers are STALE while their engine is unreachable, and keep their ids when it returns', async () => {
      await (await resetEngine(engine)).run('kept');
      const { container, runtimes } = await watch();
      const { id } = await container('kept');
      await lab('stop', engine.daemon!);
      await eventually(() => runtimes('connection problem')).toEqual([
        { connection: 'UNREACHABLE', problem: expect.any(String) },
      ]);
      expect(await container('kept', 'presence')).toEqual({ presence: 'STALE' });
      await lab('up', engine.daemon!);
      await eventually(() => container('kept', 'id presence')).toEqual({ id, presence: 'PRESENT' });
      await engine.run('late');
      await eventually(() => container('late', 'state')).toEqual({ state: 'RUNNING' });
    });
  },
);
