import type { ReactNode } from 'react';

/** A name that is too long loses its start, since replicas differ only at the end. The tooltip has all of it. */
export function Name({ children }: { children: string }): ReactNode {
  return (
    <span className="name" title={children}>
      <bdi>{children}</bdi>
    </span>
  );
}
