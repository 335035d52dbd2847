import type { ReactNode } from 'react';
import { useIsInterrupted } from '../api/session.js';

interface Props {
  readonly left: number;
  readonly isLoading?: boolean;
  readonly onClick: () => void;
}

export function ShowMore({ left, isLoading, onClick }: Props): ReactNode {
  const waiting = useIsInterrupted() ? 'Waiting for the server' : 'Loading…';
  return (
    <button type="button" className="link" onClick={isLoading ? undefined : onClick}>
      {isLoading ? waiting : `Show more (${left.toLocaleString('en')} left)`}
    </button>
  );
}
