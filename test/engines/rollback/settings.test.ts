// A container's settings, as a program inside it sees them, after a restore in place and after recreation.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect } from 'vitest';
import { HAS_CURRENT_ENGINES } from '../../support/lab.js';
import { MAIN_LANES, onLanes, PODMAN, type LaneContext } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { FAST_STOP, listContainerStates } from '../../support/restores.js';
import { IMAGE } from '../../support/simulated/world.js';

const PROBE = `cat /proc/sys/net/ipv4/ip_forward; ulimit -n; id; pwd; hostname; umask; env | grep -v ^HOSTNAME | sort; ls /dev
  grep -E "^(Cap|NoNew|Seccomp)" /proc/self/status; cut -d" " -f2,4 /proc/mounts | cut -d, -f1,2 | sort
  grep -h 10.1.1 /etc/hosts /etc/resolv.conf || :; touch /probe 2>&1 || :`;

async function expectSettingsKept({ engine, take, restore }: LaneContext, read: () => Promise<unknown>) {
  const [before, snapshot] = [await read(), await take('web')];
  await restore(snapshot);
  expect(await read()).toEqual(before);

  await engine.act('web', 'stop');
  await engine.remove('web');
  await restore(snapshot);
  expect(await read()).toEqual(before);
  await eventually(() => listContainerStates(engine)).toEqual(['web running']);
}

onLanes((test) => {
  for (const flags of [
    '--sysctl net.ipv4.ip_forward=1 --hostname own --add-host db:10.1.1.1 --dns 10.1.1.2',
    '--ulimit nofile=900 --ulimit nproc=900 --cpus 0.5 --memory 64m --pids-limit 99 --shm-size 8m --log-opt max-size=1m',
    '--init --cap-drop CHOWN --cap-add NET_RAW --security-opt no-new-privileges --group-add 77 --device /dev/null:/dev/void',
    '--network host --pid host --health-cmd true --restart on-failure:3 -t',
    '--network none --expose 81 --security-opt seccomp=unconfined --mount type=bind,src=/etc/passwd,dst=/users,readonly',
    '--read-only --tmpfs /tmp --user 12:34 --workdir /bin',
  ])
    test(
      `a container with ${flags} keeps those settings`,
      { on: ['docker', 'podman'], standard: flags.includes('--read-only') ? 'podman' : undefined },
      async (context) => {
        await context.run('web', flags);
        await expectSettingsKept(context, () => context.engine.sh('web', PROBE));
      },
    );

  test(
    "a container made through Podman's Docker API keeps its settings",
    { on: PODMAN, standard: 'podman' },
    async (context) => {
      const { engine } = context;
      await engine.run('web', FAST_STOP);
      await expectSettingsKept(context, async () => [
        await engine.sh('web', PROBE),
        await engine.cli('inspect', '--format', '{{.HostConfig.PidsLimit}}', 'web'),
      ]);
    },
  );

  test(
    "Podman's masked and unmasked paths are kept, and so is a device rule that came through its API",
    { on: ['podman'] },
    async (context) => {
      const { engine, run } = context;
      const read = () =>
        engine.sh('web', `${PROBE}; mknod /dev/probe c 42 0 2>&1 && cat /dev/probe 2>&1 || rm -f /dev/probe`);
      await run('web', '--security-opt unmask=/proc/sys:/proc/irq --security-opt mask=/proc/cmdline');
      await expectSettingsKept(context, read);
      await engine.remove('web');

      await engine.call('POST', '/v4.0.0/libpod/containers/create', {
        name: 'web',
        image: IMAGE,
        stop_signal: 9,
        cap_add: ['MKNOD'],
        device_cgroup_rule: [{ allow: true, type: 'c', major: 42, access: 'rwm' }],
        unmask: ['/proc/sys'],
      });
      await engine.act('web', 'start');
      expect(await read()).toContain('No such device');
      await expectSettingsKept(context, read);
    },
  );

  test('a device is kept on rootless Podman', { on: ['rootless podman'] }, async (context) => {
    await context.run('web', '--network none --device /dev/null:/dev/void');
    await expectSettingsKept(context, () => context.engine.sh('web', 'ls /dev/void'));
  });

  test(
    "a fixed MAC address is kept, and so are Podman's volume subpath, device rule and action on a failed health check",
    { on: MAIN_LANES, standard: 'podman' },
    async (context) => {
      const { engine, run } = context;
      await run('seed', '-v data:/data --network none');
      await engine.sh('seed', 'mkdir /data/sub; touch /data/sub/inner');
      await engine.act('seed', 'stop');
      await engine.remove('seed');
      const onPodman = [
        '--health-cmd true --health-on-failure kill',
        `--mount type=volume,src=data,dst=/data${HAS_CURRENT_ENGINES ? ',subpath=sub' : ''}`,
      ];
      await engine.cli(
        ...`run --detach --name web --stop-signal KILL --mac-address 02:42:ac:11:00:77`.split(' '),
        ...(engine.name === 'podman' ? onPodman.join(' ').split(' ') : ['-v', 'data:/data']),
        '--cap-add=MKNOD',
        '--device-cgroup-rule=c 42:* rwm',
        IMAGE,
      );
      // Without the rule, opening the device is not permitted. With it, there is no such device.
      const read = () =>
        engine.sh(
          'web',
          'cat /sys/class/net/eth0/address; ls /data; mknod /dev/probe c 42 0; cat /dev/probe 2>&1 || rm /dev/probe',
        );
      expect(await read()).toMatch(/^02:42:ac:11:00:77\n[^]*No such device/);
      await expectSettingsKept(context, async () => [
        await read(),
        engine.name === 'podman' &&
          (await engine.cli('inspect', '--format', '{{.Config.HealthcheckOnFailureAction}}', 'web')),
      ]);
    },
  );
});
