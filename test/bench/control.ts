import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { docker, DOCKER_SOCKET, median, timed, withServer, type Result } from './harness.js';

const LINES = 500_000;
const LOGGER = 'bench-logs';
const TEXT = 'GET /api/orders?page=12 200 4312 bytes in 13 ms for 203.0.113.7';
/** Prints a first line, and then the others when it gets the file /go. */
const SCRIPT = `echo ready; until [ -e /go ]; do sleep 0.01; done; seq ${LINES} | sed 's#$# ${TEXT}#'; sleep 86400`;

/** The time from `begin`, or else from the command's start, until it has printed every line. */
async function timeFollowing([program, ...args]: string[], begin?: () => Promise<unknown>) {
  let began = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    let count = 0;
    for await (const chunk of child.stdout) {
      if (count === 0 && begin) {
        await sleep(500);
        began = performance.now();
        void begin();
      }
      for (let at = -1; (at = chunk.indexOf(10, at + 1)) >= 0;) count++;
      if (count === LINES + 1) return performance.now() - began;
    }
    throw new Error(`${program} printed ${count} lines.`);
  } finally {
    child.kill();
  }
}

export const benchLogs = (): Promise<Result[]> =>
  withServer(async (_, __, url) => {
    const commands = {
      docker: ['docker', '--host', `unix://${DOCKER_SOCKET}`, 'logs', '-f', LOGGER],
      portolan: [process.execPath, 'dist/cli/main.js', 'logs', '--url', url, '-f', LOGGER],
    };
    const times = { docker: { live: [], stored: [] }, portolan: { live: [], stored: [] } } as Record<
      string,
      Record<string, number[]>
    >;
    for (let round = 0; round < 3; round++)
      for (const [name, command] of Object.entries(commands)) {
        await docker(
          'run',
          '--detach',
          '--network',
          'none',
          '--name',
          LOGGER,
          'lab/busybox:1',
          'sh',
          '-c',
          SCRIPT,
        );
        try {
          times[name].live.push(await timeFollowing(command, () => docker('exec', LOGGER, 'touch', '/go')));
          times[name].stored.push(await timeFollowing(command));
        } finally {
          await docker('rm', '--force', LOGGER);
        }
      }
    return Object.entries({
      live: '`portolan logs -f`: 500,000 lines as they are written',
      stored: 'The same, of lines that were written before',
    }).map(([kind, title]) => ({
      work: [title, median(times.portolan[kind])],
      baseline: ['`docker logs -f`', median(times.docker[kind])],
      target: 2,
    }));
  });

export async function benchUsage(): Promise<Result[]> {
  const names = Array.from({ length: 50 }, (_, n) => `bench-usage-${n}`);
  const [ours, theirs]: number[][] = [[], []];
  try {
    for (const name of names) await docker('run', '--detach', '--name', name, 'lab/busybox:1');
    for (let round = 0; round < 5; round++) {
      theirs.push(await timed(() => docker('stats', '--no-stream', ...names)));
      await withServer(async (ask) => {
        const read = async () => {
          const { usage } = await ask(
            '{ usage(filter: { search: "bench-usage" }) { cpuPercent memoryBytes } }',
          );
          if (usage.filter(({ cpuPercent }) => cpuPercent !== null).length !== names.length)
            throw new Error('The answer is wrong.');
        };
        ours.push(await timed(read));
      });
    }
  } finally {
    await docker('rm', '--force', ...names);
  }
  return [
    {
      work: ['`usage` of 50 containers', median(ours)],
      baseline: ['`docker stats --no-stream`', median(theirs)],
      target: 1,
    },
  ];
}
