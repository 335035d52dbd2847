import { expect } from 'vitest';
import { crashEnv, type spawnServer } from './cli.js';
import { eventually, type TestServer } from './portolan.js';
import { sandboxLookups } from './sandboxes.js';

export const untilSettled = ({ list }: Pick<TestServer, 'list'>) =>
  eventually(() => list('operations', 'status')).not.toContainEqual({ status: 'RUNNING' });

export const PHASES = ['building', 'saving', 'writing', 'swapping', 'starting', 'finishing'];

/**
 * Runs `call` on a server that crashes, once for each of the journal's `phases`. Without `phases`, the first server crashes
 * after step 1, the next after step 2, and so on until one completes. Yields the stderr of each crashed server, so that the
 * caller can start another and check the result.
 */
export async function* runWithCrashes(
  call: string | ((server: ReturnType<typeof sandboxLookups>) => Promise<unknown>),
  start: (env: Record<string, string>) => ReturnType<typeof spawnServer>,
  phases?: string[],
) {
  for (let step = 1; step <= (phases?.length ?? Infinity); step++) {
    const doomed = await start(
      crashEnv(phases ? { CRASH_AFTER: `journal ${phases[step - 1]}` } : { CRASH_AT: String(step) }),
    );
    const server = sandboxLookups(doomed);
    const failure = await (typeof call === 'string' ? server.operate(call) : call(server)).then(
      () => null,
      String,
    );
    const { stderr } = await doomed.kill('SIGKILL');
    if (!failure && !phases) return;
    expect(stderr, `${failure} at step ${step}`).toContain('Crashed after');
    yield stderr;
  }
}

/** From these phases on, recovery finishes a restore after a crash. Before them it reverts it. */
export const isPastCommitPoint = (stderr: string) =>
  /in the phase (starting|finishing|succeeded)/.test(stderr);
