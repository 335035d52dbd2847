// Notes, and the loading, empty and error states.
import { Info, LoaderCircle, TriangleAlert, Unplug, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useIsInterrupted } from '../api/session.js';

export function Note({
  tone,
  children,
}: {
  tone: 'info' | 'warning' | 'bad';
  children: ReactNode;
}): ReactNode {
  const Icon = tone === 'info' ? Info : TriangleAlert;
  return (
    <div className={`note ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div>{children}</div>
    </div>
  );
}

export function Failure({
  error,
  onRetry,
}: {
  error: { message: string } | null | undefined;
  onRetry?: () => void;
}): ReactNode {
  return (
    error && (
      <Note tone="bad">
        {error.message}{' '}
        {onRetry && (
          <button type="button" className="link" onClick={onRetry}>
            Try again
          </button>
        )}
      </Note>
    )
  );
}

export function Warnings({ warnings }: { warnings: readonly { message: string }[] }): ReactNode {
  return [...new Set(warnings.map(({ message }) => message))].map((message) => (
    <Note key={message} tone="warning">
      {message}
    </Note>
  ));
}

/** While the server does not answer, nothing is being loaded, so it says that instead. */
export function Waiting({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  if (useIsInterrupted()) {
    return (
      <output className="waiting">
        <Unplug aria-hidden />
        Waiting for the server
      </output>
    );
  }
  return (
    <output className="waiting">
      <LoaderCircle aria-hidden />
      {children}
    </output>
  );
}

export function EmptyState({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="blank">
      <Icon aria-hidden />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
