import type { ReactNode } from 'react';
import { Failure, Note } from '../parts/notes.js';
import type { Log } from './use-log.js';

/** Why the log, or that of some containers, cannot be read. */
export function LogProblems({ log: { state, error, retry } }: { log: Log }): ReactNode {
  if (error) return <Failure error={error} onRetry={retry} />;
  return [...Map.groupBy(state?.problems ?? [], ({ message }) => message)].map(([message, problems]) => (
    <Note key={message} tone="warning">
      <strong>{problems.map(({ containerName }) => containerName).join(', ')}:</strong> {message}
    </Note>
  ));
}
