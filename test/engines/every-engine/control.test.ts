import { expect, test } from 'vitest';
import { actionOf, controlLookups, EXEC, LOGS, textsOf } from '../../support/control.js';
import { onEveryEngine, resetEngine } from '../../support/drivers/all.js';
import { eventually } from '../../support/portolan.js';
import { FULL } from '../../support/prerequisites.js';

/** What each engine cannot do here. */
const LACKS = { CONTAINERD: ['logs'], CRI_O: ['stdin', 'kill', 'pause'], LXD: ['logs'], LXC: ['logs'] };
/** In a pod, the first process is not the container's. */
const MAIN_OUTPUT = `/proc/$(ps | awk '/sleep 8640[0]/ { pid = $1 } END { print pid }' | grep . || echo 1)/fd/1`;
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

    // The lab's LXD fails to read the console of a running instance, for its own client too.
    const expectedLog = has('logs')
      ? ['one', 'two']
      : [engine.engineType === 'LXD' ? 'ENGINE_UNREACHABLE' : 'UNSUPPORTED'];
    await engine.sh('web', `echo one > ${MAIN_OUTPUT}`);
    const readLog = async () =>
      (await codeOf(LOGS, { filter: { containers: WEB } })) ?? textsOf(await logs(WEB)).join();
    await eventually(readLog).toBe(expectedLog[0]);
    const stream = follow(WEB, { follow: has('logs') });
    await eventually(() => stream.items.length + stream.errors.length).toBeGreaterThan(0);
    await engine.sh('web', `echo two > ${MAIN_OUTPUT}`);
    await eventually(() => [
      ...stream.texts(),
      ...stream.errors.map(({ extensions }) => extensions.code),
    ]).toEqual(expectedLog);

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
