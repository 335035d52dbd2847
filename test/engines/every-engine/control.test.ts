import { expect, test } from 'vitest';
import { actionOf, controlLookups, EXEC, LOGS } from '../../support/control.js';
import { onEveryEngine, resetEngine } from '../../support/drivers/all.js';
import { eventually } from '../../support/portolan.js';
import { FULL } from '../../support/prerequisites.js';

/** What each engine's API lacks. */
const LACKS = { CONTAINERD: ['logs'], CRI_O: ['stdin', 'kill', 'pause'], LXD: ['follow'], LXC: ['logs'] };
/** In a pod, the first process is not the container's. */
const MAIN_OUTPUT = `/proc/$(ps | awk '/sleep 8640[0]/ { print $1 }' | grep . || echo 1)/fd/1`;
const WEB = { names: ['web'] };

onEveryEngine((engine, watch) => {
  const has = (feature: string) => !LACKS[engine.engineType]?.includes(feature);
  // test/engines/docker-api has more for Docker and Podman.
  const level = engine.engineType in LACKS ? {} : FULL;

  test('commands, usage, logs and changes of state work, or are UNSUPPORTED', level, async () => {
    await resetEngine(engine);
    await engine.run('web');
    const server = await watch();
    const { exec, act, usage, follow, logs } = controlLookups(server);
    const codeOf = async (query: string, variables = {}) =>
      (await server.client.error(query, variables))?.code;

    expect(await exec('web', ['sh', '-c', 'echo "$A"; echo no >&2; exit 3'], { env: ['A=b c'] })).toEqual({
      exitCode: 3,
      stdout: 'b c\n',
      stderr: 'no\n',
      timedOut: false,
      stillRuns: false,
      truncated: false,
    });
    const input = {
      container: 'web',
      command: ['sh', '-c', 'id -u; wc -c'],
      stdin: 'é'.repeat(100_000),
      user: '1',
    };
    const { data, errors } = await server.client.request(EXEC, { input });
    expect(data?.containerExec.stdout ?? errors[0].extensions.code).toBe(
      has('stdin') ? '1\n200000\n' : 'UNSUPPORTED',
    );

    const late = await exec('web', ['sh', '-c', 'sleep 771 & sleep 772'], { timeoutSeconds: 1 });
    expect(late).toMatchObject({ exitCode: null, timedOut: true, stillRuns: !has('kill') });
    expect(late.stillRuns || !(await engine.sh('web', 'ps')).includes('sleep 77')).toBe(true);

    // Without cgroups, which the lab does not delegate to its user, a rootless engine measures and freezes nothing.
    const isRootless = engine.daemon?.endsWith('rootless');
    const measured = {
      memoryBytes: expect.toSatisfy((bytes) => bytes > 10_000 && bytes < 100e6),
      cpuPercent: expect.any(Number),
    };
    expect(isRootless ? [measured] : await usage(WEB)).toMatchObject([measured]);

    await engine.sh('web', `echo one > ${engine.engineType === 'LXD' ? '/dev/console' : MAIN_OUTPUT}`);
    const readLog = async () =>
      (await codeOf(LOGS, { filter: { containers: WEB } })) ?? (await logs(WEB)).lines.at(-1)?.text;
    await eventually(readLog).toBe(has('logs') ? 'one' : 'UNSUPPORTED');
    const stream = follow(WEB, { last: 0 });
    await eventually(() => stream.items.length + stream.errors.length).toBeGreaterThan(0);
    await engine.sh('web', `echo two > ${MAIN_OUTPUT}`);
    await eventually(
      () =>
        stream.errors[0]?.extensions.code ?? stream.items.at(-1).problems[0]?.code ?? stream.texts().join(),
    ).toBe(has('logs') && has('follow') ? 'two' : 'UNSUPPORTED');

    const steps = [...(isRootless ? [] : ['Pause', 'Unpause']), 'Restart', 'Stop', 'Stop', 'Start'];
    const outcomes: string[] = [];
    for (const step of steps) {
      const args = step === 'Stop' || step === 'Restart' ? 'timeoutSeconds: 0' : '';
      const reply = await server.client.request(actionOf(step, 'web', args));
      outcomes.push(reply.data?.result.resource.state ?? reply.errors[0].extensions.code);
    }
    const expected = has('pause')
      ? 'PAUSED RUNNING RUNNING STOPPED STOPPED RUNNING'
      : 'UNSUPPORTED UNSUPPORTED UNSUPPORTED STOPPED STOPPED UNSUPPORTED';
    expect(outcomes).toEqual(expected.split(' ').slice(-steps.length));
    expect((await act('Stop', 'web', 'timeoutSeconds: 1')).state).toBe('STOPPED');
  });
});
