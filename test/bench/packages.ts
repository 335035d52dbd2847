// A search for a package in 50 containers of one image, beside dpkg-query and, if it is on the PATH, Syft.
import { findProgram } from '../support/prerequisites.js';
import {
  docker,
  DOCKER_SOCKET,
  median,
  requireImage,
  run,
  timed,
  withDirectory,
  withServer,
  type Ask,
  type Result,
} from './harness.js';

const NAMES = Array.from({ length: 50 }, (_, n) => `bench-packages-${n}`);
/** All 50 would take many minutes. */
const SYFT_SAMPLES = 3;
const IMAGE = 'lab/debian:1';
const QUERY = `{ packages(name: "openssl", version: "<4", filter: { search: "bench-packages-" }) {
  matches { packageName version container { id } }
} }`;

/** Only its reader of dpkg's database, with no network. It gives `name version` for each package built from openssl. */
async function runSyft(source: string): Promise<string[]> {
  const env = [
    'SYFT_CHECK_FOR_APP_UPDATE=false',
    'SYFT_FILE_METADATA_SELECTION=none',
    `DOCKER_HOST=unix://${DOCKER_SOCKET}`,
  ];
  const flags = ['--quiet', '--override-default-catalogers', 'dpkg-db-cataloger', '--output', 'purls'];
  const purls = await run('env', ...env, 'syft', 'scan', source, ...flags);
  return [...purls.matchAll(/\/([^/]+)@([^?]+)\?(.*)/g)]
    .filter(([, name, , more]) => name === 'openssl' || /upstream=openssl\b/.test(more))
    .map(([, name, version]) => `${name} ${decodeURIComponent(version)}`)
    .toSorted();
}

export async function benchPackages(): Promise<Result[]> {
  const [loops, colds, warms, distants]: number[][] = [[], [], [], []];
  let found: string[] = [];
  await requireImage('debian');
  const timedSearch = (ask: Ask) =>
    timed(async () => {
      const { matches } = (await ask(QUERY)).packages;
      found = [
        ...new Set<string>(matches.map(({ packageName, version }) => `${packageName} ${version}`)),
      ].toSorted();
      if (found.length === 0 || matches.length !== found.length * NAMES.length)
        throw new Error('The answer is wrong.');
    });
  const check = (theirs: string[]) => {
    if (theirs.join() !== found.join())
      throw new Error(`Syft found ${theirs.join()}, and Portolan ${found.join()}.`);
  };
  try {
    for (const name of NAMES) await docker('run', '--detach', '--network', 'none', '--name', name, IMAGE);
    for (let round = 0; round < 3; round++) {
      loops.push(
        await timed(async () => {
          for (const name of NAMES) await docker('exec', name, 'dpkg-query', '--show');
        }),
      );
      await withServer(async (ask) => {
        colds.push(await timedSearch(ask));
        warms.push(await timedSearch(ask));
      });
      distants.push(await withDirectory((emptyRoot) => withServer(timedSearch, '--host-root', emptyRoot)));
    }
    const work = ['`packages` on 50 containers, cold', median(colds)] as const;
    const baseline = ['A loop of `docker exec C dpkg-query --show`', median(loops)] as const;
    const results: Result[] = [
      { work, baseline },
      { work: ['The same, with the layers out of reach', median(distants)], baseline },
      { work: ['The same, warm', median(warms)], baseline },
    ];
    if (!findProgram('syft')) return results;

    // Syft takes no container, so what a container has changed is seen only in its export.
    const scans: number[] = [];
    for (const name of NAMES.slice(0, SYFT_SAMPLES))
      await withDirectory(async (root) => {
        await run('sh', '-ec', 'docker --host unix://$0 export $1 | tar -xC $2', DOCKER_SOCKET, name, root);
        scans.push(await timed(async () => check(await runSyft(`dir:${root}`))));
      });
    const imageOnce = await timed(async () => check(await runSyft(`docker:${IMAGE}`)));
    return [
      ...results,
      {
        work,
        baseline: [
          `50 times Syft's median on ${SYFT_SAMPLES} containers, not counting their export`,
          median(scans) * NAMES.length,
        ],
        target: 1 / 10,
      },
      { work, baseline: ['Syft once on their image, blind to what they changed', imageOnce] },
    ];
  } finally {
    await docker('rm', '--force', ...NAMES);
  }
}
