// Behaviour that only a real engine can show.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { labEngine, onEachRealEngine } from '../../support/engines.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { skipIf } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { IMAGE } from '../../support/simulated/world.js';
import { temporaryDirectory } from '../../support/temporary.js';

onEachRealEngine((open) => {
  test('running a command and copying a file write nothing', async () => {
    const engine = await open();
    await engine.run('box', { HostConfig: { Binds: ['data:/data'] } });
    const server = await startPortolan([engine]);
    const events = await server.events();
    const { head } = server.changelog.live;

    await engine.cli('exec', 'box', 'true');
    await engine.cli('cp', 'box:/etc/passwd', temporaryDirectory());
    await engine.act('box', 'pause');
    await eventually(() => events.actionsOf('box')).toEqual(['PAUSED']);
    expect(server.changelog.live.head - head).toBe(2);
  });

  test('a bind keeps its symbolic link, and a bind-backed volume reports its directory', async () => {
    const [engine, directory] = [await open(), temporaryDirectory()];
    const link = join(temporaryDirectory(), 'link');
    symlinkSync(directory, link);
    await engine.cli(
      'volume',
      'create',
      '-o',
      'type=none',
      '-o',
      'o=bind',
      '-o',
      `device=${directory}`,
      'backed',
    );
    await engine.cli('create', '--name', 'box', '-v', `${link}:/a`, '-v', 'backed:/b', IMAGE);
    const server = await startPortolan([engine]);
    expect((await server.container('box', 'mounts { source volume { backingPath } }')).mounts).toEqual([
      { source: link, volume: null },
      { source: 'backed', volume: { backingPath: directory } },
    ]);
  });

  test('a port that the engine chooses is known while the container runs', async () => {
    const engine = await open();
    const server = await startPortolan([engine]);
    await engine.cli('run', '--detach', '--name', 'box', '--publish', '127.0.0.1::53/udp', IMAGE);
    const hostPort = Number((await engine.cli('port', 'box')).split(':').at(-1));
    await eventually(() => server.container('box', 'ports { hostIp hostPort protocol }')).toEqual({
      ports: [{ hostIp: '127.0.0.1', hostPort, protocol: 'UDP' }],
    });
  });

  test('one engine behind two paths is one runtime', async () => {
    const engine = await open();
    await engine.create('once');
    const link = join(temporaryDirectory(), 'link.sock');
    symlinkSync(engine.socketPath, link);
    const server = await startPortolan([engine, { endpoint: `unix://${link}` }]);
    expect(await server.runtimes()).toHaveLength(1);
    expect(await server.list('containers', 'containerName')).toEqual([{ containerName: 'once' }]);
  });
});

describe('in the lab', () => {
  skipIf(NO_LAB_REASON);

  test("Docker's health probes produce an event only when their result changes", async () => {
    const engine = await labEngine('docker');
    const server = await startPortolan([engine]);
    const events = await server.events();
    const Healthcheck = { Test: ['CMD', 'test', '!', '-e', '/tmp/sick'], Interval: 1e8, Retries: 1 };
    await engine.run('probed', { Healthcheck });
    await eventually(() => server.container('probed', 'health')).toEqual({ health: 'HEALTHY' });
    await engine.cli('exec', 'probed', 'touch', '/tmp/sick');
    await eventually(() => events.of('probed').map(({ action, health }) => health ?? action)).toEqual([
      'CREATED',
      'STARTED',
      'HEALTHY',
      'UNHEALTHY',
    ]);
  });

  test("a Podman container's group is its pod", async () => {
    const engine = await labEngine('podman');
    const server = await startPortolan([engine]);
    await engine.cli('pod', 'create', '--infra-image', IMAGE, '--infra-command', 'sleep 999', 'shop');
    await engine.cli('create', '--pod', 'shop', '--name', 'member', IMAGE);
    await eventually(() => server.list('containers', 'group')).toEqual([
      { group: 'shop' },
      { group: 'shop' },
    ]);
  });

  test('one server watches both engines, where one name is ambiguous', async () => {
    const engines = [await labEngine('docker'), await labEngine('podman')];
    for (const engine of engines) await engine.create('twin');
    const { client } = await startPortolan(engines);
    const { code, candidates } = await client.error('{ container(ref: "twin") { id } }');
    expect(code).toBe('AMBIGUOUS');
    expect(new Set(candidates.map(({ engineType }) => engineType))).toEqual(new Set(['docker', 'podman']));
  });
});
