// Forks: what they get, what they cannot reach, and what is left of them.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { HAS_CURRENT_ENGINES, inLabDirectory, run } from '../../support/lab.js';
import { ALL_LANES, DOCKER, MAIN_LANES, onLanes, PODMAN, type LaneContext } from '../../support/lanes.js';
import { connectOverHttp } from '../../support/mcp.js';
import { FILL } from '../../support/restores.js';
import { describeTree, TREE } from '../../support/sandboxes.js';
import { IMAGE } from '../../support/simulated/world.js';

/** Older engines cannot fork nested mounts. */
const [SETTINGS, INNER] = HAS_CURRENT_ENGINES ? ['/settings', '/inner'] : ['/src/settings', '/src/inner'];
const SERVE_DATA = 'exec httpd -f -p 80 -h /data';
const fetchFrom = (host: string) => `wget -qO- http://${host}/row`;

/** `app` has the directory bound, whole and one file of it, and reaches `db` by its name. */
async function startShop({ engine, createDirectory, register }: LaneContext) {
  const common = { image: IMAGE, stop_signal: 'SIGKILL', restart: 'always' };
  const healthcheck = { test: ['CMD', 'true'], interval: '200ms' };
  const services = {
    // Compose 1 would join the names with underscores.
    db: {
      ...common,
      container_name: 'shop-db-1',
      command: ['sh', '-c', SERVE_DATA],
      volumes: ['data:/data'],
      ports: ['18080:80'],
      healthcheck,
    },
    app: {
      ...common,
      container_name: 'shop-app-1',
      volumes: ['.:/src', '/cache', ...(HAS_CURRENT_ENGINES ? ['./settings:/settings'] : [])],
      depends_on: { db: { condition: engine.name === 'docker' ? 'service_healthy' : 'service_started' } },
    },
  };
  const project = createDirectory({
    'compose.yml': JSON.stringify({ services, volumes: { data: {} } }),
    code: 'base',
    settings: 'base',
    notes: 'base',
  });
  await register(project);
  const compose = (...args: string[]) =>
    run(
      'env',
      `DOCKER_HOST=${engine.endpoint}`,
      inLabDirectory('bin/docker-compose'),
      '--project-name=shop',
      `--file=${project}/compose.yml`,
      ...args,
    );
  await compose('up', '--detach');
  await engine.sh('shop-db-1', `cd /data; ${FILL}; echo base > row`);
  await engine.sh('shop-app-1', 'echo base | tee /own /cache/file');
  return { project, compose };
}

onLanes((test) => {
  test(
    'a Compose project forks as a whole, apart from the original, and one fork is applied',
    { on: ALL_LANES, standard: 'docker' },
    async (lane) => {
      const { engine, openSandbox, fork, discard, operate, readSandbox, mutationError, diff, list } = lane;
      const { project, compose } = await startShop(lane);
      const sandbox = await openSandbox(['shop']);
      const [before, files] = [await engine.listing(), describeTree(project)];
      const data = await engine.sh('shop-db-1', `cd /data; ${TREE}`);
      const [one, two] = await fork(sandbox.base, 'count: 2');
      const app = one.nameOf('shop-app-1');
      const read = (container: string) =>
        engine.sh(
          container,
          `echo $(cat /own /cache/file) $(cat /src/code) $(cat ${SETTINGS}) $(${fetchFrom('db')}) $(${fetchFrom('shop-db-1')})`,
        );

      expect(one.warnings).toEqual([]);
      expect(await engine.sh(one.nameOf('shop-db-1'), `cd /data; ${TREE}`)).toBe(data);
      expect(await diff(one.base)).toEqual([]);
      expect((await operate(`sandboxApply(id: "${one.id}")`)).undo).toBeNull();
      await engine.sh(one.nameOf('shop-db-1'), 'echo one > /data/row');
      await engine.sh(
        app,
        `echo one | tee /own /cache/file /src/code ${SETTINGS}; mkdir /src/new; touch /src/new/file`,
      );
      expect([await read(app), await read(two.nameOf('shop-app-1')), await read('shop-app-1')]).toEqual([
        'one one one one one one',
        'base base base base base base',
        'base base base base base base',
      ]);
      expect(describeTree(project)).toBe(files);
      expect((await compose('ps', '--all', '--quiet')).split('\n')).toHaveLength(2);

      const shown = await readSandbox(
        one.id,
        'forkOf { id } diskBytes containers { containerName ports { hostPort } }',
      );
      expect(shown).toMatchObject({ forkOf: { id: sandbox.base }, containers: { length: 2 } });
      expect(shown.diskBytes).toBeGreaterThan(2_000_000);
      const ports = shown.containers.flatMap((each) => each.ports.map(({ hostPort }) => hostPort));
      expect(ports).toContainEqual(expect.any(Number));
      expect(ports).not.toContain(18080);

      const checkpoint = (await operate(`sandboxCheckpoint(id: "${one.id}")`)).snapshot.id;
      await engine.sh(app, 'echo broken | tee /own /cache/file /src/code');
      await lane.rollBack(one.id, `checkpoint: "${checkpoint}"`);
      expect(await read(app)).toBe('one one one one one one');

      lane.shOnHost(project, 'echo mine > notes');
      const plan = 'applyPlan { changes { kind path } conflicts { path } restarts { containerName } }';
      expect((await readSandbox(one.id, plan)).applyPlan).toEqual({
        changes: [
          { kind: 'UPDATED', path: 'code' },
          { kind: 'ADDED', path: 'new' },
          { kind: 'ADDED', path: 'new/file' },
          { kind: 'UPDATED', path: 'settings' },
        ],
        conflicts: [],
        restarts: [{ containerName: 'shop-app-1' }],
      });
      const unapplied = describeTree(project);
      const { undo, warnings } = await operate(`sandboxApply(id: "${one.id}")`);
      expect([warnings, await read('shop-app-1')]).toEqual([[], 'base base one one base base']);
      expect(readFileSync(`${project}/notes`, 'utf8')).toBe('mine\n');

      await engine.sh(two.nameOf('shop-app-1'), 'echo two | tee /src/code /src/other');
      const applied = describeTree(project);
      expect(await mutationError(`sandboxApply(id: "${two.id}")`)).toMatchObject({
        code: 'CONFLICT',
        message: expect.stringContaining('changed code'),
      });
      expect(describeTree(project)).toBe(applied);

      await operate(`sandboxCommit(id: "${sandbox.id}")`);
      expect(await mutationError(`snapshotDelete(id: "${sandbox.base}")`)).toMatchObject({
        code: 'CONFLICT',
      });
      for (const { id } of [one, two]) expect((await discard(id)).sandbox.sandboxState).toBe('DISCARDED');
      expect(await engine.listing()).toEqual(before);
      expect(readdirSync(`${lane.dataDir}/forks`)).toEqual([]);
      expect(await list('snapshots', 'id')).toEqual([{ id: sandbox.base }, undo]);
      expect(JSON.stringify(await list('resources', 'displayName'))).not.toMatch(/fork/);
      await lane.restore(undo.id);
      expect(describeTree(project)).toBe(unapplied);
    },
  );

  test(
    "a fork writes to none of the original's storage, however that is mounted",
    { on: MAIN_LANES, standard: 'podman, as a user' },
    async ({ engine, run: start, createDirectory, register, take, fork, discard, dataDir }) => {
      // The old engines cannot fork a mount whose source is inside another.
      const source = HAS_CURRENT_ENGINES ? 'kept/backing' : 'kept';
      const project = createDirectory({ [`${source}/file`]: 'base', 'other/file': 'base' });
      await register(`${project}/kept`);
      const backing = ['type=none', 'o=bind', `device=${project}/${source}`];
      await engine.cli('volume', 'create', ...backing.flatMap((option) => ['--opt', option]), 'backed');
      await engine.cli('network', 'create', '--subnet', '10.77.0.0/24', 'outer');
      await start('outsider', '--network outer', { script: SERVE_DATA.replace('/data', '/etc') });
      const mounts = `-v /anonymous -v backed:/backed -v ${project}:/project -v ${dataDir}:/portolan:ro -v ${engine.socketPath}:/socket:ro`;
      await start('first', `--network outer --ip 10.77.0.9 --mac-address 00:11:22:33:44:55 ${mounts}`);
      await start('second', '--rm --network container:first --volumes-from first');
      await engine.sh('first', 'echo base > /anonymous/file');
      const [snapshot, files] = [await take('first', 'second'), describeTree(project)];
      const before = await engine.listing();
      const [{ id, nameOf, warnings }] = await fork(snapshot);

      await engine.sh(nameOf('second'), 'echo fork | tee /anonymous/file /backed/file');
      const read = `echo $(cat /anonymous/file) $(cat /backed/file) $(cat /project/${source}/file)`;
      expect([await engine.sh(nameOf('first'), read), await engine.sh('first', read)]).toEqual([
        'fork fork fork',
        'base base base',
      ]);
      await expect(engine.sh(nameOf('first'), 'echo fork > /project/other/file')).rejects.toThrow(
        /Read-only/,
      );
      expect(describeTree(project)).toBe(files);
      expect(await engine.sh(nameOf('first'), 'cat /proc/mounts')).not.toMatch(/ \/(portolan|socket) /);
      expect(warnings.filter((each) => each.includes('of first'))).toEqual(
        expect.arrayContaining([
          expect.stringMatching(/at \/project was not kept, so it is the original's, read-only/),
          expect.stringMatching(/at \/portolan is left out/),
          expect.stringMatching(/at \/socket is left out/),
        ]),
      );

      const addresses = await engine.sh(nameOf('first'), 'ip address show eth0 | grep -v inet6');
      expect(addresses).not.toMatch(/10\.77\.0\.|00:11:22:33:44:55/);
      expect(await engine.sh(nameOf('second'), 'ip address show eth0 | grep -v inet6')).toBe(addresses);
      const reachOutsider = 'timeout 1 wget -qO /dev/null http://outsider/passwd && echo reached || echo no';
      expect([
        await engine.sh('first', reachOutsider),
        await engine.sh(nameOf('first'), reachOutsider),
      ]).toEqual(['reached', 'no']);
      await discard(id);
      expect(await engine.listing()).toEqual(before);
    },
  );

  test(
    'what could not be kept apart is refused, and a fork that cannot start leaves nothing',
    { on: ['docker', 'podman'] },
    async ({ engine, run: start, take, mutationError, openSandbox, dataDir, list }) => {
      await start('plain', '-v data:/data');
      const refused = {
        '--network host': /no network/,
        '--pid host': /process namespace/,
        '--network container:plain': /with plain/,
      };
      for (const [flags, message] of Object.entries(refused)) {
        await start('odd', flags);
        expect(await mutationError(`snapshotFork(id: "${await take('odd')}")`)).toMatchObject({
          code: 'UNSUPPORTED',
          message: expect.stringMatching(message),
        });
        await engine.remove('odd');
      }
      await engine.sh('plain', 'rm /bin/sleep');
      const [{ id, base }, before] = [await openSandbox(['plain']), await engine.listing()];
      const snapshots = await list('snapshots', 'id');
      const codeOf = async (call: string) => (await mutationError(call)).code;
      expect(await codeOf(`snapshotFork(id: "${base}", count: 0)`)).toBe('BAD_INPUT');
      expect(await codeOf(`snapshotFork(id: "${base}", count: 17)`)).toBe('LIMIT_EXCEEDED');
      expect(await codeOf(`snapshotFork(id: "${id}")`)).toBe('NOT_FOUND');
      for (const call of ['sandboxApply', 'sandboxDiscard'])
        expect(await codeOf(`${call}(id: "${id}")`)).toBe('UNSUPPORTED');
      expect((await mutationError(`snapshotFork(id: "${base}", count: 2)`)).message).toMatch(/sleep/);
      expect([await engine.listing(), await list('snapshots', 'id')]).toEqual([before, snapshots]);
      expect(readdirSync(`${dataDir}/forks`)).toEqual([]);
    },
  );

  test(
    'a fork of a fork is applied to that fork, and nothing is applied under another sandbox',
    { on: ['docker', 'podman, as a user'] },
    async (lane) => {
      const { engine, createDirectory, register, take, fork, operate, mutationError } = lane;
      const project = createDirectory({ 'inner/file': 'base' });
      await register(project);
      await lane.run('web', `-v ${project}:/src ${HAS_CURRENT_ENGINES ? `-v ${project}/inner:/inner` : ''}`);
      const snapshot = await take('web');
      await engine.remove('web');
      const [parent] = await fork(snapshot);
      const [child] = await fork(parent.base);
      await engine.sh(child.nameOf('web'), `echo child > ${INNER}/file`);
      await operate(`sandboxApply(id: "${child.id}")`);
      expect(await engine.sh(parent.nameOf('web'), `cat ${INNER}/file`)).toBe('child');
      expect(readFileSync(`${project}/inner/file`, 'utf8')).toBe('base');

      const other = await lane.openSandbox([project]);
      expect(await mutationError(`sandboxApply(id: "${parent.id}")`)).toMatchObject({
        code: 'CONFLICT',
        sandboxId: other.id,
      });
      await operate(`sandboxCommit(id: "${other.id}")`);
      for (const content of ['first', 'second']) {
        await engine.sh(parent.nameOf('web'), `echo ${content} > ${INNER}/file`);
        await operate(`sandboxApply(id: "${parent.id}")`);
        expect(readFileSync(`${project}/inner/file`, 'utf8')).toBe(`${content}\n`);
      }

      const applyParent = async (script: string, args = '') => {
        await engine.sh(parent.nameOf('web'), `cd /src; ${script}`);
        return (await mutationError(`sandboxApply(id: "${parent.id}" ${args})`))?.message;
      };
      const read = (path: string) => readFileSync(`${project}/${path}`, 'utf8').trim();
      lane.shOnHost(project, 'echo mine | tee inner/file log');
      expect(await applyParent('echo fork | tee log one')).toMatch(/have changed log, /);
      expect([await applyParent('rm log'), read('inner/file'), read('one')]).toEqual([
        undefined,
        'mine',
        'fork',
      ]);
      lane.shOnHost(project, 'echo second > inner/file');
      expect([
        await applyParent('echo fork | tee log two', 'exclude: ["log"]'),
        read('log'),
        read('two'),
      ]).toEqual([undefined, 'mine', 'fork']);
      await engine.sh(parent.nameOf('web'), 'cd /src; rm log; touch three');
      await lane.restore((await operate(`sandboxApply(id: "${parent.id}")`)).undo.id);
      expect([await applyParent('touch four'), read('three')]).toEqual([undefined, '']);

      // The engine would mount what the link leads to.
      await lane.run('outsider', `-v ${project}/one:/one`);
      await engine.cli('kill', 'outsider');
      expect(await applyParent('ln -sf /etc/passwd one')).toMatch(
        /made one in .* a symbolic link.* in outsider/,
      );

      expect((await mutationError(`sandboxDiscard(id: "${parent.id}")`)).message).toContain(child.id);
      await lane.rollBack(child.id);
      await lane.command.json('sandbox', 'discard', parent.id, child.id.toLowerCase());
      expect([await lane.readSnapshot(parent.base, 'id'), existsSync(child.directory)]).toEqual([
        null,
        false,
      ]);
    },
  );

  test(
    'a link in place of a nested source does not lead out of the fork, whoever starts the container',
    { on: HAS_CURRENT_ENGINES ? ALL_LANES : [], standard: 'docker' },
    async (lane) => {
      const { engine, createDirectory, register, take, fork, discard, operate } = lane;
      const project = createDirectory({ 'app/deep/inner/file': 'base', 'app/settings': 'base', secret: '' });
      await register(project);
      await lane.run('writer', `--restart always -v ${project}/app:/src -v ${project}/app/deep:/deep`);
      const mounts = `-v ${project}/app/deep/inner:/inner -v ${project}/app/settings:/settings:ro`;
      await lane.run('reader', `--user 1234 --network container:writer ${mounts}`);
      const [snapshot, files, before] = [
        await take('writer', 'reader'),
        describeTree(project),
        await engine.listing(),
      ];
      const [{ id, base, nameOf, directory, warnings }] = await fork(snapshot);
      const [writer, reader] = [nameOf('writer'), nameOf('reader')];
      const read = () => engine.sh(reader, 'echo $(cat /inner/file) $(cat /settings)');
      expect([warnings, await lane.diff(base)]).toEqual([[], []]);
      expect((await engine.inspect(writer)).HostConfig.RestartPolicy.Name).toBe('always');
      await engine.sh(writer, 'echo fork | tee /deep/inner/file /src/settings');
      expect(await read()).toBe('fork fork');

      const readViews = async () => {
        const { pathViews } = await lane.client.query(
          `{ pathViews(path: "${directory}/app/settings") { path coherence container { containerName } } }`,
        );
        return pathViews
          .filter(({ container }) => container?.containerName === reader)
          .map(({ path, coherence }) => `${path} ${coherence}`);
      };
      expect(await readViews()).toEqual(['/settings TRANSPARENT']);
      await engine.sh(writer, 'sed -i s/fork/edited/ /src/settings');
      expect([await read(), await readViews()]).toEqual(['fork fork', ['/settings INDEPENDENT']]);
      await engine.cli('restart', '-t', '0', reader);
      expect(await read()).toBe('fork edited');

      const checkpoint = (await operate(`sandboxCheckpoint(id: "${id}")`)).snapshot.id;
      await engine.cli('kill', reader);
      for (const [path, target] of [
        ['deep/inner', `${project}/app/deep/inner`],
        ['deep', `${project}/app/deep`],
        ['settings', '../secret'],
      ]) {
        await engine.sh(writer, `cd /src; mv ${path} real; ln -s ${target} ${path}`);
        await expect(engine.cli('start', reader)).rejects.toThrow(/escapes|no such file|outside/i);
        await engine.sh(writer, `cd /src; rm ${path}; mv real ${path}`);
      }
      await engine.sh(writer, 'echo later | tee /src/settings /deep/inner/file');
      await lane.command.json('snapshot', 'restore', checkpoint, '--only', `${reader}:/inner/file`, '--yes');
      expect(await engine.sh(writer, 'echo $(cat /deep/inner/file /src/settings)')).toBe('fork later');
      await engine.sh(writer, 'cd /src; rm settings; ln -s /etc/passwd settings');
      await lane.rollBack(id, `checkpoint: "${checkpoint}"`);
      expect([await read(), describeTree(project)]).toEqual(['fork edited', files]);

      const { sandboxTokenCreate } = await lane.client.query(
        `mutation { sandboxTokenCreate(id: "${id}") { token } }`,
      );
      await engine.sh(writer, 'sed -i s/edited/again/ /src/settings');
      expect(await readViews()).toEqual(['/settings INDEPENDENT']);
      const agent = await connectOverHttp(lane.url, sandboxTokenCreate.token);
      expect(await agent.call('restart', { container: reader })).toContain(
        `${directory}/app/settings at /settings`,
      );
      expect(await read()).toBe('fork again');

      for (const name of [reader, writer]) await engine.remove(name);
      await engine.cli('volume', 'rm', `${nameOf('directory')}-0`);
      const rollback = await operate(`sandboxRollback(id: "${id}", checkpoint: "${checkpoint}")`);
      expect([JSON.stringify(rollback.warnings), await read()]).toEqual([
        expect.not.stringContaining('volume'),
        'fork edited',
      ]);
      await discard(id);
      expect(await engine.listing()).toEqual(before);
    },
  );

  test(
    "a fork has nothing of an excluded source, and an apply does not remove a running container's source",
    { on: ALL_LANES, standard: 'docker' },
    async (lane) => {
      const { engine, operate, mutationError } = lane;
      const project = lane.createDirectory({ 'app/code': 'base', 'var/data/rows': 'mine', '.env': 'secret' });
      await lane.register(project);
      await lane.run('app', `-v ${project}/app:/app`);
      await lane.run('db', `--user 999 -v ${project}/var/data:/data -v ${project}/.env:/env:ro`);
      const { snapshot } = await operate(
        'snapshotCreate(input: { resources: ["app", "db"], exclude: ["var", ".env"] })',
      );
      const [{ id, base, nameOf, warnings }] = await lane.fork(snapshot.id);
      expect([warnings, await lane.diff(base)]).toEqual([
        [
          expect.stringContaining('at /env is left out, since the snapshot excludes it'),
          expect.stringContaining('lacks'),
        ],
        [],
      ]);

      expect(await engine.sh(nameOf('db'), 'touch /data/own; ls /data; cat /env 2>/dev/null || true')).toBe(
        'own',
      );
      await lane.rollBack(id, `checkpoint: "${base}"`);
      expect(await engine.sh(nameOf('db'), 'touch /data/later; ls /data')).toBe('later');

      await engine.remove(nameOf('db'));
      await engine.cli('volume', 'rm', nameOf('excluded-0'));
      await lane.rollBack(id, `checkpoint: "${base}"`);
      expect(await engine.sh(nameOf('db'), 'touch /data/again; ls /data')).toBe('again');

      await lane.run('outsider', `-v ${project}/app/code:/code`);
      await engine.sh(nameOf('app'), 'rm /app/code');
      const apply = `sandboxApply(id: "${id}", force: true)`;
      expect(await mutationError(apply)).toMatchObject({
        code: 'CONFLICT',
        message: expect.stringMatching(/removed the file app\/code .* outsider mounts it at \/code/),
      });
      await lane.client.query('mutation { containerStop(ref: "outsider") { __typename } }');
      await operate(apply);
      expect([readdirSync(`${project}/app`), readdirSync(`${project}/var/data`)]).toEqual([[], ['rows']]);
    },
  );

  test(
    "a fork has nothing of a volume's excluded subpath",
    { on: HAS_CURRENT_ENGINES ? ALL_LANES : [] },
    async (lane) => {
      const { engine } = lane;
      await lane.run('writer', '-v data:/data');
      await engine.sh('writer', 'cd /data; mkdir cache; echo mine | tee cache/file secret notes');
      const option = engine.name === 'docker' ? 'volume-subpath' : 'subpath';
      const mounts = ['cache', 'secret', 'notes'].map(
        (name) => `--mount type=volume,src=data,dst=/${name},${option}=${name}`,
      );
      await lane.run('web', mounts.join(' '));
      const { snapshot } = await lane.operate(
        'snapshotCreate(input: { resources: ["web", "writer"], exclude: ["cache/", "secret", "notes/"] })',
      );
      await engine.remove('web');
      const [{ nameOf, warnings }] = await lane.fork(snapshot.id);
      expect(warnings).toContainEqual(expect.stringContaining('at /secret is left out'));
      const script = 'touch /cache/own; ls /cache; cat /notes; cat /secret 2>/dev/null || true';
      expect(await engine.sh(nameOf('web'), script)).toBe('own\nmine');
    },
  );

  test(
    'an engine without subpaths refuses a fork with a nested source',
    { on: HAS_CURRENT_ENGINES ? [] : ['docker', 'podman'], standard: 'docker' },
    async (lane) => {
      const project = lane.createDirectory({ 'inner/file': 'base' });
      await lane.register(project);
      await lane.run('web', `-v ${project}:/src -v ${project}/inner:/inner:ro`);
      expect(await lane.mutationError(`snapshotFork(id: "${await lane.take('web')}")`)).toMatchObject({
        code: 'UNSUPPORTED',
        message: expect.stringMatching(/\/inner in web comes from inside a writable mount.*Docker 26/),
      });
    },
  );

  // Docker 20.10 cannot start such a container where the lab lacks a capability.
  test(
    'a privileged container is not forked',
    { on: HAS_CURRENT_ENGINES ? ['docker', 'podman'] : [] },
    async (lane) => {
      await lane.run('web', '--privileged --network none');
      const snapshot = await lane.take('web');
      expect((await lane.mutationError(`snapshotFork(id: "${snapshot}")`)).message).toContain(
        'it is privileged',
      );
    },
  );

  test(
    'containers start after those that they depend on, whichever is older',
    // Compose 1 does not record the dependency.
    { on: HAS_CURRENT_ENGINES ? ['docker'] : [] },
    async (lane) => {
      const { compose } = await startShop(lane);
      await compose('up', '--detach', '--no-deps', '--force-recreate', 'db');
      const [{ nameOf }] = await lane.fork(await lane.take('shop'));
      const startOf = async (name: string) =>
        Date.parse((await lane.engine.inspect(nameOf(name))).State.StartedAt);
      expect(await startOf('shop-db-1')).toBeLessThan(await startOf('shop-app-1'));
    },
  );

  test('a pod forks into a pod of its own', { on: [...PODMAN, 'rootless podman'] }, async (lane) => {
    const { engine, take, fork, discard } = lane;
    await engine.cli('pod', 'create', '--name', 'shop', '--publish', '18081:80');
    await lane.run('db', '--pod shop -v data:/data', { script: SERVE_DATA });
    await lane.run('app', '--pod shop');
    await engine.sh('db', 'echo base > /data/row');
    const [snapshot, before] = [await take('shop'), await engine.listing()];
    const [{ id, nameOf, warnings }] = await fork(snapshot);
    await engine.sh(nameOf('db'), 'echo fork > /data/row');
    const read = fetchFrom('127.0.0.1');
    expect([warnings, await engine.sh(nameOf('app'), read), await engine.sh('app', read)]).toEqual([
      [],
      'fork',
      'base',
    ]);
    await discard(id);
    expect([await engine.listing(), await engine.cli('pod', 'ps', '--format', '{{.Name}}')]).toEqual([
      before,
      'shop',
    ]);
  });

  test('a link and an added host lead to the copy', { on: DOCKER }, async (lane) => {
    const { engine, take, fork } = lane;
    await lane.run('db', '-v data:/data', { script: SERVE_DATA });
    const { IPAddress } = (await engine.inspect('db')).NetworkSettings.Networks.bridge;
    await lane.run('app', `--link db:linked --add-host added:${IPAddress}`);
    const [{ nameOf }] = await fork(await take('db', 'app'));
    await engine.sh(nameOf('db'), 'echo fork > /data/row');
    expect(await engine.sh(nameOf('app'), `${fetchFrom('linked')}; ${fetchFrom('added')}`)).toBe(
      'fork\nfork',
    );
  });
});
