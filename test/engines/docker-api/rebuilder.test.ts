// What a restore needs from Docker and Podman, with no server around the driver.
import { createHash, randomBytes } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Rebuilder } from '../../../src/engines/snapshot-driver.js';
import { connectTo } from '../../support/connect.js';
import { labEngine, type Daemon } from '../../support/engines.js';
import {
  HAS_CURRENT_ENGINES,
  inLabDirectory,
  lab,
  listenOnFreePort,
  NO_LAB_REASON,
  run,
  runInLab,
} from '../../support/lab.js';
import { FULL, reasonIfMissing, skipIf } from '../../support/prerequisites.js';
import { certificateDirectory, startSshd } from '../../support/remote.js';
import { IMAGE } from '../../support/simulated/world.js';
import { temporaryTree } from '../../support/temporary.js';

const DAEMONS: Daemon[] = HAS_CURRENT_ENGINES
  ? ['docker', 'podman', 'docker-containerd', 'docker-rootless', 'podman-rootless']
  : ['docker', 'podman'];

/** What a container sees of its settings. */
const INSIDE = `cat /proc/sys/net/ipv4/ip_forward /proc/self/uid_map; ulimit -n; id; pwd; hostname; umask; ls /dev
  env | grep -v ^HOSTNAME | sort; grep -E "^(Cap|NoNew|Seccomp)" /proc/self/status
  cut -d" " -f2,4 /proc/mounts | cut -d, -f1,2 | sort; grep -h 10.1.1 /etc/hosts /etc/resolv.conf || :
  cat /sys/fs/cgroup/devices/devices.list /sys/fs/cgroup/pids/pids.max 2>&1 | sort`;

const MAC = '92:d0:c6:0a:29:33';
const SHOW_MACS = 'cat /sys/class/net/eth*/address';

/** Splits at spaces, except within single quotes. */
const wordsOf = (line: string) => line.match(/'[^']*'|\S+/g)!.map((word) => word.replaceAll("'", ''));

async function listMounts() {
  const lines = (await runInLab('sh', '-c', 'cat /proc/[0-9]*/mountinfo 2>/dev/null; :')).split('\n');
  return lines
    .filter((line) => line.includes(' - overlay '))
    .map((line) => ({ mountPoint: line.split(' ')[4]!, options: line.split(' ').at(-1)!.split(',') }));
}

async function open(daemon: Daemon) {
  const engine = await labEngine(daemon);
  const driver = (await connectTo(engine, { timeoutMs: 60_000 })).snapshotDriver!;
  const rebuilder = driver.restorer as Rebuilder;
  const cli = (line: string) => engine.cli(...wordsOf(line));
  const read = async (name: string) => (await driver.readContainerConfig(name))!;
  /** Through JSON, as it is stored. */
  const save = async (name: string) =>
    JSON.parse(JSON.stringify(await rebuilder.readFullConfig(await read(name))));
  /** Builds under a temporary name, and then takes the place of what has the name. */
  async function rebuild(saved, { newIds = new Map<string, string>(), image = IMAGE } = {}) {
    await rebuilder.createDependencies(saved);
    const { containerId, lostSettings } = await rebuilder.build(saved, {
      name: `${saved.name}-new`,
      image,
      newIds,
    });
    await rebuilder.initializeVolumes(containerId);
    await rebuilder.remove(saved.name);
    await rebuilder.rename(containerId, saved.name);
    await driver.setRunState(containerId, 'running');
    return lostSettings;
  }
  const start = (name: string, flags = '', command = '') =>
    cli(`run -d --name ${name} --stop-signal KILL ${flags} ${IMAGE} ${command}`);

  async function expectSameAfterRebuild(script = ':') {
    const look = () => engine.sh('web', `${INSIDE}; ${script}`);
    const [before, saved] = [await look(), await save('web')];
    await rebuilder.remove('web');
    expect([rebuilder.findRebuildLosses(saved), await rebuild(saved), await look()]).toEqual([
      [],
      [],
      before,
    ]);
    // The copy must tell as much about itself as the original did.
    const again = await save('web');
    await rebuilder.remove('web');
    expect([await rebuild(again), await look()]).toEqual([[], before]);
  }
  return { engine, driver, rebuilder, cli, read, save, rebuild, start, expectSameAfterRebuild };
}

/** Only the cheapest tests run below the full level, on the two main engines. */
const levelOn = (daemon: Daemon) => (daemon.includes('-') ? FULL : {});

describe.each(DAEMONS)('on real %s', (daemon) => {
  skipIf(NO_LAB_REASON);
  const isRootless = daemon.endsWith('rootless');

  test('the writable layer is found, whether the container runs or not', levelOn(daemon), async () => {
    const { engine, driver, rebuilder, read, start } = await open(daemon);
    await start('web', '--network none');
    await engine.sh('web', 'echo own > /file');
    const layer = (await rebuilder.findLayer(await read('web'), listMounts))!;
    expect(layer).toMatchObject({
      xattrPrefix: isRootless ? 'user.overlay.' : 'trusted.overlay.',
      idMap: null,
    });
    expect([
      readFileSync(`${layer.path}/file`, 'utf8'),
      existsSync(`${layer.lowerPaths.at(-1)}/bin/busybox`),
    ]).toEqual(['own\n', true]);
    expect(driver.volumes).toMatchObject({ isRootless, remapsUsers: false });

    await driver.setRunState('web', 'stopped');
    const uncached = (await connectTo(engine)).snapshotDriver!.restorer as Rebuilder;
    const stopped = await read('web');
    expect(await uncached.findLayer(stopped, listMounts)).toEqual(layer);
    expect(await read('web')).toMatchObject({ state: 'stopped', startedAt: stopped.startedAt });
    // Finding it there takes a mount.
    const mounts = daemon === 'docker-containerd' ? await listMounts() : [];
    expect(JSON.stringify(mounts)).not.toContain(layer.path);
  });

  test('an image is saved, loaded and imported, and a damaged archive is refused', FULL, async () => {
    const { rebuilder, cli, read, save, rebuild } = await open(daemon);
    const { images } = rebuilder;
    const tag = 'portolan-restored:test';
    onTestFinished(async () => {
      await cli(`rmi -f ${tag} lab/other:1`).catch(() => {});
    });
    await images.import(Readable.from([readFileSync(inLabDirectory('rootfs.tar'))]), 'lab/other:1');
    const image = (await images.inspect('lab/other:1'))!;
    await cli('run -d --name web --network none --stop-signal KILL lab/other:1 /bin/sleep 999');
    const saved = await save('web');
    const original = { id: image.id, tag: expect.stringMatching(/lab\/other:1$/) };
    expect(saved.image).toEqual(original);
    const archive = await buffer(images.save(image.id));
    await images.remove('lab/other:1');
    expect(await images.inspect(image.id)).toEqual(image);

    await rebuilder.remove('web');
    await images.remove('lab/other:1');
    await images.remove('lab/other:1');
    expect(await images.inspect(image.id)).toBeNull();
    await expect(images.load(Readable.from([archive.subarray(0, 100_000)]))).rejects.toThrow(/load/);
    await expect(images.import(Readable.from([randomBytes(5000)]), tag)).rejects.toThrow(/import|create/);
    expect(await images.load(Readable.from([archive]))).toBe(image.id);

    expect([await rebuild(saved, { image: image.id }), (await read('web')).image]).toEqual([[], original]);
    await images.tag(image.id, tag);
    expect([await rebuild(await save('web'), { image: tag }), (await read('web')).image]).toEqual([
      [],
      original,
    ]);
    await cli(`create --name plain ${image.id} /bin/true`);
    expect((await read('plain')).image).toEqual({ id: image.id, tag: null });
    for (const name of ['web', 'plain']) await rebuilder.remove(name);
  });

  test(
    'a --rm container is replaced while it is paused, never runs on, and keeps its volume',
    FULL,
    async () => {
      const { engine, driver, rebuilder, read, save, rebuild, start } = await open(daemon);
      await start(
        'web',
        '--rm --network none -v /data',
        `sh -c 'while :; do echo >> /data/$(cat /proc/sys/kernel/random/uuid); done'`,
      );
      const saved = await save('web');
      expect([saved.isEphemeral, await driver.findRestoreBlockers(saved)]).toEqual([true, []]);
      // Without systemd, it has no cgroups to pause with.
      if (daemon === 'docker-rootless') return;
      await driver.setRunState(saved.containerId, 'paused', 'running');
      const { Mountpoint } = await engine.call('GET', `/volumes/${saved.volumes[0]}`);
      const count = () => run('sh', '-c', 'ls "$0" | wc -l', Mountpoint);
      const before = await count();
      const { containerId, lostSettings } = await rebuilder.build(saved, {
        name: 'web-new',
        image: IMAGE,
        newIds: new Map(),
      });
      await rebuilder.initializeVolumes(containerId);
      await rebuilder.remove('web');
      expect([lostSettings, await count(), await read('web')]).toEqual([[], before, null]);
      expect(await read('web-new')).toMatchObject({
        isEphemeral: true,
        state: 'stopped',
        volumes: saved.volumes,
      });

      await rebuilder.remove('web-new');
      await rebuild(saved);
      await driver.setRunState('web', 'paused');
      await rebuilder.remove('web');
      await sleep(1000);
      expect(existsSync(Mountpoint)).toBe(true);
    },
  );

  test('a volume that was emptied after its initialization is not filled again', FULL, async () => {
    const { engine, driver, rebuilder, cli } = await open(daemon);
    const id = await cli(`create --name web --network none --stop-signal KILL -v seeded:/sbin ${IMAGE}`);
    await rebuilder.initializeVolumes(id);
    await run('rm', `${(await engine.call('GET', '/volumes/seeded')).Mountpoint}/init`);
    await driver.setRunState(id, 'running');
    expect([await engine.sh('web', 'ls -A /sbin'), (await engine.listing()).containers.length]).toEqual([
      '',
      1,
    ]);
  });

  describe('a helper', () => {
    const ECHO = 'process.stdin.pipe(process.stdout)';

    async function openHelpers() {
      const opened = await open(daemon);
      await lab('helper', daemon);
      const startHelper = (program: string, spec = {}, driver = opened.driver) =>
        driver.volumes!.startHelper({
          name: 'helper',
          image: 'lab/helper:1',
          sources: [],
          hasDefaultUsers: false,
          readProgram: async () =>
            new Map([
              ['main.cjs', Buffer.from("require('./lib/program.cjs')")],
              ['lib/program.cjs', Buffer.from(program)],
            ]),
          ...spec,
        });
      return { ...opened, startHelper };
    }

    /** The reader stalls at times, so that every buffer on the way fills up. */
    async function expectEcho({ input, output }, megabytes: number) {
      const [sent, received] = [createHash('sha1'), createHash('sha1')];
      function* blocks() {
        for (let index = 0; index < megabytes; index++) {
          const block = randomBytes(2 ** 20);
          sent.update(block);
          yield block;
        }
      }
      const sending = pipeline(Readable.from(blocks()), input, { end: false });
      let length = 0;
      for await (const chunk of output) {
        received.update(chunk);
        if (length % 2 ** 25 < chunk.length) await sleep(500);
        if ((length += chunk.length) >= megabytes * 2 ** 20) break;
      }
      await sending;
      expect(received.digest('hex')).toBe(sent.digest('hex'));
    }

    test('passes 200 MB both ways intact', FULL, async () => {
      await expectEcho(await (await openHelpers()).startHelper(ECHO), 200);
    });

    test('sees its sources, ends with its input, and reports its standard error', FULL, async () => {
      const { engine, driver, cli, startHelper, start, read, rebuilder } = await openHelpers();
      const directory = temporaryTree({ 'a,b/file': '' });
      chmodSync(directory, 0o755);
      await start('web', '--network none -v /sbin');
      const [volume] = (await read('web')).volumes;
      await rebuilder.remove('web');
      await cli('volume create empty');
      const sources = [{ volume }, { directory: `${directory}/a,b` }, { volume: 'empty' }];
      const { input, output } = await startHelper(
        `const lists = process.argv.slice(2).map((path) => require('fs').readdirSync(path));
         process.stdin.resume().on('end', () => console.error(JSON.stringify([lists, process.pid > 1])))`,
        { sources },
      );
      input.end();
      await expect(text(output)).rejects.toThrow('[[["init"],["file"],[]],true]');
      await driver.removeHelper!('helper');
      await driver.removeHelper!('helper');
      expect(await engine.listing()).toMatchObject({ containers: [], volumes: [volume, 'empty'].toSorted() });

      await expect(startHelper(ECHO, { sources: [{ directory: `${directory}/missing` }] })).rejects.toThrow(
        /missing/,
      );
      expect(existsSync(`${directory}/missing`)).toBe(false);
    });

    test('works over TLS', FULL, async () => {
      const { engine, startHelper } = await openHelpers();
      const keys = certificateDirectory();
      const [key, cert] = ['key', 'cert'].map((name) => readFileSync(`${keys}/${name}.pem`));
      writeFileSync(`${keys}/ca.pem`, cert!);
      const proxy = createServer({ key, cert }, (socket) => {
        pipeline(socket, connect(engine.socketPath), socket).catch(() => {});
      });
      const remote = await connectTo(
        { endpoint: `tcp://127.0.0.1:${await listenOnFreePort(proxy)}` },
        { tlsDirectory: keys },
      );
      await expectEcho(await startHelper(ECHO, {}, remote.snapshotDriver), 5);
    });

    describe('over SSH', () => {
      skipIf(reasonIfMissing('sshd') || reasonIfMissing('ssh'));
      test('works', FULL, async () => {
        const { engine, startHelper } = await openHelpers();
        await startSshd();
        const remote = await connectTo({ endpoint: `ssh://box${engine.socketPath}` });
        await expectEcho(await startHelper(ECHO, {}, remote.snapshotDriver), 5);
      });
    });
  });
});

describe.each(['docker', 'podman'] as const)('a container that is recreated on real %s', (daemon) => {
  skipIf(NO_LAB_REASON);

  test('gets its removed networks back, with its addresses and aliases', async () => {
    const { engine, rebuilder, cli, read, save, rebuild, start } = await open(daemon);
    const mtu = daemon === 'docker' ? 'com.docker.network.driver.mtu' : 'mtu';
    await cli(
      `network create --subnet 10.77.1.0/24 --gateway 10.77.1.9 -o ${mtu}=1400 --label tier=front front`,
    );
    await cli('network create --internal back');
    await start('web', `--network front --ip 10.77.1.50 --mac-address ${MAC} --network-alias www`);
    await cli('network connect back web');
    const look = async () => {
      const networks = await Promise.all(
        ['front', 'back'].map((name) => engine.call('GET', `/networks/${name}`)),
      );
      const { IPAddress, MacAddress, Aliases } = (await engine.inspect('web')).NetworkSettings.Networks.front;
      return [
        networks.map(({ Driver, IPAM, Options, Labels, Internal }) => ({
          Driver,
          IPAM,
          Options,
          Labels,
          Internal,
        })),
        [IPAddress, MacAddress, Aliases.filter((alias) => !/^[\da-f]{12}$/.test(alias))],
      ];
    };
    const [before, saved] = [await look(), await save('web')];
    expect(await rebuilder.canStart(await read('web'))).toBe(true);
    await rebuilder.remove('web');
    await cli('network rm front back');
    expect([await rebuild(saved), await look()]).toEqual([[], before]);
  });

  test('gets another subnet if its own has been taken', FULL, async () => {
    const { rebuilder, cli, read, save, rebuild, start } = await open(daemon);
    const id = await cli('network create --subnet 10.77.1.0/24 front');
    await start('web', `--network ${id}`);
    const saved = await save('web');
    await rebuilder.remove('web');
    await cli('network rm front');
    await cli('network create --subnet 10.77.1.0/24 other');
    expect([await rebuild(saved), (await read('web')).state]).toEqual([[], 'running']);
  });

  test.each([
    '--hostname own --add-host db:10.1.1.1 --dns 10.1.1.2 -p 18099:80 --expose 81 --memory 64m',
    "--device-cgroup-rule 'c 42:* rmw' -v named:/named:ro -v /anonymous",
    // Docker 20.10 cannot start a privileged container where the lab lacks a capability.
    `${HAS_CURRENT_ENGINES || daemon === 'podman' ? '--privileged ' : ''}--ipc host --uts host`,
    ...(daemon === 'podman'
      ? [
          '--health-cmd true --health-on-failure kill',
          '--uidmap 0:100000:5000 --gidmap 0:200000:5000',
          '--read-only --read-only-tmpfs=false --no-hosts',
        ]
      : []),
  ])('keeps %s', FULL, async (flags) => {
    const { start, expectSameAfterRebuild } = await open(daemon);
    await start('web', flags);
    await expectSameAfterRebuild();
  });

  test("keeps its settings if it was made through Docker's API", FULL, async () => {
    const { engine, expectSameAfterRebuild } = await open(daemon);
    await engine.run('web', {
      StopSignal: 'KILL',
      HostConfig: { Binds: ['data:/data'], ReadonlyRootfs: true },
    });
    await expectSameAfterRebuild();
  });

  test('keeps its MAC address only if that was fixed', FULL, async () => {
    const { engine, rebuilder, save, rebuild, start, expectSameAfterRebuild } = await open(daemon);
    await start('web', `--mac-address ${MAC}`);
    await expectSameAfterRebuild(SHOW_MACS);
    await start('plain');
    const [generated, saved] = [await engine.sh('plain', SHOW_MACS), await save('plain')];
    // Docker 20.10 derives it from the IP address, so the original goes on running.
    await rebuild({ ...saved, name: 'copy' });
    expect(await engine.sh('copy', SHOW_MACS)).not.toBe(generated);
    await rebuilder.remove('copy');
  });

  test('follows the containers that it refers to', FULL, async () => {
    const { engine, rebuilder, read, save, rebuild, start } = await open(daemon);
    const namespaceOf = (name: string) =>
      engine.sh(name, 'readlink /proc/self/ns/net; readlink /proc/self/ns/pid');
    const vpn = await start('vpn');
    await start('store', '--network none -v /data');
    await start('web', '--network container:vpn --pid container:vpn --volumes-from store');
    await engine.sh('web', 'echo kept > /data/file');
    const saved = await save('web');
    expect(await rebuilder.listDependents([vpn, (await read('store')).containerId])).toMatchObject([
      { config: { name: 'web' }, providerId: vpn, sharesNamespaces: true },
    ]);

    const other = await start('other');
    expect([await rebuild(saved, { newIds: new Map([[vpn, other]]) }), await namespaceOf('web')]).toEqual([
      [],
      await namespaceOf('other'),
    ]);
    for (const name of ['web', 'vpn', 'store']) await rebuilder.remove(name);
    await start('vpn');
    expect([await rebuild(saved), await namespaceOf('web')]).toEqual([[], await namespaceOf('vpn')]);
    for (const name of ['web', 'vpn']) await rebuilder.remove(name);
    expect(await rebuild(saved)).toEqual(['NetworkMode', 'PidMode']);
    expect(await engine.sh('web', 'cat /data/file; ls /sys/class/net | grep eth || :')).toBe('kept');
  });

  test('has a successor by its name, or by its Compose labels', FULL, async () => {
    const { rebuilder, cli, read } = await open(daemon);
    const labels = (number: number) =>
      ['project=shop', 'service=web', `container-number=${number}`]
        .map((label) => `-l com.docker.compose.${label}`)
        .join(' ');
    await cli(`create --name web ${labels(1)} ${IMAGE}`);
    await cli(`create --name second ${labels(2)} ${IMAGE}`);
    const saved = await read('web');
    expect(await rebuilder.findSuccessor(saved)).toBeNull();
    await rebuilder.remove('web');
    await cli(`create --name renamed ${labels(1)} ${IMAGE}`);
    expect(await rebuilder.findSuccessor(saved)).toMatchObject({ name: 'renamed' });
    await cli(`create --name web ${IMAGE}`);
    expect(await rebuilder.findSuccessor(saved)).toMatchObject({ name: 'web' });
  });

  test('comes from the config and the image that version 0.1.0 stored', FULL, async () => {
    const { engine, driver, rebuilder, cli, read, rebuild, start } = await open(daemon);
    await cli('network create front');
    await start('web', '--network front -v /data -l portolan.snapshot=earlier');
    await engine.sh('web', 'echo kept > /data/file; echo > /own');
    await engine.call('POST', '/commit?container=web&repo=portolan-snapshot&tag=old', {});
    const { containerId, name, state, whyNotStopped, mountTargets, volumes, details } = await read('web');
    const added = /^(Created|StartedAt|GraphDriver|NetworkID|IsInfra|Rootfs|Dependencies)$/;
    const config = { containerId, name, state, whyNotStopped, mountTargets, volumes, details };
    const saved = JSON.parse(JSON.stringify(config, (key, value) => (added.test(key) ? undefined : value)));
    const listNames = async () => {
      const names: string[] = [];
      for await (const { header } of driver.exportSnapshot(saved, 'old', 'helper')) names.push(header.name);
      return names;
    };
    expect(await listNames()).toContain('own');
    await rebuilder.remove('web');
    expect([
      rebuilder.findRebuildLosses(saved),
      await rebuilder.findSuccessor(saved),
      await rebuild(saved),
    ]).toEqual([[], null, []]);
    expect([
      await engine.sh('web', 'cat /data/file'),
      (await engine.inspect('web')).Config.Labels ?? {},
    ]).toEqual(['kept', {}]);
    expect(await driver.deleteSnapshots(['old'])).toEqual([]);
    await expect(listNames()).rejects.toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('prune'),
    });
  });
});

describe('on real Docker only', () => {
  skipIf(NO_LAB_REASON);

  test('links and DNS names are right after the rename', FULL, async () => {
    const { engine, driver, rebuilder, cli, save, rebuild, start } = await open('docker');
    await cli('network create front');
    const db = await start('db');
    await cli('network connect --alias sql front db');
    await start('web', '--link db:store');
    await start('client', '--network front --link db:linked');
    expect(await rebuilder.listDependents([db])).toMatchObject([
      { config: { name: 'web' }, sharesNamespaces: false },
    ]);
    const [savedDb, savedWeb, savedClient] = [await save('db'), await save('web'), await save('client')];
    for (const name of ['web', 'db']) await driver.setRunState(name, 'stopped');
    expect([await rebuild(savedDb), await rebuild(savedWeb), await rebuild(savedClient)]).toEqual([
      [],
      [],
      [],
    ]);
    const { HostConfig } = await engine.inspect('web');
    const { bridge, front } = (await engine.inspect('db')).NetworkSettings.Networks;
    expect([HostConfig.Links, await engine.sh('web', 'grep store /etc/hosts')]).toEqual([
      ['/db:/web/store'],
      expect.stringMatching(`^${bridge.IPAddress}\\s+store \\w+ db$`),
    ]);
    // The lab's Docker has no iptables, without which its DNS server cannot be reached.
    const { Links } = (await engine.inspect('client')).NetworkSettings.Networks.front;
    expect([Links, front.Aliases]).toEqual([['db:linked'], expect.arrayContaining(['sql'])]);
    expect(JSON.stringify(front)).not.toContain('db-new');
  });

  test('a container cannot start once its network has been replaced', FULL, async () => {
    const { driver, rebuilder, cli, read, start } = await open('docker');
    await cli('network create front');
    await start('web', '--network front');
    await driver.setRunState('web', 'stopped');
    await cli('network rm front');
    await cli('network create front');
    expect(await rebuilder.canStart(await read('web'))).toBe(false);
    await expect(driver.setRunState('web', 'running')).rejects.toThrow(/not found/);
  });

  test('a container that is restarting is stopped', FULL, async () => {
    const { engine, driver, start } = await open('docker');
    await start('web', '--network none --restart always', 'false');
    await expect.poll(async () => (await engine.inspect('web')).State.Status).toBe('restarting');
    await driver.setRunState('web', 'stopped');
    expect((await engine.inspect('web')).State.Status).toBe('exited');
  });
});

describe.each(DAEMONS.filter((daemon) => daemon.startsWith('podman')))('on real %s only', (daemon) => {
  skipIf(NO_LAB_REASON);
  const isRootless = daemon.endsWith('rootless');

  test.each([
    '--hostname shared --label tier=front -p 18098:80 --add-host db:10.1.1.1 --share net,uts,ipc,pid',
    // As podman-compose creates it.
    '--infra=false --share=',
  ])('a pod with %s is recreated', FULL, async (flags) => {
    const { engine, driver, rebuilder, cli, save, rebuild, start } = await open(daemon);
    await cli('network create front');
    const hasInfra = !flags.includes('--infra=false');
    const network = isRootless ? '' : '--network front';
    await cli(`pod create --name shop ${flags} ${hasInfra ? network : ''}`);
    const member = `--pod shop -l PODMAN_SYSTEMD_UNIT=podman-compose@shop.service ${hasInfra ? '' : network}`;
    const db = await start('db', member);
    await start('web', `${member} --requires db`);
    const look = async () => {
      const { Labels, SharedNamespaces, InfraConfig, NumContainers } = await engine.call(
        'GET',
        '/v4.0.0/libpod/pods/shop/json',
      );
      return [
        Labels,
        SharedNamespaces?.toSorted(),
        InfraConfig,
        NumContainers,
        await engine.sh('web', INSIDE),
      ];
    };
    const [before, savedDb, savedWeb] = [await look(), await save('db'), await save('web')];
    expect(await driver.findRestoreBlockers(savedWeb)).toEqual([]);
    await cli('pod rm -f -t 0 shop');
    await cli('network rm front');
    expect([await rebuild(savedDb), await rebuild(savedWeb), await look()]).toEqual([[], [], before]);
    const newDb = (await engine.inspect('db')).Id;
    expect(await rebuilder.listDependents([db, newDb])).toMatchObject([
      { config: { name: 'web' }, providerId: newDb, sharesNamespaces: false },
    ]);
  });

  test('secrets are kept, and one that was removed is reported', FULL, async () => {
    const { engine, rebuilder, cli, save, rebuild, start, expectSameAfterRebuild } = await open(daemon);
    await cli(`secret create key ${temporaryTree({ key: 'hunter2' })}/key`);
    onTestFinished(async () => {
      await cli('secret rm key').catch(() => {});
    });
    await start(
      'web',
      '--network none --secret key,target=/key,uid=3,mode=0400 --secret=key,type=env,target=KEY',
    );
    await expectSameAfterRebuild('stat -c %u,%a /key; cat /key');
    const saved = await save('web');
    await rebuilder.remove('web');
    await cli('secret rm key');
    expect([await rebuild(saved), await engine.sh('web', 'echo $KEY')]).toEqual([['Secrets'], '']);
  });

  // oxlint-disable-next-line vitest/no-conditional-tests -- a skip would fail a strict run
  if (HAS_CURRENT_ENGINES)
    test("a volume's subpath is kept", FULL, async () => {
      const { cli, start, expectSameAfterRebuild } = await open(daemon);
      await cli(`run --rm --network none -v data:/data ${IMAGE} mkdir -p /data/sub/inner`);
      await start('web', '--network none --mount type=volume,src=data,dst=/data,subpath=sub');
      await expectSameAfterRebuild('ls /data');
    });

  test('a user namespace is kept, and maps the owners in the layer', FULL, async () => {
    const { rebuilder, read, start, expectSameAfterRebuild } = await open(daemon);
    await start(
      'web',
      `--network none -v data:/data ${isRootless ? '--userns keep-id' : '--uidmap 0:100000:5000'}`,
    );
    await expectSameAfterRebuild('stat -c %u:%g /data');
    const options = { name: 'unstarted', image: IMAGE, newIds: new Map() };
    await rebuilder.build(await read('web'), options);
    const { idMap } = (await rebuilder.findLayer(await read('unstarted'), listMounts))!;
    expect(idMap!.uids).toContainEqual(isRootless ? [4242, 0, 1] : [0, 100_000, 5000]);
  });

  test('an initialized container is stopped', FULL, async () => {
    const { engine, driver, cli } = await open(daemon);
    await cli(`create --name web --network none ${IMAGE}`);
    await cli('init web');
    await driver.setRunState('web', 'stopped');
    expect((await engine.call('GET', '/v4.0.0/libpod/containers/web/json')).State.Status).toBe('exited');
  });
});
