import type { ReactNode } from 'react';

interface Props {
  readonly left: number;
  readonly isLoading?: boolean;
  readonly onClick: () => void;
}

export function ShowMore({ left, isLoading, onClick }: Props): ReactNode {
  return (
    <button type="button" className="link" onClick={isLoading ? undefined : onClick}>
      {isLoading ? 'Loading…' : `Show more (${left.toLocaleString('en')} left)`}
    </button>
  );
}
