// Status badges. Each shows the status by colour, icon and text.
import {
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContainerProblem } from '../api/generated.js';
import type { Container, Row } from '../api/replica.js';
import { wordsOf } from './words.js';

export type Tone = 'good' | 'idle' | 'paused' | 'warning' | 'bad' | 'unknown';

export interface BadgeStatus {
  readonly tone: Tone;
  readonly word: string;
}

const SHAPES: Readonly<Record<Tone, LucideIcon>> = {
  good: CircleCheck,
  idle: Circle,
  paused: CirclePause,
  warning: TriangleAlert,
  bad: CircleX,
  unknown: CircleDashed,
};

const STATE_TONES: Readonly<Record<Container['state'], Tone>> = {
  RUNNING: 'good',
  CREATED: 'idle',
  STOPPED: 'idle',
  PAUSED: 'paused',
  RESTARTING: 'warning',
  REMOVING: 'warning',
  DEAD: 'bad',
  UNKNOWN: 'unknown',
};

const PROBLEMS: Readonly<Record<ContainerProblem, BadgeStatus>> = {
  START_FAILED: { tone: 'bad', word: 'failed to start' },
  OUT_OF_MEMORY: { tone: 'bad', word: 'out of memory' },
  CRASHED: { tone: 'bad', word: 'crashed' },
  RESTART_LOOP: { tone: 'bad', word: 'restart loop' },
  UNHEALTHY: { tone: 'warning', word: 'unhealthy' },
};

/** A stale container is not shown as running, since its state is unknown. */
export function containerStatus(
  { presence, state, attention, exitCode, restartCount }: Container,
  { withCode = true } = {},
): BadgeStatus {
  if (presence !== 'PRESENT') return { tone: 'unknown', word: wordsOf(presence) };
  const { tone, word } = attention ? PROBLEMS[attention] : { tone: STATE_TONES[state], word: wordsOf(state) };
  // The code of a kill for lack of memory is always 137.
  const code = attention === 'RESTART_LOOP' ? `${restartCount}×` : attention !== 'OUT_OF_MEMORY' && exitCode;
  return { tone, word: withCode && code ? `${word} (${code})` : word };
}

/** Undefined for a present resource that has no state. */
export function statusOf(row: Row): BadgeStatus | undefined {
  if (row.__typename === 'ContainerInstance') return containerStatus(row);
  if (row.__typename === 'ContainerRuntime') {
    const tone = ({ LIVE: 'good', SYNCING: 'unknown', UNMANAGED: 'idle', UNREACHABLE: 'bad' } as const)[
      row.connection
    ];
    return { tone, word: wordsOf(row.connection) };
  }
  return row.presence === 'PRESENT' ? undefined : { tone: 'unknown', word: wordsOf(row.presence) };
}

export function Badge({ tone, word }: BadgeStatus): ReactNode {
  const Shape = SHAPES[tone];
  return (
    <span className={`badge ${tone}`}>
      <Shape aria-hidden />
      {word}
    </span>
  );
}
