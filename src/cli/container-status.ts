import type { Cell } from './terminal.js';
import { formatAge } from './times.js';

export const STATUS_FIELDS =
  'presence state health attention exitCode failure oomKilled restartCount startedAt finishedAt';

export interface ContainerStatus {
  readonly presence: string;
  readonly state: string;
  readonly health: string | null;
  readonly attention: string | null;
  readonly exitCode: number | null;
  readonly failure: string | null;
  readonly restartCount: number | null;
  readonly startedAt: string | null;
  readonly finishedAt: string | null;
}

/** In the words of `docker ps`, with what that leaves out. */
export function statusOf(container: ContainerStatus, now = Date.now()): Cell {
  const { presence, state, health, attention, restartCount } = container;
  if (presence === 'MISSING') return { text: 'Missing', style: 'dim' };
  const notes = [
    state === 'PAUSED' && 'paused',
    health?.toLowerCase().replace('starting', 'health: starting'),
    attention === 'OUT_OF_MEMORY' && 'out of memory',
    attention === 'RESTART_LOOP' && 'restart loop',
    restartCount && `${restartCount} ${restartCount === 1 ? 'restart' : 'restarts'}`,
  ].filter(Boolean);
  const text = describeState(container, now) + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
  if (presence === 'STALE') return { text: `Unreachable, was: ${text}`, style: 'dim' };
  return { text, style: attention ? 'red' : state === 'RUNNING' ? 'green' : undefined };
}

function describeState(
  { state, attention, exitCode, startedAt, finishedAt }: ContainerStatus,
  now: number,
): string {
  const code = exitCode === null ? '' : ` (${exitCode})`;
  const ago = finishedAt ? ` ${formatAge(finishedAt, now)} ago` : '';
  if (attention === 'START_FAILED') return `Failed to start${code}`;
  if (state === 'RUNNING' || state === 'PAUSED') return startedAt ? `Up ${formatAge(startedAt, now)}` : 'Up';
  if (state === 'STOPPED') return `Exited${code}${ago}`;
  if (state === 'RESTARTING') return `Restarting${code}${ago}`;
  return state.charAt(0) + state.slice(1).toLowerCase();
}
