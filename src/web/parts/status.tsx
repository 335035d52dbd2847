// How a thing stands, by colour, shape and word alike.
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
import type { Container, Row } from '../api/replica.js';
import { wordsOf } from './words.js';

export type Tone = 'good' | 'idle' | 'paused' | 'warning' | 'bad' | 'unknown';

export interface Standing {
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

/** A stale container is not called running: nobody knows that. */
export function containerStanding(
  { presence, state, health, exitCode }: Container,
  { withCode = true } = {},
): Standing {
  if (presence !== 'PRESENT') return { tone: 'unknown', word: wordsOf(presence) };
  if (state === 'RUNNING' && health === 'UNHEALTHY') return { tone: 'warning', word: 'unhealthy' };
  if (state === 'STOPPED' && exitCode)
    return { tone: 'bad', word: withCode ? `stopped (${exitCode})` : 'stopped' };
  return { tone: STATE_TONES[state], word: wordsOf(state) };
}

/** Undefined where there is nothing to say. */
export function standingOf(row: Row): Standing | undefined {
  if (row.__typename === 'ContainerInstance') return containerStanding(row);
  if (row.__typename === 'ContainerRuntime') {
    const tone = ({ LIVE: 'good', SYNCING: 'unknown', UNMANAGED: 'idle', UNREACHABLE: 'bad' } as const)[
      row.connection
    ];
    return { tone, word: wordsOf(row.connection) };
  }
  return row.presence === 'PRESENT' ? undefined : { tone: 'unknown', word: wordsOf(row.presence) };
}

export function Badge({ tone, word }: Standing): ReactNode {
  const Shape = SHAPES[tone];
  return (
    <span className={`badge ${tone}`}>
      <Shape aria-hidden />
      {word}
    </span>
  );
}
