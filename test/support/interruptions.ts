import { expect } from 'vitest';
import { crashing, type spawnServer } from './cli.js';
import { eventually, type Asker } from './portolan.js';
import { sandboxLookups } from './sandboxes.js';

export const untilSettled = ({ list }: Pick<Asker, 'list'>) =>
  eventually(() => list('operations', 'status')).not.toContainEqual({ status: 'RUNNING' });

/**
 * Makes `call` on a server that dies after its first step, then on one that dies after its second, and so on until one
 * sees it through. After each death it gives what that server said, for the caller to start the next and judge.
 */
export async function* crashesOf(
  call: string,
  start: (env: Record<string, string>) => ReturnType<typeof spawnServer>,
) {
  for (let step = 1; ; step++) {
    const doomed = await start(crashing({ CRASH_AT: String(step) }));
    const failure = await sandboxLookups(doomed)
      .operate(call)
      .then(() => null, String);
    const { stderr } = await doomed.kill('SIGKILL');
    if (!failure) return;
    expect(stderr, `${failure} at step ${step}`).toContain('Crashed after');
    yield stderr;
  }
}
