// Server processes on one real PostgreSQL, with real Docker and Podman.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { crashEnv } from '../support/cli.js';
import { Stream } from '../support/client.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { DEBIAN, labEngine } from '../support/engines.js';
import { executableLookups } from '../support/executables.js';
import { NO_LAB_REASON } from '../support/lab.js';
import { skipIf, FULL } from '../support/prerequisites.js';
import { eventually } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { FAST_STOP, listContainerStates } from '../support/restores.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { simulate } from '../support/simulated/start.js';
import {
  waitForSameState,
  listHolders,
  repeatUntilStopped,
  nameOf,
  listContainerNames,
  newCluster,
} from '../support/cluster.js';
import { temporaryDirectory } from '../support/temporary.js';

skipIf(NO_LAB_REASON || NO_POSTGRES_REASON);

const EVENTS =
  'subscription ($after: Revision) { containerEvents(after: $after) { revision containerName action } }';
const LIFE = ['CREATED', 'STARTED', 'EXITED'];

test('under churn three servers agree at every revision, and a subscriber that switches servers gets each change once', async () => {
  const [cluster, engines] = [await newCluster(), [await labEngine('docker'), await labEngine('podman')]];
  const servers = [
    await cluster.join('a', [engines[0]!]),
    await cluster.join('b', [engines[1]!]),
    await cluster.join('c'),
  ];
  const [replica, events, graphs] = [new Replica(), [] as any[], new Map<string, Map<number, string>>()];
  const { revision: start } = await servers[0]!.client.query('{ revision }');
  const churns = engines.map((engine) =>
    repeatUntilStopped(async (turn) => {
      const id = await engine.run(`${engine.name}-${turn}`, {
        ...FAST_STOP,
        HostConfig: { NetworkMode: 'none' },
      });
      await engine.act(id, 'stop');
      if (turn % 2) await engine.remove(id);
    }),
  );
  const stopComparing = repeatUntilStopped(() =>
    Promise.all(
      servers.map(async ({ client }, index) => {
        const { graph } = await client.query(
          '{ graph { revision resources { id updatedAt properties } links { id } } }',
        );
        graphs.set(
          graph.revision,
          (graphs.get(graph.revision) ?? new Map()).set(index, JSON.stringify(graph)),
        );
      }),
    ),
  );
  const visit = (move: number) => {
    const [{ client }, transport] = [servers[move % 3]!, move % 2 ? 'SSE' : 'WebSocket'] as const;
    const after = events.at(-1)?.revision ?? start;
    return [
      replica.follow(client, transport),
      client.subscribe(EVENTS, { after }, transport, new Stream((event) => events.push(event))),
    ];
  };
  for (let move = 0; move < 18; move++) {
    const [streams, receivedCount] = [visit(move), events.length];
    await eventually(() => events.length > receivedCount && streams[0]!.items.length > 0).toBe(true);
    for (const stream of streams) stream.close();
    await Promise.all(streams.map((stream) => stream.untilEnded()));
  }
  const turns = await Promise.all(churns.map((stop) => stop()));
  await stopComparing();
  visit(0);

  const lives = engines.flatMap(({ name }, index) =>
    Array.from(
      { length: turns[index]! },
      (_, turn) => [`${name}-${turn}`, turn % 2 ? [...LIFE, 'REMOVED'] : LIFE] as const,
    ),
  );
  const published = (name: string) =>
    events.filter(({ containerName }) => containerName === name).map(({ action }) => action);
  await eventually(() => lives.map(([name]) => [name, published(name)])).toEqual(lives);
  await eventually(() => listContainerNames(servers[2]!)).toEqual(
    lives.flatMap(([name, life]) => (life === LIFE ? name : [])).toSorted(),
  );
  await vi.waitFor(
    async () => expect([replica.state, replica.resets]).toEqual([await waitForSameState(servers), 1]),
    30_000,
  );
  const shared = [...graphs.values()].filter(({ size }) => size > 1);
  expect(shared.length).toBeGreaterThan(10);
  expect(shared.filter((answers) => new Set(answers.values()).size > 1)).toEqual([]);
});

test.each(['b', 'a'])(
  'one socket path on machines named a and %s is two runtimes, and a server with no engine finds where a tool can run',
  FULL,
  async (secondHost) => {
    const [cluster, docker, podman] = [
      await newCluster(),
      await labEngine('docker'),
      await labEngine('podman'),
    ];
    await docker.run('debian', { Image: DEBIAN, ...FAST_STOP });
    await podman.run('busybox', FAST_STOP);
    const socket = join(temporaryDirectory(), 'engine.sock');
    writeFileSync(socket, '');
    const withSocketOf = ({ socketPath }) => ({
      launcher: [
        'unshare',
        '--mount',
        'sh',
        '-c',
        'mount --bind "$0" "$1" && shift && exec "$@"',
        socketPath,
        socket,
      ],
    });
    await cluster.spawn('a', [{ endpoint: socket }], withSocketOf(docker));
    const second = await cluster.spawn(secondHost, [{ endpoint: socket }], withSocketOf(podman));
    const engineless = await cluster.join('c');
    const { where, which, wholePath } = executableLookups(engineless);

    expect(await listHolders(engineless)).toEqual(['LIVE a', `LIVE ${secondHost}`]);
    expect(await where('node>=18')).toMatchObject({
      debian: {
        verdict: 'SATISFIED',
        executable: { version: (await docker.sh('debian', 'node --version')).slice(1) },
      },
      busybox: { verdict: 'NOT_FOUND' },
    });
    expect(await wholePath('busybox')).toContainEqual(await which('busybox', 'sh'));
    const { id } = await engineless.add({ tool: { requirements: [{ command: 'sh' }] } });
    await podman.run('later', FAST_STOP);
    await eventually(() => engineless.resource(id, 'links(kinds: [REFERENCES]) { totalCount }')).toEqual({
      links: { totalCount: 3 },
    });

    second.child.kill('SIGSTOP');
    expect(await where('sh', {}, 0)).toMatchObject({
      debian: { verdict: 'SATISFIED' },
      busybox: { verdict: 'UNREADABLE' },
    });
  },
);

async function withSnapshot() {
  const [cluster, docker] = [await newCluster(), await labEngine('docker')];
  await docker.run('web', { ...FAST_STOP, HostConfig: { Binds: ['data:/data'] } });
  const write = (text: string) => docker.sh('web', `echo ${text} > /data/file`);
  await write('early');
  const owner = await cluster.join('here', [docker]);
  const [snapshot, { id }] = [await sandboxLookups(owner).take('web'), await owner.container('web')];
  await write('later');
  return { cluster, docker, owner, snapshot, id, read: () => docker.sh('web', 'cat /data/file') };
}

test(
  'every server lists a snapshot, and the one that stores its copies reclaims the runtime to restore it',
  FULL,
  async () => {
    const { cluster, docker, owner, snapshot, id, read } = await withSnapshot();
    const other = await cluster.join('here', [docker]);
    await owner.stop();
    await eventually(() => other.runtimes('holder { name }')).toEqual([
      { holder: { name: nameOf('here', other) } },
    ]);
    const back = await cluster.join('here', [docker], owner);

    expect(await other.list('snapshots', 'id')).toEqual([{ id: snapshot }]);
    for (const call of ['snapshotRestore', 'snapshotDelete'])
      expect(await sandboxLookups(other).mutationError(`${call}(id: "${snapshot}")`)).toMatchObject({
        code: 'UNSUPPORTED',
        holder: nameOf('here', back),
      });

    const started = await sandboxLookups(back).operate(`snapshotRestore(id: "${snapshot}", wait: false)`);
    const steps = await other.client
      .subscribe(`subscription { operation(id: "${started.id}") { status } }`)
      .untilEnded();
    expect([steps.items.at(-1), await read()]).toEqual([{ status: 'SUCCEEDED' }, 'early']);
    await eventually(() => other.list('containers', 'id state')).toEqual([{ id, state: 'RUNNING' }]);
  },
);

test(
  "another server does not remove a stopped server's runtime while a snapshot needs it",
  FULL,
  async () => {
    const { cluster, docker, owner, snapshot, read } = await withSnapshot();
    const [other, idle] = [
      await cluster.join('far', [], { flags: ['--stale-ttl', '1ms'] }),
      await cluster.join('idle', [await simulate()]),
    ];
    await owner.stop();
    await eventually(() => other.container('web', 'presence')).toEqual({ presence: 'STALE' });
    await idle.stop();
    await eventually(() => other.runtimes('host')).toEqual([{ host: 'here' }]);

    await sandboxLookups(await cluster.join('here', [docker], owner)).restore(snapshot);
    expect(await read()).toBe('early');
  },
);

test(
  'a restore whose server died blocks other servers from its storage, and is recovered when that server restarts',
  FULL,
  async () => {
    const { cluster, docker, owner, snapshot, id, read } = await withSnapshot();
    await owner.stop();
    const doomed = await cluster.spawn('here', [docker], {
      ...owner,
      env: crashEnv({ CRASH_AFTER: 'journal swapping' }),
    });
    const other = await cluster.join('here', [docker]);
    await expect(sandboxLookups(doomed).restore(snapshot)).rejects.toThrow('fetch failed');
    await eventually(() => other.runtimes('connection holder { name }')).toEqual([
      { connection: 'LIVE', holder: { name: nameOf('here', other) } },
    ]);
    // The lease shows a moment before its new holder has connected. No attempt may succeed.
    let refusal;
    do refusal = await sandboxLookups(other).mutationError('snapshotCreate(input: { resources: ["web"] })');
    while (refusal.message.includes('Try again shortly'));
    expect(refusal).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining('was interrupted'),
    });

    await cluster.join('here', [docker], owner);
    await eventually(() => listContainerStates(docker)).toEqual(['web running']);
    expect(await read()).toBe('later');
    await eventually(() => other.list('containers', 'id state')).toEqual([{ id, state: 'RUNNING' }]);
  },
);
