// The random steps of a run. Each takes two small numbers, which choose what it acts on.
import fc from 'fast-check';
import type { TestEngine } from '../support/engines.js';
import { IMAGE } from '../support/simulated/world.js';
import { LARGE_LABEL, SUBSCRIBER_COUNT } from './subscribers.js';
import { REPLY_FAULTS, type FaultProxy } from './fault-proxy.js';
import type { ResumingSubscriber } from './resuming-subscriber.js';

const STEPS_PER_SEED = 80;
const [container, volume, network, tag] = ['c', 'v', 'n', 'soak:t'].map(
  (prefix, kind) => (n: number) => `${prefix}${n % (kind === 0 ? 5 : 2)}`,
);

const configOf = (n: number) => ({
  Labels: { tier: String(n % 2), ...LARGE_LABEL },
  StopSignal: 'SIGKILL',
  ExposedPorts: { '80/tcp': {} },
  HostConfig: {
    Binds: [`${volume(0)}:/data${n % 3 ? '' : ':ro'}`, '/usr/share:/share:ro'].slice(0, n % 4),
    PortBindings: n % 3 ? { '80/tcp': [{ HostIp: '127.0.0.1', HostPort: '' }] } : {},
  },
});

/** The name of one of the containers that are in one of these states, or in any. */
async function pick(engine: TestEngine, n: number, ...states: string[]) {
  const listed: any[] = await engine.call('GET', '/containers/json?all=true');
  const fitting = listed.filter(({ State }) => states.length === 0 || states.includes(State));
  return fitting.map(({ Names }): string => Names[0].slice(1)).toSorted()[n % fitting.length] ?? 'none';
}

const act =
  (action: Parameters<TestEngine['act']>[1], ...states: string[]) =>
  async (engine: TestEngine, a: number) =>
    engine.act(await pick(engine, a, ...states), action);

const networkAction = (action: string) => async (engine: TestEngine, a: number, b: number) =>
  engine.call('POST', `/networks/${network(a)}/${action}`, { Container: await pick(engine, b) });

type Weighted<Act> = Record<string, [weight: number, act: Act]>;

/** The engine refuses some of them, such as a name that is taken. */
export const CHANGES: Weighted<(engine: TestEngine, a: number, b: number) => Promise<unknown>> = {
  run: [30, (engine, a, b) => engine.run(container(a), configOf(b))],
  create: [6, (engine, a, b) => engine.create(container(a), configOf(b))],
  runAndAutoRemove: [
    6,
    (engine, a) => engine.run(`flash${a}`, { Cmd: ['sh', '-c', 'exit 3'], HostConfig: { AutoRemove: true } }),
  ],
  start: [12, act('start', 'created', 'exited')],
  stop: [12, act('stop', 'running')],
  pause: [8, act('pause', 'running')],
  unpause: [10, act('unpause', 'paused')],
  rename: [
    20,
    async (engine, a, b) =>
      engine.rename(await pick(engine, a), b % 2 ? container(b) : `${container(a)}-${b}`),
  ],
  remove: [14, async (engine, a) => engine.remove(await pick(engine, a))],
  createVolume: [4, (engine, a) => engine.call('POST', '/volumes/create', { Name: volume(a) })],
  removeVolume: [6, (engine, a) => engine.call('DELETE', `/volumes/${volume(a)}`)],
  createNetwork: [
    8,
    (engine, a) => engine.call('POST', '/networks/create', { Name: network(a), CheckDuplicate: true }),
  ],
  removeNetwork: [4, (engine, a) => engine.call('DELETE', `/networks/${network(a)}`)],
  connect: [12, networkAction('connect')],
  disconnect: [6, networkAction('disconnect')],
  tag: [4, (engine, a) => engine.call('POST', `/images/${IMAGE}/tag?repo=${tag(a).replace(':', '&tag=')}`)],
  untag: [4, (engine, a) => engine.call('DELETE', `/images/${tag(a)}`)],
};

interface FaultTarget {
  readonly proxy: FaultProxy;
  restartEngine(downMs: number): Promise<void>;
  killServer(): void;
}

export const FAULTS: Weighted<(runner: FaultTarget, subscriber: ResumingSubscriber, b: number) => unknown> = {
  cutEvents: [4, ({ proxy }) => proxy.cutEvents()],
  stallEvents: [4, ({ proxy }) => proxy.stallEvents()],
  resumeEvents: [8, ({ proxy }) => proxy.resumeEvents()],
  dropEvents: [5, ({ proxy }, _, b) => (proxy.dropping += 1 + (b % 4))],
  breakReply: [12, ({ proxy }, _, b) => proxy.replyFaults.push(REPLY_FAULTS[b % REPLY_FAULTS.length])],
  restartEngine: [1, (runner, _, b) => runner.restartEngine(b * 5)],
  killServer: [1, (runner) => runner.killServer()],
  stallSubscriber: [10, (_, subscriber) => subscriber.stall()],
  resumeSubscriber: [4, (_, subscriber) => subscriber.resume()],
  dropSubscriber: [6, (_, subscriber, b) => subscriber.disconnect(b * 10)],
};

export function planOf(seed: number) {
  const names = Object.entries({ ...CHANGES, ...FAULTS }).flatMap(([name, [weight]]) =>
    Array<string>(weight).fill(name),
  );
  const choice = fc.nat(10 * SUBSCRIBER_COUNT - 1);
  const step = fc.record({
    name: fc.constantFrom(...names),
    a: choice,
    b: choice,
    pauseMs: fc.constantFrom(0, 0, 2, 10, 30),
  });
  return fc.sample(fc.noBias(step), { seed, numRuns: STEPS_PER_SEED });
}

/** Removes what the steps have created. */
export async function clear(engine: TestEngine) {
  const listed: any[] = await engine.call('GET', '/containers/json?all=true');
  await Promise.allSettled(listed.map(({ Id }) => engine.remove(Id)));
  for (const name of ['removeVolume', 'removeNetwork', 'untag'])
    await Promise.allSettled([0, 1].map((n) => CHANGES[name][1](engine, n, 0)));
}
