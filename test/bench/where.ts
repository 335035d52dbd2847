import {
  docker,
  median,
  requireImage,
  timed,
  withDirectory,
  withServer,
  type Ask,
  type Result,
} from './harness.js';

const NAMES = Array.from({ length: 50 }, (_, n) => `bench-where-${n}`);
const QUERY =
  '{ whereCanRun(requirements: [{ command: "node", version: ">=18" }]) { container { containerName } } }';

const timedSearch = (ask: Ask) =>
  timed(async () => {
    if ((await ask(QUERY)).whereCanRun.length !== NAMES.length) throw new Error('The answer is wrong.');
  });

export async function benchWhere(): Promise<Result[]> {
  const [loops, colds, warms, distants]: number[][] = [[], [], [], []];
  await requireImage('debian');
  try {
    for (const name of NAMES)
      await docker('run', '--detach', '--network', 'none', '--name', name, 'lab/debian:1');
    for (let round = 0; round < 3; round++) {
      loops.push(
        await timed(async () => {
          for (const name of NAMES) await docker('exec', name, 'node', '--version');
        }),
      );
      await withServer(async (ask) => {
        colds.push(await timedSearch(ask));
        for (let turn = 0; turn < 10; turn++) warms.push(await timedSearch(ask));
      });
      distants.push(await withDirectory((emptyRoot) => withServer(timedSearch, '--host-root', emptyRoot)));
    }
  } finally {
    await docker('rm', '--force', ...NAMES);
  }
  const baseline = ['A loop of `docker exec C node --version`', median(loops)] as const;
  return [
    { work: ['`whereCanRun` on 50 containers, cold', median(colds)], baseline, target: 1 / 2, goal: 1 / 10 },
    {
      work: ['The same, with the layers out of reach', median(distants)],
      baseline,
      target: 1 / 2,
      goal: 1 / 10,
    },
    { work: ['The same, warm', median(warms)], baseline, target: 1 / 100, goal: 1 / 1000 },
  ];
}
