// How a snapshot's cost grows with the number of files, and how the server responds meanwhile.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { BareClient } from './bare-client.js';
import { DOCKER_SOCKET, median, peakMegabytes, timed, withServer, type Ask, type Result } from './harness.js';
import { subscriberOf } from './renames.js';
import { newSamples, openSandbox, withContainer, withFixture, type Fixture } from './snapshot-fixture.js';

const SCALE = 10;
const ROUNDS = 3;
const ALLOWED_MEGABYTES = 500;
const [MEMORY_INTERVAL_MS, PROBE_INTERVAL_MS] = [50, 200];
const RENAMED = 'bench-snapshot-renamed';

const engine = new BareClient(DOCKER_SOCKET);
const newFigures = () => newSamples('first', 'checkpoint', 'restore', 'megabytes', 'query', 'rename');
type Figures = ReturnType<typeof newFigures>;

/** The sum of the peaks of the server and of the children that it has now. */
function readTotalMegabytes(pid: number) {
  const readCommand = (id: number) => readFileSync(`/proc/${id}/cmdline`, 'utf8');
  let total = peakMegabytes(pid);
  for (const child of readdirSync('/proc').map(Number).filter(Boolean)) {
    try {
      const parent = /\) \S (\d+) /.exec(readFileSync(`/proc/${child}/stat`, 'utf8'))![1];
      // Between fork and exec, a child reports its parent's memory.
      if (Number(parent) === pid && readCommand(child) !== readCommand(pid)) total += peakMegabytes(child);
    } catch {
      // It has ended.
    }
  }
  return total;
}

/** Samples memory, a query and a rename of another container for as long as `work` takes. */
async function withProbes(
  figures: Figures,
  server: { ask: Ask; pid: number; url: string },
  work: () => Promise<void>,
) {
  const { Id } = await engine.inspect(RENAMED);
  const waiting = new Map<string, () => void>();
  const unsubscribe = await subscriberOf(server)((name) => waiting.get(name)?.());
  const rename = () => {
    const name = `${RENAMED}-${waiting.size}`;
    const received = new Promise<void>((resolve) => waiting.set(name, resolve));
    return Promise.all([engine.call('POST', `/containers/${Id}/rename?name=${name}`), received]);
  };
  let isDone = false;
  async function sample(samples: number[], intervalMs: number, measure: () => number | Promise<number>) {
    for (;;) {
      samples.push(await measure());
      if (isDone) return;
      await sleep(intervalMs);
    }
  }
  try {
    await Promise.all([
      work().finally(() => (isDone = true)),
      sample(figures.megabytes, MEMORY_INTERVAL_MS, () => readTotalMegabytes(server.pid)),
      sample(figures.query, PROBE_INTERVAL_MS, () =>
        timed(() => server.ask('{ containers { nodes { state } } }')),
      ),
      sample(figures.rename, PROBE_INTERVAL_MS, () => timed(rename)),
    ]);
  } finally {
    await unsubscribe();
    await engine.call('POST', `/containers/${Id}/rename?name=${RENAMED}`);
  }
}

/** A new server takes a first snapshot, and then checkpoints and restores. */
const measureServer = (figures: Figures, fixture: Fixture) =>
  withServer((ask, pid, url) =>
    withProbes(figures, { ask, pid, url }, async () => {
      const sandbox = await openSandbox(ask, fixture, 'copy');
      figures.first.push(sandbox.firstMs);
      for (let round = 0; round < ROUNDS; round++) {
        figures.checkpoint.push(await sandbox.checkpoint());
        figures.restore.push(await sandbox.restore());
      }
    }),
  );

export async function benchSnapshotScale(): Promise<Result[]> {
  const [small, large] = [newFigures(), newFigures()];
  await withContainer(RENAMED, ['lab/busybox:1'], () =>
    withFixture(1, (smallFixture) =>
      withFixture(SCALE, async (largeFixture) => {
        // The baseline runs before and after, so that a slowdown of the machine affects both sizes.
        await measureServer(small, smallFixture);
        await measureServer(large, largeFixture);
        await measureServer(small, smallFixture);
      }),
    ),
  );
  const highest = (samples: number[]) => Math.max(...samples);
  // Of an even count, `median` takes the higher middle one, which would favour the ratio.
  const lowMedian = (samples: number[]) => -median(samples.map((each) => -each));
  const line = (work: string, figure: keyof Figures, summarize = lowMedian): Result => ({
    work: [`200,000 small files and ten large: ${work}`, summarize(large[figure])],
    baseline: ['20,000 and one', summarize(small[figure])],
  });
  return [
    { ...line('the first snapshot', 'first'), target: SCALE },
    { ...line('the next checkpoint', 'checkpoint'), target: SCALE },
    { ...line('a restore', 'restore'), target: SCALE },
    {
      ...line('peak memory, with child processes', 'megabytes', highest),
      baseline: ['The most that is allowed', ALLOWED_MEGABYTES],
      target: 1,
      unit: 'MB',
    },
    line('the longest wait for a query', 'query', highest),
    line('the longest wait for a rename event', 'rename', highest),
  ];
}
