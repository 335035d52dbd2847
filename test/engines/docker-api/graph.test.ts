import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { spawnServer } from '../../support/cli.js';
import { onEachEngine, type Listing } from '../../support/engines.js';
import { fullOn } from '../../support/prerequisites.js';
import { eventually, startPortolan, type Portolan } from '../../support/portolan.js';
import { Replica, readGraphState } from '../../support/replica.js';
import { IMAGE } from '../../support/simulated/world.js';
import { temporaryDirectory } from '../../support/temporary.js';

/** The graph in the format of an engine CLI's listing. */
async function listingOf({ list }: Pick<Portolan, 'list'>): Promise<Listing> {
  const lines = async (field: string, fields: string) =>
    (await list(field, fields)).map((node) => Object.values(node).join(' ')).toSorted();
  const containers = await lines('containers', 'containerId containerName state');
  return {
    containers: containers.map((line) => line.toLowerCase().replace(/stopped$/, 'exited')),
    images: await lines('images', 'imageId'),
    volumes: await lines('volumes', 'volumeName'),
    networks: await lines('networks', 'networkName'),
  };
}

const publishing = (hostPort: number) => ({
  ExposedPorts: { '80/tcp': {}, '9999/tcp': {} },
  HostConfig: { PortBindings: { '80/tcp': [{ HostPort: String(hostPort) }] } },
});

onEachEngine((open, engineName) => {
  test('the handshake identifies the engine', async () => {
    const engine = await open();
    const server = await startPortolan([engine]);
    const { Version } = await engine.call('GET', '/version');
    expect(await server.runtimes('engineType version connection host socketPath problem notices')).toEqual([
      {
        engineType: engine.engineType,
        version: Version,
        connection: 'LIVE',
        host: 'here',
        socketPath: engine.socketPath,
        problem: null,
        notices: [],
      },
    ]);
  });

  test("the graph equals the engine's listing, whether built from events or from a list", async () => {
    const engine = await open();
    const fromEvents = await startPortolan([engine]);
    await engine.call('POST', '/volumes/create', { Name: 'data' });
    await engine.call('POST', '/networks/create', { Name: 'back' });
    await engine.create('created', { HostConfig: { Binds: ['data:/data'] } });
    await engine.run('running', { HostConfig: { NetworkMode: 'back' } });
    await engine.act(await engine.run('paused'), 'pause');
    await engine.act(await engine.run('stopped'), 'stop');

    const listing = await engine.listing();
    expect(listing.containers.map((line) => line.slice(65)).toSorted()).toEqual([
      'created created',
      'paused paused',
      'running running',
      'stopped exited',
    ]);
    await eventually(() => listingOf(fromEvents)).toEqual(listing);
    const fromList = await startPortolan([engine]);
    expect(await listingOf(fromList)).toEqual(listing);

    const details = async ({ list }: Portolan) =>
      (await list('resources', 'properties')).map((node) => JSON.stringify(node)).toSorted();
    await eventually(() => details(fromEvents)).toEqual(await details(fromList));
  });

  test('a container arrives in one batch with its mounts, ports and exec-env', async () => {
    const [engine, source] = [await open(), temporaryDirectory()];
    const server = await startPortolan([engine]);
    const stream = server.client.subscribe(`subscription { changes(filter: { types: [CONTAINER_INSTANCE] }) {
      changes { kind resource { ... on ContainerInstance {
        containerName hostname group
        image { tags }
        mounts { mountType source target readOnly volume { volumeName } }
        ports { containerPort hostPort hostIp protocol }
        execEnv { pathDirs workingDir user os architecture }
      } } }
    } }`);
    await eventually(() => stream.items).toHaveLength(1);

    const { ExposedPorts, HostConfig } = publishing(18_080);
    await engine.run('web', {
      Hostname: 'inside',
      WorkingDir: '/tmp',
      User: '1000',
      Labels: { 'com.docker.compose.project': 'shop' },
      ExposedPorts,
      HostConfig: { ...HostConfig, Binds: [`${source}:/src:ro`, 'data:/data'], Tmpfs: { '/scratch': '' } },
    });
    const changes = () => stream.items.flatMap((batch) => batch.changes);
    await eventually(changes).not.toEqual([]);
    expect(changes()[0]).toEqual({
      kind: 'ADDED',
      resource: {
        containerName: 'web',
        hostname: 'inside',
        group: 'shop',
        image: { tags: [expect.stringContaining(IMAGE)] },
        mounts: [
          {
            mountType: 'VOLUME',
            source: 'data',
            target: '/data',
            readOnly: false,
            volume: { volumeName: 'data' },
          },
          { mountType: 'TMPFS', source: 'tmpfs', target: '/scratch', readOnly: false, volume: null },
          { mountType: 'BIND', source, target: '/src', readOnly: true, volume: null },
        ],
        ports: [{ containerPort: 80, hostPort: 18_080, hostIp: '0.0.0.0', protocol: 'TCP' }],
        execEnv: {
          pathDirs: ['/usr/local/bin', '/usr/bin', '/bin'],
          workingDir: '/tmp',
          user: '1000',
          os: 'linux',
          architecture: expect.stringMatching(/^(amd64|arm64)$/),
        },
      },
    });
  });

  test('a container and its port keep their ids through its lifecycle, and each transition is one event', async () => {
    const engine = await open();
    const server = await startPortolan([engine]);
    const events = await server.events();
    const id = await engine.create('first', publishing(18_081));
    const read = () => server.container(id, 'id containerName state exitCode ports { id hostPort }');
    await eventually(read).toMatchObject({ state: 'CREATED', exitCode: null, ports: [{ hostPort: 18_081 }] });
    const created = await read();

    const steps = [
      [() => engine.act(id, 'start'), { state: 'RUNNING' }],
      [() => engine.act(id, 'pause'), { state: 'PAUSED' }],
      [() => engine.act(id, 'unpause'), { state: 'RUNNING' }],
      [() => engine.act(id, 'stop'), { state: 'STOPPED', exitCode: 137 }],
      [() => engine.rename(id, 'second'), { state: 'STOPPED', exitCode: 137, containerName: 'second' }],
    ] as const;
    for (const [step, effect] of steps) {
      await step();
      await eventually(read).toEqual({ ...created, ...effect });
    }
    await engine.remove(id);

    await eventually(() => events.stream.items.map(({ action }) => action).join(' ')).toBe(
      'CREATED STARTED PAUSED UNPAUSED EXITED RENAMED REMOVED',
    );
    expect(new Set(events.stream.items.map(({ resourceId }) => resourceId))).toEqual(new Set([created.id]));
    const types = (await server.list('resources', 'type')).map(({ type }) => type);
    expect(new Set(types)).toEqual(new Set(['CONTAINER_RUNTIME', 'CONTAINER_IMAGE', 'CONTAINER_NETWORK']));
  });

  test('eight --rm containers that exit at once give eight exits with their codes', async () => {
    const engine = await open();
    const server = await startPortolan([engine]);
    const events = await server.events();
    const codes = [0, 1, 2, 3, 4, 5, 6, 7];
    await Promise.all(
      codes.map((code) =>
        engine.run(`job${code}`, { Cmd: ['sh', '-c', `exit ${code}`], HostConfig: { AutoRemove: true } }),
      ),
    );

    await eventually(() => events.stream.items.filter(({ action }) => action === 'REMOVED')).toHaveLength(8);
    for (const code of codes) {
      expect(events.of(`job${code}`)).toMatchObject([
        { action: 'CREATED' },
        { action: 'STARTED' },
        { action: 'EXITED', exitCode: code, inferred: false },
        { action: 'REMOVED' },
      ]);
    }
    await eventually(() => server.list('containers', 'id')).toEqual([]);
  });

  test('networks, volumes and tags are added and removed', async () => {
    const engine = await open();
    const server = await startPortolan([engine], { resyncInterval: '1s' });
    const id = await engine.run('web');
    const IPAM = { Config: [{ Subnet: '10.77.0.0/24', Gateway: '10.77.0.1' }] };
    await engine.call('POST', '/networks/create', { Name: 'back', IPAM });
    await engine.call('POST', '/networks/back/connect', {
      Container: id,
      EndpointConfig: { Aliases: ['api'] },
    });
    await engine.call('POST', '/volumes/create', { Name: 'data', Labels: { team: 'a' } });
    await engine.call('POST', `/images/${IMAGE}/tag?repo=example.test/other&tag=2`);

    const read = () =>
      server.container(
        id,
        'image { tags } networkAttachments { network { networkName subnet gateway } addresses aliases }',
      );
    await eventually(read).toMatchObject({
      image: { tags: expect.arrayContaining(['example.test/other:2']) },
      networkAttachments: [
        {
          network: { networkName: 'back', subnet: '10.77.0.0/24', gateway: '10.77.0.1' },
          addresses: [expect.stringMatching(/^10\.77\./)],
          aliases: expect.arrayContaining(['api']),
        },
        { addresses: [expect.any(String)] },
      ],
    });
    await eventually(() => server.list('volumes', 'volumeName labels { key value }')).toEqual([
      { volumeName: 'data', labels: [{ key: 'team', value: 'a' }] },
    ]);

    await engine.call('POST', '/networks/back/disconnect', { Container: id });
    for (const path of ['/networks/back', '/volumes/data', '/images/example.test/other:2'])
      await engine.call('DELETE', path);
    await eventually(read).toMatchObject({ image: { tags: [expect.any(String)] }, networkAttachments: [{}] });
    await eventually(() => listingOf(server)).toEqual(await engine.listing());
  });

  test('stopping the engine makes its resources STALE, and starting it restores them with their ids', async () => {
    const engine = await open();
    await engine.create('kept', { HostConfig: { Binds: ['data:/data'] } });
    const server = await startPortolan([engine]);
    const before = await readGraphState(server.client);
    const replica = new Replica();
    replica.follow(server.client);
    const { head } = server.changelog.live;

    await engine.stop();
    // A virtual parent belongs to no runtime.
    const stale = {
      ...before,
      resources: before.resources.map((each) =>
        each.type === 'DIRECTORY' ? each : { ...each, presence: 'STALE' },
      ),
    };
    await eventually(() => replica.state).toEqual(stale);
    expect(await server.runtimes('connection problem')).toEqual([
      { connection: 'UNREACHABLE', problem: expect.stringContaining(engine.socketPath) },
    ]);
    const touched = server.changelog.live.entriesAfter(head)!.map((entry: any) => entry.after.type);
    expect(new Set(touched)).toEqual(new Set(['container-runtime']));

    await engine.start();
    // Properties are not compared: Docker reports its bridge's gateway only from its second start on.
    const identities = ({ resources, links }) => [resources.map(({ id, presence }) => [id, presence]), links];
    await eventually(() => identities(replica.state)).toEqual(identities(before));
    expect(replica.changes.filter(({ kind }) => kind === 'REMOVED')).toEqual([]);
  });

  test('an idle engine causes no changelog writes', async () => {
    const [engine, source] = [await open(), temporaryDirectory()];
    const { ExposedPorts, HostConfig } = publishing(18_082);
    const Binds = [`${source}:/a`, `${source}:/b`, 'one:/c', 'two:/d'];
    await engine.run('busy', { ExposedPorts, HostConfig: { ...HostConfig, Binds } });
    await engine.act(await engine.run('stopped'), 'stop');
    const server = await startPortolan([engine], { resyncInterval: '50ms' });
    const { head } = server.changelog.live;
    let writes = 0;
    const write = server.changelog.write.bind(server.changelog);
    server.changelog.write = (edit) => (writes++, write(edit));

    // Each full read submits three lists, two containers and the runtime to the changelog.
    await eventually(() => writes, { timeout: 90_000 }).toBeGreaterThan(3 * 6);
    await sleep(100);
    expect(server.changelog.live.head).toBe(head);
  });

  test(
    "a client that resumes after a SIGKILL ends with the engine's state, with no reset and the same ids",
    fullOn('podman', engineName),
    async () => {
      const engine = await open();
      for (const name of ['kept', 'renamed', 'removed']) await engine.run(name);
      const flags = ['--runtime', `docker=${engine.endpoint}`];
      const first = await spawnServer(flags);
      const replica = new Replica();
      const stream = replica.follow(first.client);
      await eventually(() => replica.names()).toEqual(['kept', 'removed', 'renamed']);
      const ids = await Promise.all(['kept', 'renamed'].map((name) => first.container(name, 'id')));

      await Promise.all([engine.run('racing'), first.kill('SIGKILL')]);
      await stream.untilEnded();
      await engine.run('added');
      await engine.rename('renamed', 'new-name');
      await engine.act('removed', 'stop');
      await engine.remove('removed');

      const second = await spawnServer(flags, first.dataDir);
      replica.follow(second.client);
      await eventually(() => replica.state).toEqual(await readGraphState(second.client));
      expect(await listingOf(second)).toEqual(await engine.listing());
      expect(replica.names()).toEqual(['added', 'kept', 'new-name', 'racing']);
      expect(replica.resets).toBe(1);
      expect(await Promise.all(['kept', 'new-name'].map((name) => second.container(name, 'id')))).toEqual(
        ids,
      );
    },
  );

  test('no secret is in a reply, the log or the database, and only `reveal` reads it', async () => {
    const [engine, secret] = [await open(), 'hunter2-0f3a9c'];
    const server = await startPortolan([engine]);
    const replica = new Replica();
    replica.follow(server.client);
    const DriverOpts = { type: 'cifs', device: '//nas/share', o: `username=me,password=${secret}` };
    await engine.call('POST', '/volumes/create', { Name: 'share', DriverOpts });
    await engine.run('vault', {
      Env: [`DB_PASSWORD=${secret}`, 'NODE_VERSION=22.1.0'],
      Cmd: ['sh', '-c', `sleep 999 # ${secret}`],
    });
    await eventually(() => server.container('vault')).toMatchObject({ state: 'RUNNING' });

    const variables = async (reveal: boolean) =>
      (await server.container('vault', `execEnv { envVars(reveal: ${reveal}) { key value } }`)).execEnv
        .envVars;
    expect(await variables(true)).toContainEqual({ key: 'DB_PASSWORD', value: secret });
    expect(await variables(false)).toContainEqual({ key: 'DB_PASSWORD', value: null });
    expect(await variables(false)).toContainEqual({ key: 'NODE_VERSION', value: '22.1.0' });

    const replies = [
      await readGraphState(server.client),
      await server.list('history', 'fields { before after }'),
      replica.changes,
    ];
    const files = readdirSync(server.dataDir).map((name) =>
      readFileSync(join(server.dataDir, name), 'latin1'),
    );
    for (const seen of [JSON.stringify(replies), files.join('')]) {
      expect(seen).toContain('DB_PASSWORD');
      expect(seen).not.toContain(secret);
    }
    expect(server.logs.join('')).not.toContain(secret);
  });
});
