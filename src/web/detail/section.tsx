import { useState, type ReactNode } from 'react';

/** A collapsed section does not render its children, so they send no queries. */
export function Section({
  title,
  open = false,
  children,
}: {
  title: string;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? open;
  return (
    <details
      open={isOpen}
      aria-label={title}
      onToggle={({ currentTarget }) => currentTarget.open === isOpen || setChosen(currentTarget.open)}
    >
      <summary>{title}</summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}
