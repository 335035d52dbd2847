// What a server costs while nothing happens, with 500 containers.
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMs, median, residentMegabytes, withServer, type Result } from './harness.js';
import { withManyContainers } from './many-containers.js';

const SETTLE_MS = 45_000;
/** Ten resyncs, which together inspect each container. */
const IDLE_MS = 300_000;
const SAMPLE_INTERVAL_MS = 5000;
const [MOST_MB, GOAL_MB] = [170, 120];

export const benchIdle = (): Promise<Result[]> =>
  withManyContainers(() =>
    withServer(async (_, pid) => {
      await sleep(SETTLE_MS);
      const [before, began] = [cpuMs(pid), performance.now()];
      const sizes: number[] = [];
      while (performance.now() - began < IDLE_MS)
        sizes.push(await sleep(SAMPLE_INTERVAL_MS).then(() => residentMegabytes(pid)));
      const allowed = ['The most that is allowed', MOST_MB] as const;
      return [
        {
          work: ['CPU time while idle, with 500 containers', cpuMs(pid) - before],
          baseline: ['The time that passed', performance.now() - began],
          target: 0.01,
          goal: 0.002,
        },
        {
          work: ['Resident memory meanwhile', median(sizes)],
          baseline: allowed,
          target: 1,
          goal: GOAL_MB / MOST_MB,
          unit: 'MB',
        },
        { work: ['The same, at its highest', Math.max(...sizes)], baseline: allowed, unit: 'MB' },
      ];
    }),
  );
