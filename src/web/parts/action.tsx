import type { ReactNode } from 'react';
import { useIsAdmin, useIsLive } from '../api/session.js';

interface Props {
  readonly variant?: 'primary' | 'danger';
  readonly disabled?: boolean;
  readonly onClick: () => void;
  readonly children: ReactNode;
}

/** A button that leads to a mutation. The read role does not see it. */
export function Action({ variant, disabled, onClick, children }: Props): ReactNode {
  const [isAdmin, isLive] = [useIsAdmin(), useIsLive()];
  return (
    isAdmin && (
      // A double click would start it twice, or confirm the dialog that its first click opened.
      <button
        type="button"
        className={variant}
        disabled={disabled || !isLive}
        onClick={({ detail }) => detail > 1 || onClick()}
      >
        {children}
      </button>
    )
  );
}
