// How the cost grows with the number of containers, on a simulated engine.
import {
  launch,
  median,
  peakMegabytes,
  timed,
  withDirectory,
  withSimulated,
  type Result,
} from './harness.js';
import { subscriberOf, timeRenames } from './renames.js';

const COUNT = '{ containers(first: 0) { totalCount } }';

const measure = (count: number) =>
  withSimulated(count, ({ socketPath, world }) =>
    withDirectory(async (dataDir) => {
      let server = await launch('--data-dir', dataDir);
      const expectAll = async () => {
        if ((await server.ask(COUNT)).containers.totalCount !== count) throw new Error('Containers lack.');
      };
      try {
        const sync = await timed(() => server.watch(socketPath).then(expectAll));
        const [id] = world.containers.keys();
        const event = median(await timeRenames(300, subscriberOf(server), (name) => world.rename(id, name)));
        const firstPeak = peakMegabytes(server.pid);
        await server.stop();
        const restart = await timed(async () => {
          server = await launch('--data-dir', dataDir);
          await expectAll();
        });
        return { sync, event, restart, memory: Math.max(firstPeak, peakMegabytes(server.pid)) };
      } finally {
        await server.stop();
      }
    }),
  );

async function compare(count: number, baseCount: number, rounds: number) {
  const [large, small]: Awaited<ReturnType<typeof measure>>[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    small.push(await measure(baseCount));
    large.push(await measure(count));
  }
  const line = (work: string, figure: keyof (typeof large)[0]): Result => ({
    work: [`${count.toLocaleString('en')} containers: ${work}`, median(large.map((each) => each[figure]))],
    baseline: [baseCount.toLocaleString('en'), median(small.map((each) => each[figure]))],
  });
  const memory: Result = { ...line('peak memory', 'memory'), unit: 'MB' };
  return {
    sync: line('first sync', 'sync'),
    restart: line('restart', 'restart'),
    event: line('one event', 'event'),
    memory,
  };
}

export async function benchScale(): Promise<Result[]> {
  const { sync, restart, event, memory } = await compare(10_000, 1000, 3);
  return [
    { ...sync, target: 12 },
    { ...restart, target: 12 },
    { ...event, target: 1.5 },
    { ...memory, baseline: ['The most that is allowed', 700], target: 1 },
  ];
}

export async function benchHuge(): Promise<Result[]> {
  const { sync, restart, event, memory } = await compare(100_000, 10_000, 1);
  return [{ ...sync, goal: 12 }, { ...restart, goal: 12 }, { ...event, goal: 1.5 }, memory];
}
