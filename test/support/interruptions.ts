import { expect } from 'vitest';
import { crashing, type spawnServer } from './cli.js';
import { eventually, type Asker } from './portolan.js';
import { sandboxLookups } from './sandboxes.js';

export const untilSettled = ({ list }: Pick<Asker, 'list'>) =>
  eventually(() => list('operations', 'status')).not.toContainEqual({ status: 'RUNNING' });

export const PHASES = ['building', 'saving', 'writing', 'swapping', 'starting', 'finishing'];

/**
 * Makes `call` on a server that dies, once for each of the journal's `phases`. Without those, one dies after its first
 * step, the next after its second, and so on until one sees it through. After each death it gives what that server
 * said, for the caller to start the next and judge.
 */
export async function* crashesOf(
  call: string,
  start: (env: Record<string, string>) => ReturnType<typeof spawnServer>,
  phases?: string[],
) {
  for (let step = 1; step <= (phases?.length ?? Infinity); step++) {
    const doomed = await start(
      crashing(phases ? { CRASH_AFTER: `journal ${phases[step - 1]}` } : { CRASH_AT: String(step) }),
    );
    const failure = await sandboxLookups(doomed)
      .operate(call)
      .then(() => null, String);
    const { stderr } = await doomed.kill('SIGKILL');
    if (!failure && !phases) return;
    expect(stderr, `${failure} at step ${step}`).toContain('Crashed after');
    yield stderr;
  }
}

/** From here on a restore is finished after a crash, and before it reverted. */
export const isPastReturn = (stderr: string) => /in the phase (starting|finishing|succeeded)/.test(stderr);
