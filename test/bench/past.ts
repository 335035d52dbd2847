// Queries of a past moment, with 500 containers and 100,000 log entries, on a simulated engine.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  launch,
  median,
  peakMegabytes,
  percentile,
  timed,
  until,
  withDirectory,
  withSimulated,
  type Result,
} from './harness.js';
import { subscriberOf, timeRenames } from './renames.js';

const [CONTAINERS, ENTRIES] = [500, 100_000];
const FIELDS = `{ containers(first: 1000) { nodes {
  id containerName state image { imageRef } mounts { source target readOnly } ports { containerPort hostPort protocol }
} } }`;
const PortBindings = { '80/tcp': [{ HostIp: '127.0.0.1', HostPort: '' }] };

export const benchPast = (): Promise<Result[]> =>
  withSimulated(CONTAINERS, ({ endpoint, world }) =>
    withDirectory(async (dataDir) => {
      const start = () => launch('--data-dir', dataDir, `--runtime=docker=${endpoint}`);
      let server = await start();
      const readSequence = async () => Number((await server.ask('{ revision }')).revision.split('-')[1]);
      const timedQuery = (time?: string) =>
        timed(async () => {
          const { containers } = await server.ask(time ? `query @asOf(time: "${time}") ${FIELDS}` : FIELDS);
          if (containers.nodes.length !== CONTAINERS) throw new Error('The answer is wrong.');
        });
      try {
        // Each round replaces 50 containers, so nothing of the first moment is left in the end.
        const [times, first] = [[] as string[], await readSequence()];
        for (let round = 0; (await readSequence()) < first + ENTRIES; round++) {
          times.push(new Date().toISOString());
          await sleep(2);
          for (const [n, id] of [...world.containers.keys()].slice(0, 50).entries()) {
            world.remove(id);
            world.run(`job-${round}-${n}`, { HostConfig: { Binds: [`data-${n >> 4}:/data`], PortBindings } });
          }
          const count = `{ all: containers { totalCount } new: containers(filter: { search: "job-${round}-" }) { totalCount } }`;
          await until(() =>
            server
              .ask(count)
              .then((each) => each.all.totalCount === CONTAINERS && each.new.totalCount === 50),
          );
        }

        const [lives, firsts, nexts]: number[][] = [[], [], []];
        for (let round = 0; round < 5; round++) {
          await server.stop();
          server = await start();
          for (let turn = 0; turn < 10; turn++) await timedQuery();
          firsts.push(await timedQuery(times[0]));
          for (let turn = 0; turn < 10; turn++) {
            nexts.push(await timedQuery(times[0]));
            lives.push(await timedQuery());
          }
        }

        const [id] = world.containers.keys();
        const renamesBeside = async (query: () => Promise<unknown>) => {
          let isDone = false;
          const queries = until(() => query().then(() => isDone), 0);
          const delays = await timeRenames(300, subscriberOf(server), (name) => world.rename(id, name));
          isDone = true;
          await queries;
          return { delay: percentile(delays, 99), memory: peakMegabytes(server.pid) };
        };
        const live = await renamesBeside(timedQuery);
        // In ascending order, no moment can be built from an earlier one that is cached.
        let turn = 0;
        const past = await renamesBeside(() => timedQuery(times[++turn % times.length]));
        for (const time of times) await timedQuery(time);

        const baseline = ['The same query, live', median(lives)] as const;
        return [
          {
            work: ['`@asOf` 100,000 entries back, 500 containers: first query', median(firsts)],
            baseline,
            target: 10,
          },
          { work: ['The same, next query', median(nexts)], baseline, target: 2 },
          {
            work: ['An event beside queries of ever new moments, 99th percentile', past.delay],
            baseline: ['Beside live queries', live.delay],
          },
          {
            work: [`Peak memory after ${times.length} moments`, peakMegabytes(server.pid)],
            baseline: ['After live queries', live.memory],
            unit: 'MB',
          },
        ];
      } finally {
        await server.stop();
      }
    }),
  );
