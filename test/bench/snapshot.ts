import {
  docker,
  median,
  peakMegabytes,
  run,
  timed,
  withDirectory,
  withServer,
  type Ask,
  type Result,
} from './harness.js';

const [NAME, VOLUME, IMAGE] = ['bench-snapshot', 'bench-data', 'lab/busybox:1'];
const sh = (script: string) => docker('exec', NAME, 'sh', '-ec', script);

async function withContainer<T>(work: (scratch: string) => Promise<T>) {
  await docker('run', '--detach', '--network', 'none', '--name', NAME, '--volume', `${VOLUME}:/data`, IMAGE);
  try {
    return await withDirectory(work);
  } finally {
    await docker('rm', '--force', NAME);
    await docker('volume', 'rm', VOLUME);
  }
}

/** Returns how long the snapshot took. */
async function snapshot(ask: Ask) {
  let id = '';
  const ms = await timed(async () => {
    id = (await ask(`mutation { it: snapshotCreate(input: { resources: ["${NAME}"] }) { snapshot { id } } }`))
      .it.snapshot.id;
  });
  await ask(`mutation { snapshotDelete(id: "${id}") { removedId } }`);
  return ms;
}

export function benchSnapshot(): Promise<Result[]> {
  return withContainer(async (scratch) => {
    await sh(`head -c 50000000 /dev/urandom > /own; cd /data; head -c 200000000 /dev/urandom > large
      for d in $(seq 100); do mkdir $d; for f in $(seq 100); do head -c 4096 /dev/urandom > $d/$f; done; done`);
    const mountPoint = await docker('volume', 'inspect', '--format', '{{.Mountpoint}}', VOLUME);
    const [ours, theirs]: number[][] = [[], []];
    await withServer(async (ask) => {
      for (let round = 0; round < 7; round++) {
        await run('sync');
        theirs.push(
          await timed(async () => {
            await docker('commit', NAME, NAME);
            await run('tar', '-cf', `${scratch}/data.tar`, '-C', mountPoint, '.');
          }),
        );
        await docker('rmi', NAME);
        await run('sh', '-c', 'rm "$0"; sync', `${scratch}/data.tar`);
        ours.push(await snapshot(ask));
      }
    });
    return [
      { work: ['A snapshot', median(ours)], baseline: ['`docker commit`, then `tar`', median(theirs)] },
    ];
  });
}

export function benchLargeVolume(): Promise<Result[]> {
  return withContainer(async (scratch) => {
    const peakWith = async (megabytes: number, flags: string[]) => {
      await sh(`dd if=/dev/zero of=/data/large bs=1M count=${megabytes} 2>&1`);
      return withServer((ask, pid) => snapshot(ask).then(() => peakMegabytes(pid)), ...flags);
    };
    // An empty host root hides the mount point.
    const ways = {
      'at its mount point': [],
      'through a helper': ['--host-root', scratch, '--helper-image', IMAGE],
    };
    const results: Result[] = [];
    for (const [way, flags] of Object.entries(ways)) {
      results.push({
        baseline: ['A 200 MB volume', await peakWith(200, flags)],
        work: [`Peak memory for a 2 GB volume, ${way}`, await peakWith(2048, flags)],
        unit: 'MB',
      });
    }
    return results;
  });
}
