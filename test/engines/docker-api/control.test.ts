// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect } from 'vitest';
import { actionOf, controlLookups, numbered, textsOf } from '../../support/control.js';
import { isOldPodman } from '../../support/lab.js';
import { MAIN_LANES, onLanes, type Lane } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';

const onBoth = (standard: Lane) => ({ on: MAIN_LANES, standard });
const inShop = (service: string) =>
  `--network none --label com.docker.compose.project=shop --label com.docker.compose.service=${service}`;

onLanes((test) => {
  test(
    'a failed start, a lack of memory and a restart loop show with their reasons',
    onBoth('podman'),
    async ({ run, container, engine, client }) => {
      const until = (name: string, fields: string) => eventually(() => container(name, fields));
      await run('first', '--publish 18090:80');
      await expect(run('taken', '--publish 18090:80')).rejects.toThrow(/already/);
      await expect(
        engine.cli('run', '-d', '--name', 'nope', '--network', 'none', 'lab/busybox:1', '/nope'),
      ).rejects.toThrow('nope');
      await run('oom', '--network none --memory 8m --memory-swap 8m', {
        script: '[ -e /x ] && exec sleep 999; touch /x; x=a; while :; do x=$x$x; done',
      });
      await run('loop', '--network none --restart always', {
        script: '[ -e /2 ] && exec sleep 999; [ -e /1 ] && touch /2; touch /1; exit 1',
      });

      // Podman 4.3 keeps no record of a failed start, nor of a lack of memory.
      const failed = (failure: unknown) =>
        isOldPodman(engine) ? { attention: null, failure: null } : { attention: 'START_FAILED', failure };
      await until('taken', 'attention failure').toEqual(failed(expect.stringMatching(/already/)));
      await until('nope', 'attention failure exitCode').toEqual({
        ...failed(expect.stringContaining('"/nope"')),
        exitCode: engine.name === 'docker' ? 127 : null,
      });
      await until('oom', 'attention oomKilled memoryLimitBytes').toEqual({
        attention: isOldPodman(engine) ? null : 'OUT_OF_MEMORY',
        oomKilled: !isOldPodman(engine),
        memoryLimitBytes: 8 << 20,
      });
      await until('loop', 'state attention restartCount restartPolicy').toEqual({
        state: 'RUNNING',
        attention: 'RESTART_LOOP',
        restartCount: 2,
        restartPolicy: 'always',
      });
      expect(await client.error(actionOf('Start', 'taken'))).toMatchObject({
        code: 'CONFLICT',
        message: expect.stringMatching(/already/),
      });

      // Podman's own flag stays set.
      const { act } = controlLookups({ client });
      await act('Start', 'oom');
      await act('Stop', 'oom');
      expect(await container('oom', 'attention oomKilled exitCode')).toEqual({
        attention: null,
        oomKilled: false,
        exitCode: 137,
      });
    },
  );

  test(
    'a failing health check shows its output, and a restart keeps a --rm container',
    onBoth('docker, as a user'),
    async (lane) => {
      const { engine, container } = lane;
      await engine.cli(
        'run',
        '-d',
        '--rm',
        '--name',
        'sick',
        '--network',
        'none',
        '--health-cmd',
        'echo no database; exit 1',
        '--health-interval',
        '1s',
        '--health-retries',
        '1',
        'lab/busybox:1',
      );
      // Podman schedules its checks through systemd, which the lab lacks.
      if (engine.name === 'podman') await engine.cli('healthcheck', 'run', 'sick').catch(() => {});
      await eventually(() => container('sick', 'attention')).toEqual({ attention: 'UNHEALTHY' });
      expect((await container('sick', 'healthProbes { exitCode output }')).healthProbes[0]).toEqual({
        exitCode: 1,
        output: expect.stringContaining('no database'),
      });

      const [{ act }, before] = [controlLookups(lane), await container('sick', 'pid')];
      const error = await lane.client.error(actionOf('Restart', 'sick', 'timeoutSeconds: 0'));
      const { state, pid } = await container('sick', 'state pid');
      expect([error?.code, state, pid === before.pid]).toEqual(
        isOldPodman(engine) ? ['UNSUPPORTED', 'RUNNING', true] : [undefined, 'RUNNING', false],
      );
      await act('Stop', 'sick', 'timeoutSeconds: 0');
      await eventually(() => container('sick')).toBeNull();
    },
  );

  test(
    'a command is killed with its children, also where it has dropped its variables, and its output is limited',
    onBoth('docker, as a user'),
    async (lane) => {
      await lane.run('web', '--network none');
      await eventually(() => lane.container('web', 'state')).toEqual({ state: 'RUNNING' });
      const { exec } = controlLookups(lane);
      const commands = [
        ['sh', '-c', 'echo begun; setsid sleep 771 & sleep 772'],
        ['env', '-i', '/bin/sh', '-c', 'echo begun; /bin/sleep 773 & /bin/sleep 774'],
      ];
      for (const result of await Promise.all(
        commands.map((each) => exec('web', each, { timeoutSeconds: 2, user: '7' })),
      ))
        expect(result).toMatchObject({ stdout: 'begun\n', exitCode: null, timedOut: true, stillRuns: false });
      expect(await lane.engine.sh('web', 'ps')).not.toContain('sleep 77');

      const flood = await exec('web', ['sh', '-c', 'yes € | head -c 3000000; pwd >&2; exit 4'], {
        workingDir: '/bin',
      });
      expect({ ...flood, stdout: flood.stdout === '€\n'.repeat(2 ** 18) }).toMatchObject({
        stdout: true,
        stderr: '/bin\n',
        exitCode: 4,
        truncated: true,
      });

      const unread = await exec('web', ['sh', '-c', 'head -1; exit 3'], { stdin: 'line\n'.repeat(150_000) });
      expect(unread).toMatchObject({ exitCode: 3, stdout: 'line\n' });
      // Podman by itself loses many of these.
      for (let round = 0; round < 12; round++)
        expect((await exec('web', ['echo', '$0 *'], { stdin: round % 2 ? 'unread' : '' })).stdout).toBe(
          '$0 *\n',
        );

      // Like Debian's, this shell drops a variable with a dot in its name.
      await lane.run('dotted', '--network none --env own.name=1');
      for (const [name, env] of [
        ['dotted', []],
        ['web', ['given.name=1']],
      ] as const) {
        await lane.engine.sh(
          name,
          `rm /bin/sh; printf '#!/bin/ash\\nexec env -u own.name -u given.name ash "$@"' >/bin/sh; chmod +x /bin/sh`,
        );
        const { stdout } = await exec(name, ['cat', '-', '/proc/self/environ'], { stdin: 'input', env });
        expect(stdout).toMatch(/^input.*\.name=1/s);
      }

      // Only root can kill from the host.
      await lane.engine.sh('web', 'rm /bin/sh');
      expect((await exec('web', ['cat'], { stdin: 'no shell' })).stdout).toBe('no shell');
      expect(await exec('web', ['sleep', '775'], { timeoutSeconds: 1 })).toMatchObject({
        timedOut: true,
        stillRuns: lane.asUser,
      });
      expect((await exec('web', ['ps'])).stdout.includes('sleep 775')).toBe(lane.asUser);
    },
  );

  test(
    'a restart lets the container end in order, and a stop is no lack of memory where only a command had one',
    onBoth('podman'),
    async (lane) => {
      const script = 'trap "sleep 0.5; echo ended; exit 0" TERM; echo ready; while :; do sleep 0.1; done';
      await lane.engine.cli(
        'run',
        '-d',
        '--name',
        'db',
        '--network',
        'none',
        '--memory',
        '20m',
        '--memory-swap',
        '20m',
        'lab/busybox:1',
        'sh',
        '-c',
        script,
      );
      const { act, logs, exec } = controlLookups(lane);
      await eventually(async () => textsOf(await logs({}))).toEqual(['ready']);
      await act('Restart', 'db');
      await eventually(async () => textsOf(await logs({}))).toEqual(['ready', 'ended', 'ready']);

      expect((await exec('db', ['sh', '-c', 'x=a; while :; do x=$x$x; done'])).exitCode).toBe(137);
      await act('Stop', 'db', 'timeoutSeconds: 0');
      await eventually(() => lane.container('db', 'state attention')).toEqual({
        state: 'STOPPED',
        attention: null,
      });
    },
  );

  for (const standard of ['docker, as a user', 'podman'] as const)
    test(
      'a project is followed and resumed through a TTY, split lines, a restart and a new container',
      { on: [standard], standard },
      async (lane) => {
        const { run, engine } = lane;
        const { follow, logs } = controlLookups(lane);
        const SHOP = { group: 'shop' };
        const textsBy = (name: string, ...streams: ReturnType<typeof follow>[]) =>
          streams.flatMap(({ items }) =>
            items.flatMap(({ lines }) =>
              textsOf({ lines: lines.filter(({ containerName }) => containerName === name) }),
            ),
          );
        const first = follow(SHOP);
        const split = String.raw`printf 'caf\303'; sleep 0.3; printf '\251\n'; head -c 50000 /dev/zero | tr '\0' x; echo; sleep 999`;
        await run('tty', `${inShop('tty')} --tty`, { script: split });
        await run('pipe', inShop('pipe'), { script: split });
        await run('job', inShop('job'), { script: 'seq 1000; printf end' });
        const long = ['café', 'x'.repeat(50_000)];
        await eventually(() => ['tty', 'pipe', 'job'].map((name) => textsBy(name, first))).toEqual([
          long,
          long,
          [...numbered(1000), 'end'],
        ]);

        await run('count', inShop('count'), {
          script: 'for n in $(seq 400); do echo $n; echo $n >&2; sleep 0.003; done; sleep 999',
        });
        await eventually(() => textsBy('count', first).length).toBeGreaterThan(20);
        first.close();
        await engine.act('job', 'start');
        await engine.remove('pipe');
        await run('pipe', inShop('pipe'), { script: 'echo new; sleep 999' });
        const second = follow(SHOP, { after: first.cursor() });

        const both = (name: string) => textsBy(name, first, second);
        await eventually(() => [both('tty'), both('pipe'), both('job'), both('count').toSorted()]).toEqual([
          long,
          [...long, 'new'],
          [...numbered(1000), 'end', ...numbered(1000), 'end'],
          [...numbered(400), ...numbered(400)].toSorted(),
        ]);
        expect(textsOf(await logs({ names: ['tty'] }, { last: 1 }))).toEqual(long.slice(1));
      },
    );
});
