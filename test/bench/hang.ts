// How long a Docker that has been stopped with SIGSTOP still shows as live, with 500 containers.
import { setTimeout as sleep } from 'node:timers/promises';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DOCKER_SOCKET, run, timed, until, withServer, type Result } from './harness.js';
import { withManyContainers } from './many-containers.js';

/** After the engine is live again. They fall on different points between two pings. */
const DELAYS_MS = [0, 100, 700, 1400, 2100, 2800];

const signalDocker = (signal: string) => {
  const pid = readFileSync(join(dirname(DOCKER_SOCKET), 'docker.pid'), 'utf8').trim();
  return run('bash', 'scripts/engine-lab', 'exec', 'kill', '-s', signal, pid);
};

export const benchHang = (): Promise<Result[]> =>
  withManyContainers(() =>
    withServer(async (ask) => {
      const untilConnection = (state: string) =>
        until(async () => (await ask('{ runtimes { connection } }')).runtimes[0].connection === state);
      const times: number[] = [];
      for (const delayMs of DELAYS_MS) {
        await sleep(delayMs);
        const hang = () => signalDocker('STOP').then(() => untilConnection('UNREACHABLE'));
        times.push(await timed(hang).finally(() => signalDocker('CONT')));
        await untilConnection('LIVE');
      }
      return [
        {
          work: ['A hung engine until it shows as unreachable', Math.max(...times)],
          baseline: ['The most that is allowed', 10_000],
          target: 1,
          goal: 0.5,
        },
      ];
    }),
  );
