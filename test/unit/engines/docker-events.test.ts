import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DockerEvent, translateEvent } from '../../../src/engines/docker/events.js';
import { connectTo } from '../../support/connect.js';
import { simulate } from '../../support/simulated/start.js';

const raw = (Type, Action, Attributes = {}, more = {}) => ({
  Type,
  Action,
  Actor: { ID: 'c1', Attributes },
  time: 1,
  ...more,
});
const translate = (event: object) => translateEvent(DockerEvent.parse(event));

async function watch(version?) {
  const simulation = await simulate(version);
  const [events, ends]: any[][] = [[], []];
  await (
    await connectTo(simulation)
  ).watch(
    (event) => events.push(event),
    (reason) => ends.push(reason),
  );
  return { simulation, events, ends };
}

test('a chunk may hold two events, or end within a character', async () => {
  const { simulation, events } = await watch();
  const bytes = Buffer.from(
    ['a', 'b', 'é'].map((name) => `${JSON.stringify(raw('container', 'start', { name }))}\n`).join(''),
  );
  const cut = bytes.indexOf('é') + 1;
  simulation.writeToEventStreams(bytes.subarray(0, cut));
  await sleep(20);
  simulation.writeToEventStreams(bytes.subarray(cut));
  await expect.poll(() => events.map(({ lifecycle }) => lifecycle.containerName)).toEqual(['a', 'b', 'é']);
});

test('an event that cannot be read ends the stream, so that the engine is relisted', async () => {
  const { simulation, ends } = await watch();
  simulation.writeToEventStreams('{"Type": \n');
  await expect.poll(() => ends).toHaveLength(1);
});

test('`since` is never relied on', async () => {
  const { simulation } = await watch();
  expect(simulation.requests.at(-1)?.url).toMatch(/\/events\??$/);
});

test.each(['1.41', '1.52'])('the events of API %s give the same lifecycle event', async (version) => {
  const { simulation, events } = await watch(version);
  const { id } = simulation.world.run('job', { Cmd: ['exit 3'], Labels: { team: 'a' } });
  await expect
    .poll(() => events.at(2))
    .toEqual({
      about: 'container',
      containerId: id,
      lifecycle: {
        at: expect.any(String),
        action: 'exited',
        containerName: 'job',
        exitCode: 3,
        health: null,
        labels: { team: 'a' },
      },
    });
});

test.each([
  ['container', 'exec_create: sh -c "login --password x"'],
  ['container', 'exec_start: true'],
  ['container', 'exec_die'],
  ['container', 'archive-path'],
  ['container', 'sync'],
  ['volume', 'mount'],
  ['volume', 'unmount'],
])('a %s event "%s" is ignored', (type, action) => {
  expect(translate(raw(type, action))).toBeNull();
});

test.each([
  [raw('container', 'health_status: unhealthy'), { action: 'health_changed', health: 'unhealthy' }],
  [
    raw('container', 'health_status', {}, { HealthStatus: 'healthy' }),
    { action: 'health_changed', health: 'healthy' },
  ],
  [raw('container', 'destroy'), { action: 'removed' }],
  [raw('container', 'remove'), { action: 'removed' }],
  [raw('container', 'died', { containerExitCode: '7' }), { action: 'exited', exitCode: 7, labels: {} }],
  [raw('container', 'oom'), { action: 'out_of_memory' }],
])('%j is the lifecycle event %j', (event, lifecycle) => {
  expect(translate(event)).toMatchObject({ lifecycle });
});

test('an unknown action still triggers a re-read', () => {
  expect(translate(raw('container', 'teleport'))).toEqual({
    about: 'container',
    containerId: 'c1',
    lifecycle: null,
  });
});

test('a volume event needs no id', () => {
  expect(translate({ Type: 'volume', Action: 'create', Actor: { Attributes: null } })).toEqual({
    about: 'volumes',
  });
});

test('a time in nanoseconds is right to the millisecond', () => {
  const event = { ...raw('container', 'start'), ...JSON.parse('{"timeNano": 1700000000123456789}') };
  expect(translate(event)).toMatchObject({ lifecycle: { at: '2023-11-14T22:13:20.123Z' } });
});
