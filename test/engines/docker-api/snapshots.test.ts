import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { onEachRealEngine } from '../../support/engines.js';
import { loadImageWithLayers } from '../../support/deep-image.js';
import { HAS_CURRENT_ENGINES } from '../../support/lab.js';
import { FULL } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { Replica } from '../../support/replica.js';
import { FILL, HELPER, FAST_STOP, listContainerStates, MODIFY_ALL } from '../../support/restores.js';
import { sandboxLookups, TREE, describeTree } from '../../support/sandboxes.js';
import { IMAGE } from '../../support/simulated/world.js';
import { temporaryTree } from '../../support/temporary.js';

const PLACES = ['/own', '/named', '/anonymous', '/project'];

/** Without ids, times and what a restore changes: the image, a label, and the anonymous volume becoming a named one. */
function settingsIn({ Id, Name, State, Config, HostConfig, Mounts, NetworkSettings }) {
  const { 'portolan.snapshot': _, ...Labels } = Config.Labels;
  const isOwnName = (alias: string) => /^[\da-f]{12}$/.test(alias);
  return JSON.parse(
    JSON.stringify({
      Name,
      Status: State.Status,
      Config: { ...Config, Labels, Image: null, Env: Config.Env.toSorted() },
      HostConfig: {
        ...HostConfig,
        Binds: HostConfig.Binds.filter((bind) => !bind.includes(':/anonymous')).toSorted(),
      },
      Mounts: Mounts.map(({ Type, Name: volume, Source, Destination, RW }) =>
        [Destination, Type, volume, Source, RW].join(),
      ).toSorted(),
      Ports: NetworkSettings.Ports,
      Networks: Object.entries<any>(NetworkSettings.Networks).map(([name, each]) => [
        name,
        each.IPAddress,
        each.IPAMConfig,
        each.Aliases.filter((alias) => !isOwnName(alias)),
      ]),
    }).replaceAll(Id, 'ID'),
  );
}

onEachRealEngine((open, engineName) => {
  async function start(containers: Record<string, object> = {}) {
    const engine = await open();
    for (const [name, config] of Object.entries(containers))
      await engine.run(name, { ...FAST_STOP, ...config });
    const server = await startPortolan([engine], HELPER);
    return { engine, ...server, ...sandboxLookups(server) };
  }
  const withData = { HostConfig: { Binds: ['data:/data'] } };

  describe.each(['as root', 'without root'])('%s', (user) => {
    test('a container is restored with its settings and its files, and so is the undo snapshot', async () => {
      if (user === 'without root') {
        const geteuid = vi.spyOn(process, 'geteuid').mockReturnValue(1000);
        onTestFinished(() => geteuid.mockRestore());
      }
      const { engine, client, add, plan, take, restore, container, events, dataDir } = await start();
      const project = temporaryTree({});
      await engine.cli('network', 'create', '--subnet', '10.77.1.0/24', 'front');
      await engine.cli('network', 'create', '--subnet', '10.77.2.0/24', 'back');
      await engine.cli(
        ...`run -d --name web --stop-signal KILL --network front --ip 10.77.1.50 --network-alias www -p 18099:80 --restart unless-stopped --memory 64m
            --cap-add NET_ADMIN -e PASSWORD=hunter2 -l tier=front -v named:/named -v /anonymous -v ${project}:/project ${IMAGE}`.split(
          /\s+/,
        ),
      );
      await engine.cli('network', 'connect', '--alias', 'api', 'back', 'web');
      await add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
      const everywhere = (script: string) =>
        engine.sh('web', PLACES.map((place) => `mkdir -p ${place}; cd ${place}; ${script}`).join('\n'));
      const state = async () => ({
        trees: await everywhere(TREE),
        settings: settingsIn(await engine.inspect('web')),
        host: describeTree(project),
      });
      await everywhere(FILL);

      const { domains, warnings } = await plan('web');
      const volumeMechanism = user === 'as root' ? 'copy' : 'copy through a helper container';
      expect([domains.map(({ mechanism }) => mechanism), warnings]).toEqual([
        [`${engine.name} commit`, volumeMechanism, volumeMechanism, 'copy'],
        [],
      ]);
      const [before, snapshot, { id }] = [await state(), await take('web'), await container('web')];
      await everywhere(MODIFY_ALL);
      const later = await state();

      const replica = new Replica({ types: ['CONTAINER_INSTANCE'], search: 'web' });
      await eventually(() => container('web', 'state')).toEqual({ state: 'RUNNING' });
      await new Promise((resolve) => setTimeout(resolve, 1000));
      replica.follow(client);
      const published = await events();
      await eventually(() => replica.changes).toHaveLength(1);
      const undo = await restore(snapshot);
      expect(await state()).toEqual(before);
      expect(await container('web', 'id containerId')).toEqual({
        id,
        containerId: (await engine.inspect('web')).Id,
      });
      await eventually(() =>
        published.stream.items.filter(({ containerName }) => containerName.startsWith('web')),
      ).toMatchObject([
        { action: 'EXITED', resourceId: id },
        { action: 'STARTED', resourceId: id },
      ]);
      expect(replica.changes.map(({ kind, resourceId }) => [kind, resourceId])).toEqual([
        ['ADDED', id],
        ['UPDATED', id],
      ]);

      await restore(undo);
      expect(await state()).toEqual(later);
      expect(await listContainerStates(engine)).toEqual(['web running']);
      for (const file of readdirSync(dataDir).filter((name) => name.includes('.db')))
        expect(readFileSync(`${dataDir}/${file}`).includes('hunter2')).toBe(false);
    });
  });

  test('the diff lists what changed since the snapshot, not since the image', async () => {
    const { engine, take, diff, restore } = await start({
      web: { HostConfig: { Binds: ['data:/deep/data'], Tmpfs: { '/scratch': '' } } },
    });
    await engine.sh(
      'web',
      'mkdir /app; for d in /app /deep/data; do echo 1 > $d/same; echo 1 > $d/edited; echo 1 > $d/removed; done; rm /bin/vi',
    );
    const id = await take('web');
    expect(await diff(id)).toEqual([]);
    await engine.sh(
      'web',
      'for d in /app /deep/data; do cd $d; echo 2 > edited; touch -r same edited; rm removed; echo > added; done; chmod 700 /root; echo > /scratch/x',
    );
    const changes = (at: string) => [`ADDED ${at}added`, `UPDATED ${at}edited`, `REMOVED ${at}removed`];
    expect(await diff(id)).toEqual([...changes('/app/'), 'UPDATED /root', ...changes('')]);
    await restore(id);
    expect([await diff(id), await listContainerStates(engine)]).toEqual([[], ['web running']]);
  });

  test('the plan lists what is not covered, and a sandbox is refused unless that is allowed', async () => {
    const project = temporaryTree({ file: 'base' });
    const { engine, plan, mutationError, operate } = await start({
      web: {
        HostConfig: {
          Binds: [`${project}:/project`, `${project}:/readonly:ro`, 'data:/data'],
          Tmpfs: { '/tmp': '' },
        },
      },
      other: withData,
    });
    expect((await plan('web')).warnings).toMatchObject([
      { code: 'NOT_COVERED', message: expect.stringContaining(`register ${project}`) },
      { code: 'NOT_COVERED', message: expect.stringContaining('tmpfs') },
      { code: 'SHARED_STORAGE', message: expect.stringContaining('other also writes to data') },
    ]);
    expect(await mutationError('sandboxOpen(input: { resources: ["web"] })')).toMatchObject({
      code: 'UNSUPPORTED',
    });
    const { sandbox } = await operate('sandboxOpen(input: { resources: ["web"] }, allowUncovered: true)');
    await engine.sh('web', 'printf later > /project/file; echo later > /data/file');

    expect(await mutationError(`sandboxRollback(id: "${sandbox.id}")`)).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining('other'),
    });
    expect(await engine.sh('other', 'ls /data')).toBe('file');
    await operate(`sandboxRollback(id: "${sandbox.id}", force: true)`);
    expect([await engine.sh('other', 'ls /data'), readFileSync(`${project}/file`, 'utf8')]).toEqual([
      '',
      'later',
    ]);
    expect(await listContainerStates(engine)).toEqual(['other running', 'web running']);
  });

  test('a snapshot of several containers is taken at one point in time', async () => {
    const count = (own: string) => ({
      ...withData,
      Cmd: [
        'sh',
        '-c',
        `i=0; while :; do i=$((i+1)); echo $i >> /data/${own}; echo $i >> /count; usleep 2000; done`,
      ],
    });
    const { engine, take, restore } = await start({ one: count('one'), two: count('two') });
    const id = await take('one', 'two');
    await restore(id);
    // Each counts from 1 again after the restore, which shows where the snapshot ended.
    for (const name of ['one', 'two']) {
      const lengthOf = async (file: string) =>
        (await engine.sh(name, `sleep 0.1; cat ${file}`)).split('\n').lastIndexOf('1');
      expect([0, 1]).toContain((await lengthOf(`/data/${name}`)) - (await lengthOf('/count')));
    }
  });

  test('a stopped container stays stopped, and a removed one is recreated with its id and its volume', async () => {
    const { engine, take, restore, container, list } = await start({ web: withData });
    await engine.sh('web', 'echo kept > /data/file; chown 12:34 /data');
    const [running, { id }] = [await take('web'), await container('web')];
    await engine.act('web', 'stop');
    await restore(await take('web'));
    expect(await listContainerStates(engine)).toEqual([expect.stringMatching(/^web (created|exited)$/)]);

    await engine.remove('web');
    await engine.call('DELETE', '/volumes/data');
    await eventually(() => list('volumes', 'id')).toEqual([]);
    await restore(running);
    expect([await container('web'), await engine.sh('web', 'cat /data/file; stat -c %u:%g /data')]).toEqual([
      { id, state: 'RUNNING' },
      'kept\n12:34',
    ]);
  });

  test('a volume that was emptied is not filled from the image again', async () => {
    const { engine, take, restore } = await start({ web: { HostConfig: { Binds: ['seeded:/sbin'] } } });
    await engine.sh('web', 'rm /sbin/init');
    await restore(await restore(await take('web')));
    expect(await engine.sh('web', 'ls -A /sbin')).toBe('');
  });

  test('a --rm container, one whose network is shared, and a pruned image are refused, with nothing modified', async () => {
    const { engine, take, plan, mutationError } = await start({
      brief: { HostConfig: { AutoRemove: true } },
      pruned: {},
      vpn: {},
      client: { HostConfig: { NetworkMode: 'container:vpn' } },
    });
    const pruned = await take('pruned');
    await engine.cli('rmi', ...(await engine.listEngineSnapshots()));
    const { containers } = await engine.listing();
    expect(await mutationError(`snapshotRestore(id: "${pruned}")`)).toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('prune'),
    });
    for (const [name, reason] of [
      ['brief', '--rm'],
      ['vpn', 'client uses its network'],
    ]) {
      const message = expect.stringContaining(reason);
      expect((await plan(name)).warnings).toEqual([{ code: 'STRATEGY_UNAVAILABLE', message }]);
      expect(await mutationError(`snapshotRestore(id: "${await take(name)}")`)).toMatchObject({
        code: 'UNSUPPORTED',
        message,
      });
    }
    expect((await engine.listing()).containers).toEqual(containers);
    await engine.act('client', 'stop');
    await engine.remove('client');
  });

  test.each([
    '--sysctl net.ipv4.ip_forward=1',
    '--ulimit nofile=900 --ulimit nproc=900 --cpus 0.5 --pids-limit 99 --shm-size 8m --log-opt max-size=1m',
    '--init --cap-drop CHOWN --cap-add NET_RAW --security-opt no-new-privileges --group-add 77 --device /dev/null:/dev/void',
    '--network host --pid host --health-cmd true --restart on-failure:3 -t',
    '--network none --expose 81 --security-opt seccomp=unconfined --mount type=bind,src=/etc/passwd,dst=/users,readonly',
    '--hostname own --add-host db:10.1.1.1 --dns 10.1.1.2',
  ])('a container with %s keeps those settings', FULL, expectSettingsPreserved);

  // On Podman 5 it comes back without the writable /dev/shm, /run and /var/tmp that Podman gives such a container.
  test(
    'a read-only container keeps its settings',
    { fails: engineName === 'podman' && HAS_CURRENT_ENGINES },
    async () => {
      await expectSettingsPreserved('--read-only --tmpfs /tmp --user 12:34 --workdir /bin');
    },
  );

  async function expectSettingsPreserved(flags: string) {
    const { engine, take, restore } = await start();
    await engine.cli('run', '-d', '--name', 'web', '--stop-signal', 'KILL', ...flags.split(' '), IMAGE);
    const inside = () =>
      engine.sh(
        'web',
        'cat /proc/sys/net/ipv4/ip_forward; ulimit -n; id; pwd; hostname; umask; env | grep -v ^HOSTNAME | sort; ls /dev; grep -E "^(Cap|NoNew|Seccomp)" /proc/self/status; cut -d" " -f2,4 /proc/mounts | cut -d, -f1,2 | sort; grep -h 10.1.1 /etc/hosts /etc/resolv.conf || :; touch /probe 2>&1 || :',
      );
    const before = await inside();
    await restore(await take('web'));
    expect([await inside(), await listContainerStates(engine)]).toEqual([before, ['web running']]);
  }

  test('a container that fails to start after a restore is reverted, with its storage', async () => {
    const { engine, take, mutationError, container } = await start({
      web: { ...withData, Cmd: ['/sbin/init'] },
    });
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
    expect(await listContainerStates(engine)).toEqual(['web running']);
  });

  test(
    '130 rounds stop with a clear message, and deleting all snapshots frees everything that no container needs',
    { tags: ['full'], timeout: 1_500_000 },
    async () => {
      const { engine, operate, restore, drop, list, dataDir } = await start();
      // Podman's rounds slow down with each stored image, to 15 minutes in total. So it starts with more layers.
      const layers = engine.name === 'podman' ? 110 : 1;
      await engine.run('web', { ...FAST_STOP, Image: await loadImageWithLayers(engine, layers) });
      const { images } = await engine.listing();
      let round = 0;
      const rounds = async () => {
        for (; round < 130; round++) {
          await engine.sh('web', `echo ${round} > /round`);
          await restore((await operate('snapshotCreate(input: { resources: ["web"] })')).snapshot.id);
        }
      };
      await expect(rounds()).rejects.toThrow(/LIMIT_EXCEEDED/);
      expect([layers + round > 101, await engine.sh('web', 'cat /round')]).toEqual([true, String(round)]);

      for (const { id } of await list('snapshots', 'id')) await drop(id);
      expect([(await engine.listEngineSnapshots()).length, readdirSync(`${dataDir}/snapshots`)]).toEqual([
        round,
        [],
      ]);
      await engine.act('web', 'stop');
      await engine.remove('web');
      await eventually(async () => (await engine.listing()).images, {
        timeout: 300_000,
        interval: 2000,
      }).toEqual(images);
    },
  );
});
