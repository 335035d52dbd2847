// Server processes on one real PostgreSQL, with real Docker and Podman.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { crashing } from '../support/cli.js';
import { Stream } from '../support/client.js';
import { LACKING_POSTGRES } from '../support/databases.js';
import { DEBIAN, labEngine } from '../support/engines.js';
import { executableLookups } from '../support/executables.js';
import { LACKING_LAB } from '../support/lab.js';
import { skipFor, FULL } from '../support/needs.js';
import { eventually } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { QUICK, statesOn } from '../support/restores.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { simulate } from '../support/simulated/start.js';
import { agreedState, holdersOn, keepDoing, nameOf, namesOn, newTeam } from '../support/team.js';
import { temporaryDirectory } from '../support/temporary.js';

skipFor(LACKING_LAB || LACKING_POSTGRES);

const EVENTS =
  'subscription ($after: Revision) { containerEvents(after: $after) { revision containerName action } }';
const LIFE = ['CREATED', 'STARTED', 'EXITED'];

test('under churn three servers agree at every revision, and a subscriber that moves between them gets each thing once', async () => {
  const [team, engines] = [await newTeam(), [await labEngine('docker'), await labEngine('podman')]];
  const servers = [
    await team.join('a', [engines[0]!]),
    await team.join('b', [engines[1]!]),
    await team.join('c'),
  ];
  const [replica, events, graphs] = [new Replica(), [] as any[], new Map<string, Map<number, string>>()];
  const { revision: start } = await servers[0]!.client.query('{ revision }');
  const churns = engines.map((engine) =>
    keepDoing(async (turn) => {
      const id = await engine.run(`${engine.name}-${turn}`, {
        ...QUICK,
        HostConfig: { NetworkMode: 'none' },
      });
      await engine.act(id, 'stop');
      if (turn % 2) await engine.remove(id);
    }),
  );
  const stopComparing = keepDoing(() =>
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
    const [streams, heard] = [visit(move), events.length];
    await eventually(() => events.length > heard && streams[0]!.items.length > 0).toBe(true);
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
  const told = (name: string) =>
    events.filter(({ containerName }) => containerName === name).map(({ action }) => action);
  await eventually(() => lives.map(([name]) => [name, told(name)])).toEqual(lives);
  await eventually(() => namesOn(servers[2]!)).toEqual(
    lives.flatMap(([name, life]) => (life === LIFE ? name : [])).toSorted(),
  );
  await vi.waitFor(
    async () => expect([replica.state, replica.resets]).toEqual([await agreedState(servers), 1]),
    30_000,
  );
  const shared = [...graphs.values()].filter(({ size }) => size > 1);
  expect(shared.length).toBeGreaterThan(10);
  expect(shared.filter((answers) => new Set(answers.values()).size > 1)).toEqual([]);
});

test.each(['b', 'a'])(
  'one socket path on machines named a and %s is two runtimes, and a server with no engine says where a tool can run',
  FULL,
  async (secondHost) => {
    const [team, docker, podman] = [await newTeam(), await labEngine('docker'), await labEngine('podman')];
    await docker.run('debian', { Image: DEBIAN, ...QUICK });
    await podman.run('busybox', QUICK);
    const socket = join(temporaryDirectory(), 'engine.sock');
    writeFileSync(socket, '');
    const seeing = ({ socketPath }) => ({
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
    await team.spawn('a', [{ endpoint: socket }], seeing(docker));
    const second = await team.spawn(secondHost, [{ endpoint: socket }], seeing(podman));
    const asker = await team.join('c');
    const { where, which, wholePath } = executableLookups(asker);

    expect(await holdersOn(asker)).toEqual(['LIVE a', `LIVE ${secondHost}`]);
    expect(await where('node>=18')).toMatchObject({
      debian: {
        verdict: 'SATISFIED',
        executable: { version: (await docker.sh('debian', 'node --version')).slice(1) },
      },
      busybox: { verdict: 'NOT_FOUND' },
    });
    expect(await wholePath('busybox')).toContainEqual(await which('busybox', 'sh'));
    const { id } = await asker.add({ tool: { requirements: [{ command: 'sh' }] } });
    await podman.run('later', QUICK);
    await eventually(() => asker.resource(id, 'links(kinds: [REFERENCES]) { totalCount }')).toEqual({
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
  const [team, docker] = [await newTeam(), await labEngine('docker')];
  await docker.run('web', { ...QUICK, HostConfig: { Binds: ['data:/data'] } });
  const write = (text: string) => docker.sh('web', `echo ${text} > /data/file`);
  await write('early');
  const owner = await team.join('here', [docker]);
  const [snapshot, { id }] = [await sandboxLookups(owner).take('web'), await owner.container('web')];
  await write('later');
  return { team, docker, owner, snapshot, id, read: () => docker.sh('web', 'cat /data/file') };
}

test(
  'every server lists a snapshot, and the one with its copies takes the runtime back to restore it',
  FULL,
  async () => {
    const { team, docker, owner, snapshot, id, read } = await withSnapshot();
    const other = await team.join('here', [docker]);
    await owner.stop();
    await eventually(() => other.runtimes('holder { name }')).toEqual([
      { holder: { name: nameOf('here', other) } },
    ]);
    const back = await team.join('here', [docker], owner);

    expect(await other.list('snapshots', 'id')).toEqual([{ id: snapshot }]);
    for (const call of ['snapshotRestore', 'snapshotDelete'])
      expect(await sandboxLookups(other).refusalOf(`${call}(id: "${snapshot}")`)).toMatchObject({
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
  "another server does not clear away a stopped one's runtime while a snapshot needs it",
  FULL,
  async () => {
    const { team, docker, owner, snapshot, read } = await withSnapshot();
    const [other, idle] = [
      await team.join('far', [], { flags: ['--stale-ttl', '1ms'] }),
      await team.join('idle', [await simulate()]),
    ];
    await owner.stop();
    await eventually(() => other.container('web', 'presence')).toEqual({ presence: 'STALE' });
    await idle.stop();
    await eventually(() => other.runtimes('host')).toEqual([{ host: 'here' }]);

    await sandboxLookups(await team.join('here', [docker], owner)).restore(snapshot);
    expect(await read()).toBe('early');
  },
);

test(
  'a restore whose server died keeps the others off its storage, and is seen through when that is back',
  FULL,
  async () => {
    const { team, docker, owner, snapshot, id, read } = await withSnapshot();
    await owner.stop();
    const doomed = await team.spawn('here', [docker], {
      ...owner,
      env: crashing({ CRASH_AFTER: 'journal swapping' }),
    });
    const other = await team.join('here', [docker]);
    await expect(sandboxLookups(doomed).restore(snapshot)).rejects.toThrow('fetch failed');
    await eventually(() => other.runtimes('connection holder { name }')).toEqual([
      { connection: 'LIVE', holder: { name: nameOf('here', other) } },
    ]);
    // The lease shows a moment before its new holder has connected. No attempt may succeed.
    let refusal;
    do refusal = await sandboxLookups(other).refusalOf('snapshotCreate(input: { resources: ["web"] })');
    while (refusal.message.includes('Try again shortly'));
    expect(refusal).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining('was interrupted'),
    });

    await team.join('here', [docker], owner);
    await eventually(() => statesOn(docker)).toEqual(['web running']);
    expect(await read()).toBe('later');
    await eventually(() => other.list('containers', 'id state')).toEqual([{ id, state: 'RUNNING' }]);
  },
);
