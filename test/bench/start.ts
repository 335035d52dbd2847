// From the start of the process until the server is ready, with 500 containers.
import { join } from 'node:path';
import { launch, median, ON_DOCKER, run, timed, withDirectory, type Result } from './harness.js';
import { withManyContainers } from './many-containers.js';

const ROUNDS = 7;
const LIBRARIES = ['graphql-yoga', '@pothos/core', 'graphql-ws/use/ws', '@prisma/adapter-libsql'];

const loadLibraries = () =>
  run(
    process.execPath,
    '--input-type=module',
    '--eval',
    LIBRARIES.map((name) => `import '${name}';`).join(''),
  );

async function timeStart(...flags: string[]) {
  const began = performance.now();
  const server = await launch(...flags);
  const ms = performance.now() - began;
  await server.stop();
  return ms;
}

/** Servers that `work` starts have an empty compile cache at first, and share it. */
async function withCompileCache<T>(directory: string, work: () => Promise<T>) {
  const { env } = process;
  process.env = { ...env, XDG_CACHE_HOME: directory };
  return work().finally(() => (process.env = env));
}

export const benchStart = (): Promise<Result[]> =>
  withManyContainers(async () => {
    const [loads, firsts, restarts, empties]: number[][] = [[], [], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      await withDirectory((directory) =>
        withCompileCache(join(directory, 'cache'), async () => {
          const flags = [ON_DOCKER, '--data-dir', join(directory, 'data')];
          loads.push(await timed(loadLibraries));
          firsts.push(await timeStart(...flags));
          loads.push(await timed(loadLibraries));
          restarts.push(await timeStart(...flags));
          empties.push(await timeStart());
        }),
      );
    }
    const baseline = ['Loading Yoga, Pothos, graphql-ws and the SQLite adapter', median(loads)] as const;
    return [
      { work: ['From start to ready, with 500 containers', median(restarts)], baseline, target: 4, goal: 2 },
      { work: ['The same, the first time', median(firsts)], baseline, target: 4, goal: 2 },
      { work: ['From start to ready, with no engine', median(empties)], baseline },
    ];
  });
