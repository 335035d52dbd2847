// Snapshots, checkpoints, restores and diffs, beside `cp -a`, restic, `find` and Docker's own operations.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BareClient } from './bare-client.js';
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
import {
  editFiles,
  newSamples,
  openSandbox,
  timedAfterSync,
  withContainer,
  withFixture,
  type Fixture,
} from './snapshot-fixture.js';

const [ROUNDS, DIFF_ROUNDS] = [3, 5];
const [HELPER_IMAGE, DEBIAN_IMAGE] = ['lab/helper:1', 'lab/debian:1'];
const ALLOWED_MEGABYTES = 10;

// Docker's operations are timed through its API, as ours are, so neither pays for starting a client.
const engine = new BareClient(DOCKER_SOCKET);

async function checkPrerequisites() {
  await run('restic', 'version').catch((cause: unknown) => {
    throw new Error(
      'This part needs restic on the PATH. Debian and conda-forge have a package of that name.',
      { cause },
    );
  });
  for (const name of ['helper', 'debian'] as const) await requireImage(name);
}

/** The two ways in which a server reaches files, each with its own figures and baselines. */
function newWays(emptyDirectory: string) {
  const samples = () => ({
    ours: newSamples('first', 'checkpoint', 'megabytes', 'pause', 'restore', 'diff'),
    theirs: newSamples('copy', 'restic', 'find', 'restart', 'diff'),
  });
  return [
    { suffix: '', mechanism: 'copy', timeFactor: 1, flags: [], ...samples() },
    {
      suffix: ', through a helper container',
      mechanism: 'copy through a helper container',
      timeFactor: 2,
      // An empty host root hides the engine's directories.
      flags: ['--host-root', emptyDirectory, '--helper-image', HELPER_IMAGE],
      ...samples(),
    },
  ];
}

type Way = ReturnType<typeof newWays>[number];

/** Makes a repository with a first backup, and returns the function that makes the next. */
async function initRestic(scratch: string, source: string) {
  const passwordFile = join(scratch, 'password');
  writeFileSync(passwordFile, 'bench');
  const flags = [
    `--repo=${scratch}/restic`,
    `--cache-dir=${scratch}/cache`,
    `--password-file=${passwordFile}`,
  ];
  const backUp = () => run('restic', ...flags, 'backup', '--quiet', source);
  await run('restic', ...flags, 'init');
  await backUp();
  return backUp;
}

const readMegabytes = async (directory: string) =>
  Number.parseInt(await run('du', '--summarize', '--block-size=1', directory)) / 1e6;

/** The total time for which the container was paused, by the engine's events. */
async function readPauseMs(container: string, since: Date) {
  const lines = await docker(
    'events',
    `--since=${since.toISOString()}`,
    `--until=${new Date(Date.now() + 1).toISOString()}`,
    ...[`container=${container}`, 'event=pause', 'event=unpause'].map((filter) => `--filter=${filter}`),
    '--format={{.Action}} {{.TimeNano}}',
  );
  if (!/^(pause \d+\nunpause \d+\n)+$/.test(`${lines}\n`))
    throw new Error(`Expected pairs of pause and unpause events, but got: ${lines || 'none'}`);
  let nanoseconds = 0n;
  for (const [action, time] of lines.split('\n').map((line) => line.split(' ')))
    nanoseconds += action === 'pause' ? -BigInt(time) : BigInt(time);
  return Number(nanoseconds) / 1e6;
}

/** One round on a new server, so that the first snapshot finds an empty repository. */
function measureRound(
  { ours, theirs, flags, mechanism }: Way,
  fixture: Fixture,
  backUp: () => Promise<unknown>,
) {
  const { container, mountPoint } = fixture;
  return withDirectory((scratch) => {
    const dataDir = join(scratch, 'data');
    const repository = join(dataDir, 'repository');
    const measure = async (ask: Ask) => {
      theirs.copy.push(await timedAfterSync(() => run('cp', '-a', mountPoint, join(scratch, 'copy'))));
      const sandbox = await openSandbox(ask, fixture, mechanism);
      ours.first.push(sandbox.firstMs);

      editFiles(fixture);
      theirs.restic.push(await timedAfterSync(backUp));
      theirs.find.push(await timed(() => run('find', mountPoint, '-fprintf', '/dev/null', '%s')));
      const [megabytes, began] = [await readMegabytes(repository), new Date()];
      ours.checkpoint.push(await sandbox.checkpoint());
      ours.pause.push(await readPauseMs(container, began));
      ours.megabytes.push((await readMegabytes(repository)) - megabytes);

      ours.restore.push(await sandbox.restore());
      theirs.restart.push(
        await timedAfterSync(() => engine.call('POST', `/containers/${container}/restart`)),
      );
    };
    return withServer(measure, '--data-dir', dataDir, ...flags);
  });
}

function measureDiff({ ours, theirs, flags }: Way) {
  const container = 'bench-snapshot-debian';
  const measure = async (ask: Ask) => {
    const { it } = await ask(
      `mutation { it: snapshotCreate(input: { resources: ["${container}"] }) { snapshot { id } } }`,
    );
    const query = `{ node(id: "${it.snapshot.id}") { ... on Snapshot { diff { nodes { path } } } } }`;
    await run('sync');
    for (let round = 0; round < DIFF_ROUNDS; round++) {
      theirs.diff.push(await timed(() => engine.call('GET', `/containers/${container}/changes`)));
      ours.diff.push(
        await timed(async () => {
          if ((await ask(query)).node.diff.nodes.length > 0) throw new Error('The diff is not empty.');
        }),
      );
    }
  };
  return withContainer(container, [DEBIAN_IMAGE], () => withServer(measure, ...flags));
}

function resultsOf({ ours, theirs, suffix, timeFactor }: Way): Result[] {
  const line = (
    work: string,
    times: number[],
    baseline: Result['baseline'],
    target?: number,
    goal?: number,
  ) => ({
    work: [work + suffix, median(times)] as const,
    baseline,
    target: target && target * timeFactor,
    goal: goal && goal * timeFactor,
  });
  const copy = ['`cp -a`', median(theirs.copy)] as const;
  return [
    line('The first snapshot', ours.first, copy, 2, 1),
    line('The next checkpoint', ours.checkpoint, copy, 0.5, 0.1),
    line('The next checkpoint', ours.checkpoint, ["restic's next backup", median(theirs.restic)], 1),
    {
      work: [`Disk that the checkpoint adds${suffix}`, median(ours.megabytes)],
      baseline: ['The most that is allowed', ALLOWED_MEGABYTES],
      target: 1,
      goal: 2 / ALLOWED_MEGABYTES,
      unit: 'MB',
    },
    line(
      "The checkpoint's pause",
      ours.pause,
      ['A `find` that stats each file', median(theirs.find)],
      3,
      1.5,
    ),
    line('A restore', ours.restore, copy, 0.75, 0.25),
    line('A restore', ours.restore, ['`docker restart`', median(theirs.restart)]),
    line(
      'The diff of an untouched Debian container',
      ours.diff,
      ['`docker diff`', median(theirs.diff)],
      1,
      0.2,
    ),
  ];
}

export async function benchSnapshot(): Promise<Result[]> {
  await checkPrerequisites();
  return withDirectory(async (scratch) => {
    mkdirSync(join(scratch, 'empty'));
    const ways = newWays(join(scratch, 'empty'));
    await withFixture(1, async (fixture) => {
      const backUp = await initRestic(scratch, fixture.mountPoint);
      for (let round = 0; round < ROUNDS; round++)
        for (const way of ways) await measureRound(way, fixture, backUp);
    });
    for (const way of ways) await measureDiff(way);
    return ways.flatMap(resultsOf);
  });
}
