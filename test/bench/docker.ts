// Portolan compared with querying Docker directly, with 500 containers.
import { setTimeout as sleep } from 'node:timers/promises';
import Dockerode from 'dockerode';
import pLimit from 'p-limit';
import { BareClient } from './bare-client.js';
import {
  cpuMs,
  DOCKER_SOCKET,
  launch,
  median,
  percentile,
  timed,
  withPostgres,
  type Result,
  type Server,
} from './harness.js';
import { CONTAINERS, withManyContainers } from './many-containers.js';
import { subscriberOf, timeRenames } from './renames.js';

const ROUNDS = 5;
const IDLE_MS = 60_000;
const QUERY = `{ containers(first: ${CONTAINERS}) { nodes {
  id containerName state
  image { imageRef }
  mounts { source target readOnly }
  ports { containerPort hostPort protocol }
} } }`;

const docker = new BareClient(DOCKER_SOCKET);
// Without `host`, it would take DOCKER_HOST.
const dockerode = new Dockerode({ socketPath: DOCKER_SOCKET, host: undefined, protocol: 'http' });

async function inspectAllWithDockerode() {
  const listed = await dockerode.listContainers({ all: true });
  return pLimit(8).map(listed, ({ Id }) => dockerode.getContainer(Id).inspect());
}

const timedQuery = ({ ask }: Server) =>
  timed(async () => {
    if ((await ask(QUERY)).containers.nodes.length !== CONTAINERS) throw new Error('The answer is wrong.');
  });

const newFigures = () => ({
  syncs: [] as number[],
  queries: [] as number[],
  renames: [] as number[],
  idle: 0,
});

export const benchDocker = (): Promise<Result[]> =>
  withManyContainers(async ([id]) => {
    const rename = (name: string) => docker.call('POST', `/containers/${id}/rename?name=${name}`);
    const [bare, sqlite, postgres] = [newFigures(), newFigures(), newFigures()];
    const dockerodeSyncs: number[] = [];

    async function measure(figures: typeof bare, alsoIdle: boolean, ...flags: string[]) {
      const server = await launch(...flags);
      try {
        figures.syncs.push(await timed(() => server.watch(DOCKER_SOCKET)));
        for (let turn = 0; turn < 20; turn++) figures.queries.push(await timedQuery(server));
        figures.renames.push(...(await timeRenames(100, subscriberOf(server), rename)));
        if (!alsoIdle) return;
        const before = cpuMs(server.pid);
        await sleep(IDLE_MS);
        figures.idle = cpuMs(server.pid) - before;
      } finally {
        await server.stop();
      }
    }

    // Interleaved, so that a slowdown of the machine affects all three.
    for (let round = 0; round < ROUNDS; round++) {
      for (let turn = 0; turn < 3; turn++) bare.syncs.push(await timed(() => docker.inspectAll()));
      for (let turn = 0; turn < 3; turn++) dockerodeSyncs.push(await timed(inspectAllWithDockerode));
      bare.renames.push(...(await timeRenames(100, (onName) => docker.follow(onName), rename)));
      await measure(sqlite, round === 0);
      await withPostgres(({ url }) => measure(postgres, round === 0, '--database-url', url));
    }

    const listing = ['A bare client: list, then inspect 8 at a time', median(bare.syncs)] as const;
    const baselineLabel = 'A bare client: the event, then one inspect';
    const besideSqlite = (work: string, pick: (figures: typeof bare) => number): Result => ({
      work: [`PostgreSQL: ${work}`, pick(postgres)],
      baseline: ['SQLite', pick(sqlite)],
    });
    return [
      {
        work: ['First sync of 500 containers', median(sqlite.syncs)],
        baseline: ['dockerode: list, then inspect 8 at a time', median(dockerodeSyncs)],
        target: 3,
        goal: 1.5,
      },
      { work: ['The same', median(sqlite.syncs)], baseline: listing },
      {
        work: ['A rename until a subscriber has it', median(sqlite.renames)],
        baseline: [baselineLabel, median(bare.renames)],
        target: 4,
        goal: 1.5,
      },
      {
        work: ['The same, 99th percentile', percentile(sqlite.renames, 99)],
        baseline: ['The same', percentile(bare.renames, 99)],
      },
      {
        work: ['500 containers with image, mounts and ports in one query', median(sqlite.queries)],
        baseline: listing,
        target: 1 / 3,
        goal: 1 / 10,
      },
      besideSqlite('the first sync', ({ syncs }) => median(syncs)),
      besideSqlite('the rename', ({ renames }) => median(renames)),
      besideSqlite('the query', ({ queries }) => median(queries)),
      besideSqlite('CPU time in the minute after', ({ idle }) => idle),
    ];
  });
