// Why a container needs attention, in one line.
import type { Container } from '../api/replica.js';
import { formatBrief } from '../parts/time.js';
import { counted, formatBytes } from '../parts/words.js';

const MAX_CAUSE_LENGTH = 80;

/** An engine wraps the cause in a clause for each layer that it passed through, so the last clauses say the most. */
export function causeOf(failure: string): string {
  const clauses = failure
    .trim()
    .replace(/: unknown$/, '')
    .split(': ');
  while (clauses.length > 1 && clauses.join(': ').length > MAX_CAUSE_LENGTH) clauses.shift();
  return clauses.join(': ');
}

/** Undefined where it has no problem, or its state is not known. */
export function reasonOf(container: Container): string | undefined {
  const { presence, attention, failure, exitCode, finishedAt, restartCount, oomKilled, memoryLimitBytes } =
    container;
  if (presence !== 'PRESENT' || !attention) return undefined;
  const when = finishedAt ? ` at ${formatBrief(finishedAt)}` : '';
  const limit = memoryLimitBytes ? ` (limit ${formatBytes(memoryLimitBytes)})` : '';
  switch (attention) {
    case 'START_FAILED':
      return failure ? causeOf(failure) : 'The engine gave no reason';
    case 'OUT_OF_MEMORY':
      return `Killed for lack of memory${when}${limit}`;
    case 'CRASHED':
      return exitCode === null ? `Ended${when}` : `Exited with code ${exitCode}${when}`;
    case 'RESTART_LOOP': {
      const how = oomKilled ? ' out of memory' : exitCode === null ? '' : ` with code ${exitCode}`;
      return `${counted(restartCount ?? 0, 'restart')}${how || when ? `, last exit${how}${when}` : ''}`;
    }
    case 'UNHEALTHY':
      return 'Its health check fails';
  }
}

export const needsAttention = ({ attention }: Container): boolean => attention !== null;
