// An agent's whole loop, with the SDK's own client.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { DEBIAN } from '../../support/engines.js';
import { HAS_CURRENT_ENGINES, inLabDirectory, lab, run } from '../../support/lab.js';
import { MAIN_LANES, onLanes, PODMAN, type LaneContext } from '../../support/lanes.js';
import { example } from '../../support/manual.js';
import { connectOverHttp, connectOverStdio, idsIn } from '../../support/mcp.js';
import { eventually } from '../../support/portolan.js';
import { FAST_STOP, listContainerStates } from '../../support/restores.js';
import { openShell } from '../../support/shell.js';
import { IMAGE } from '../../support/simulated/world.js';

const SQLITE_SERVER = `import sqlite3, http.server
db = sqlite3.connect('/data/shop.db', isolation_level=None)
db.execute('create table if not exists orders as select 3 as amount union select 4')
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200); self.end_headers()
        self.wfile.write(''.join('%d\\n' % row for row in db.execute('select amount from orders')).encode())
print('ready', flush=True)
http.server.socketserver.TCPServer(('', 80), Handler).serve_forever()`;

/** Each serves the amounts 3 and 4 at /orders. */
const DATABASES = {
  SQLite: {
    service: { image: DEBIAN, command: ['python3', '-c', SQLITE_SERVER] },
    damage: [
      'python3',
      '-c',
      "import sqlite3; sqlite3.connect('/data/shop.db', isolation_level=None).execute('delete from orders where amount = 4')",
    ],
  },
  'a file': {
    service: {
      image: IMAGE,
      command: [
        'sh',
        '-c',
        "[ -e /data/orders ] || printf '3\\n4\\n' > /data/orders; echo ready; exec httpd -f -h /data",
      ],
    },
    damage: ['sed', '-i', '/4/d', '/data/orders'],
  },
};

const totalScript = (step: string) => `wget -qO- http://db/orders | awk '{ ${step} } END { print total }'\n`;

async function startShop(lane: LaneContext, { service }: { service: { image: string } }) {
  const { engine, createDirectory, client, dataDir, remove } = lane;
  if (service.image === DEBIAN) await lab('debian', engine.daemon);
  const services = {
    // Compose 1 would join the names with underscores.
    db: { ...service, container_name: 'shop-db-1', stop_signal: 'SIGKILL', volumes: ['data:/data'] },
    app: {
      container_name: 'shop-app-1',
      image: IMAGE,
      stop_signal: 'SIGKILL',
      working_dir: '/src',
      volumes: ['.:/src'],
    },
  };
  const project = createDirectory({
    'compose.yml': JSON.stringify({ services, volumes: { data: {} } }),
    'total.sh': totalScript('total += $1'),
    notes: 'base\n',
  });
  await run(
    'env',
    `DOCKER_HOST=${engine.endpoint}`,
    inLabDirectory('bin/docker-compose'),
    '-p',
    'shop',
    '-f',
    `${project}/compose.yml`,
    'up',
    '--detach',
  );
  const shell = openShell({
    cwd: project,
    env: { PORTOLAN_URL: client.url, PORTOLAN_TOKEN: client.token, PORTOLAN_DATA_DIR: dataDir },
  });
  return {
    project,
    shell,
    read: (name: string) => readFileSync(`${project}/${name}`, 'utf8'),
    unregister: () => remove(project),
  };
}

const totalIn = async ({ attempt }: Awaited<ReturnType<typeof connectOverHttp>>, sandbox?: string) =>
  /stdout:\n(\d+)/.exec(
    (await attempt('exec', { container: 'app', sandbox, command: ['sh', 'total.sh'] })).text,
  )?.[1];

async function refusalFor({ openSandbox, client, operate }: LaneContext, name: string) {
  const { id } = await openSandbox([name], 'allowUncovered: true');
  const error = await client.error(`mutation { sandboxTokenCreate(id: "${id}") { token } }`);
  await operate(`sandboxCommit(id: "${id}")`);
  return error?.message;
}

onLanes((test) => {
  for (const [kind, database] of Object.entries(DATABASES))
    test(
      `an agent breaks code and data in ${kind}, takes that back, and tries two fixes, of which the admin applies one`,
      kind === 'SQLite' ? { on: ['docker, as a user'] } : { on: MAIN_LANES, standard: 'docker' },
      async (lane) => {
        const { project, read } = await startShop(lane, database);
        await lane.register(project);
        const admin = await connectOverHttp(lane.client.url, lane.client.token);
        await eventually(
          async () => (await admin.attempt('read_logs', { container: 'shop-db-1' })).text,
        ).toContain('ready');
        const [id] = idsIn(await admin.call('open_sandbox', { resources: ['shop'] }));
        const { token } = (await lane.client.query(`mutation { sandboxTokenCreate(id: "${id}") { token } }`))
          .sandboxTokenCreate;
        const agent = await connectOverHttp(lane.client.url, token);
        const write = (name: string, stdin: string, sandbox?: string) =>
          agent.call('exec', { container: 'app', sandbox, command: ['tee', name], stdin });
        await eventually(() => totalIn(agent)).toBe('7');

        await write('total.sh', totalScript('total = 0'));
        await write('notes', 'keep this\n');
        await agent.call('exec', { container: 'db', command: database.damage });
        const diff = await agent.call('diff', { patches: true });
        expect(diff).toMatch(new RegExp(`updated ${project}/total.sh\n.*\\+wget.*total = 0`, 's'));
        expect(diff).toMatch(/updated shop_data:(orders|shop\.db)/);

        expect(await agent.call('rollback', { paths: ['app:/src/total.sh'] })).not.toContain('Warning');
        await eventually(() => totalIn(agent)).toBe('3');
        await agent.call('rollback', { paths: ['db:/data'] });
        await eventually(() => totalIn(agent)).toBe('7');
        expect(read('notes')).toBe('keep this\n');

        const forks = [...(await agent.call('fork', { count: 2 })).matchAll(/^Fork (\w+)/gm)].map(
          ([, each]) => each,
        );
        await write('total.sh', totalScript('total += 2 * $1'), forks[0]);
        await write('total.sh', totalScript('total += 10 * $1'), forks[1]);
        await agent.call('exec', { container: 'db', sandbox: forks[1], command: database.damage });
        await eventually(() =>
          Promise.all([...forks, undefined].map((each) => totalIn(agent, each))),
        ).toEqual(['14', '30', '7']);
        expect(await agent.attempt('fork', { count: 7 })).toEqual({
          isError: true,
          text: expect.stringMatching(/^LIMIT_EXCEEDED.*8 forks/),
        });

        await admin.call('apply_fork', { fork: forks[0] });
        await eventually(() => totalIn(agent)).toBe('14');
        for (const fork of forks) await admin.call('discard_fork', { fork });
        expect(await agent.call('look_around')).not.toContain('Fork');
      },
    );

  test(
    "the manual's commands give an agent a fork, from which the original cannot be seen",
    { on: ['docker', 'podman, as a user'] },
    async (lane) => {
      const { shell, read, unregister } = await startShop(lane, DATABASES['a file']);
      await shell.run(example('docs/agents.md', 'resource add'));
      const { mcpServers } = JSON.parse(
        await shell.run(`${example('docs/agents.md', 'sandbox open shop')} --exclude node_modules`),
      );
      const agent = await connectOverStdio(mcpServers.portolan);

      await agent.call('exec', { container: 'app', command: ['tee', 'notes'], stdin: 'changed\n' });
      await eventually(() => totalIn(agent)).toBe('7');
      expect((await agent.attempt('exec', { container: 'shop-app-1', command: ['true'] })).text).toMatch(
        /^NOT_FOUND/,
      );
      expect([read('notes'), await agent.call('diff')]).toEqual([
        'base\n',
        expect.stringMatching(/^updated app:\/src\/notes$/m),
      ]);
      expect(await agent.call('translate_path', { container: 'app', path: '/src/notes' })).toMatch(
        /^the host: .*\/forks\/.*\/notes$/m,
      );

      for (const { id, isFork } of (await lane.list('sandboxes', 'id isFork sandboxState'))
        .filter(({ sandboxState }) => sandboxState === 'OPEN')
        .toReversed())
        await lane.operate(`${isFork ? 'sandboxDiscard' : 'sandboxCommit'}(id: "${id}")`);
      await unregister();
    },
  );

  test(
    "the README's commands roll a project back, and apply an agent's work",
    { on: ['podman, as a user'] },
    async (lane) => {
      const { shell, read, unregister } = await startShop(lane, DATABASES['a file']);
      const confirm = async (command: string) => {
        const started = shell.start(command);
        started.child.stdin!.write('y\n');
        expect(await started.ended).toMatchObject({ code: 0 });
      };
      await shell.run(example('README.md', 'resource add'));
      const [ID] = idsIn(await shell.run(example('README.md', 'prints an id')));
      await lane.engine.sh('shop-app-1', 'echo broken > /src/notes');
      await confirm(example('README.md', 'sandbox rollback', { ID }));
      expect(read('notes')).toBe('base\n');

      const agent = await connectOverStdio(
        JSON.parse(await shell.run(example('README.md', '--mcp --fork'))).mcpServers.portolan,
      );
      await agent.call('exec', { container: 'app', command: ['tee', 'notes'], stdin: 'fixed\n' });
      const [FORK] = idsIn(await agent.call('look_around'));
      await confirm(example('README.md', 'sandbox apply', { FORK }));
      expect(read('notes')).toBe('fixed\n');

      const { parent } = await lane.readSandbox(FORK, 'parent { id }');
      await lane.discard(FORK);
      await lane.operate(`sandboxCommit(id: "${parent.id}")`);
      await unregister();
    },
  );

  test("a token is refused for each of a real engine's privileges", { on: MAIN_LANES }, async (lane) => {
    const cases = {
      // Docker 20.10 cannot start such a container where the lab lacks a capability.
      ...(HAS_CURRENT_ENGINES && { '--privileged': 'is privileged' }),
      '--cap-add NET_ADMIN': 'added capabilities',
      '--security-opt seccomp=unconfined': 'is unconfined',
      '--security-opt systempaths=unconfined': 'is unconfined',
      '--device /dev/null:/dev/other': 'has a device',
      '--pid host': 'PID namespace',
      '--ipc host': 'IPC namespace',
      [`--volume ${lane.engine.socketPath}:/engine.sock:ro`]: 'shows the socket',
    };
    for (const [index, [flags, reason]] of Object.entries(cases).entries()) {
      await lane.run(`case-${index}`, `--network none ${flags}`);
      expect(await refusalFor(lane, `case-${index}`)).toContain(reason);
    }
  });

  test(
    "a token is refused for what Podman's inspect hides, and cannot start a container that has never run",
    { on: PODMAN, standard: 'podman, as a user' },
    async (lane) => {
      const { engine, openSandbox, client } = lane;
      const create = (name: string, spec: object) =>
        engine.call('POST', '/v4.0.0/libpod/containers/create', {
          name,
          image: IMAGE,
          stop_signal: 9,
          ...spec,
        });
      const cases = {
        'has a device': { device_cgroup_rule: [{ allow: true, type: 'b', access: 'rwm' }] },
        'unmask=/proc/sys': { unmask: ['/proc/sys'] },
      };
      for (const [index, [reason, spec]] of Object.entries(cases).entries()) {
        await create(`case-${index}`, spec);
        await engine.act(`case-${index}`, 'start');
        expect(await refusalFor(lane, `case-${index}`)).toContain(reason);
      }

      await create('unused', cases['has a device']);
      const { id } = await openSandbox(['unused']);
      const { sandboxTokenCreate } = await client.query(
        `mutation { sandboxTokenCreate(id: "${id}") { token } }`,
      );
      const agent = await connectOverHttp(client.url, sandboxTokenCreate.token);
      expect((await agent.attempt('restart', { container: 'unused' })).text).toContain('has never run');
      await eventually(() => listContainerStates(engine)).toEqual([
        'case-0 running',
        'case-1 running',
        'unused created',
      ]);
      await lane.operate(`sandboxCommit(id: "${id}")`);
    },
  );

  test('a token is refused for a device on rootless Podman', { on: ['rootless podman'] }, async (lane) => {
    const Devices = [{ PathOnHost: '/dev/null', PathInContainer: '/dev/other', CgroupPermissions: 'rwm' }];
    await lane.engine.run('web', { ...FAST_STOP, HostConfig: { NetworkMode: 'none', Devices } });
    await lane.run('plain', '--network none');
    expect([await refusalFor(lane, 'web'), await refusalFor(lane, 'plain')]).toEqual([
      expect.stringContaining('has a device'),
      undefined,
    ]);
  });

  test('a token is given for a whole pod, and not for a part of one', { on: PODMAN }, async (lane) => {
    await lane.engine.cli('pod', 'create', '--name', 'pod');
    for (const name of ['one', 'two']) await lane.run(name, '--pod pod');
    const outcomes = [await refusalFor(lane, 'pod'), await refusalFor(lane, 'one')];
    expect(outcomes).toEqual([undefined, expect.stringContaining('reaches beyond the sandbox')]);
  });
});
