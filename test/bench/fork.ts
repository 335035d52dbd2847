// One fork, beside copying its volume and running a container on the copy by hand.
import { docker, median, run, withServer, type Ask, type Result } from './harness.js';
import { newSamples, timedAfterSync, withFixture, type Fixture } from './snapshot-fixture.js';

const ROUNDS = 5;
const COPY = 'bench-fork-copy';

async function copyByHand({ mountPoint }: Fixture) {
  await docker('volume', 'create', COPY);
  const target = await docker('volume', 'inspect', '--format', '{{.Mountpoint}}', COPY);
  try {
    return await timedAfterSync(async () => {
      await run('cp', '-a', `${mountPoint}/.`, target);
      await docker(
        'run',
        '--detach',
        '--network=none',
        '--name',
        COPY,
        `--volume=${COPY}:/data`,
        'lab/busybox:1',
      );
    });
  } finally {
    await docker('rm', '--force', COPY);
    await docker('volume', 'rm', COPY);
  }
}

async function fork(ask: Ask, snapshotId: string) {
  let id = '';
  const ms = await timedAfterSync(async () => {
    id = (await ask(`mutation { it: snapshotFork(id: "${snapshotId}") { forks { id } } }`)).it.forks[0].id;
  });
  await ask(`mutation { sandboxDiscard(id: "${id}") { status } }`);
  return ms;
}

export function benchFork(): Promise<Result[]> {
  const { ours, theirs } = newSamples('ours', 'theirs');
  return withFixture(1, (fixture) =>
    withServer(async (ask): Promise<Result[]> => {
      const { it } = await ask(
        `mutation { it: snapshotCreate(input: { resources: ["${fixture.container}"] }) { snapshot { id } } }`,
      );
      for (let round = 0; round < ROUNDS; round++) {
        theirs.push(await copyByHand(fixture));
        ours.push(await fork(ask, it.snapshot.id));
      }
      return [
        {
          work: ['One fork', median(ours)],
          baseline: ['`cp -a` and `docker run`', median(theirs)],
          target: 1.5,
        },
      ];
    }),
  );
}
