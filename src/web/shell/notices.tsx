// Banners that explain why the page may be stale or incomplete.
import type { ReactNode } from 'react';
import { useMoment } from '../api/moment.js';
import { useGraph, useSession, type Session } from '../api/session.js';
import { Note } from '../parts/notes.js';
import { Time } from '../parts/time.js';
import { runtimeName } from '../parts/words.js';

const HEADLINES: Readonly<Partial<Record<Session['status'], string>>> = {
  live: 'The server is not answering.',
  loading: 'Catching up.',
  failed: 'The page is no longer updated.',
};

export function Notices({ children }: { children: ReactNode }): ReactNode {
  const { status, isSilent, problem, asOf, databaseProblem } = useSession();
  const { runtimes } = useGraph();
  const gaps = useMoment()?.gaps ?? [];
  return (
    <div className="notices" aria-live="polite">
      {children}
      {(status !== 'live' || isSilent) && (
        <Note tone="warning">
          <strong>{HEADLINES[status] ?? 'The connection is lost.'}</strong> {problem} This is how things stood
          at {asOf && <Time at={asOf.toISOString()} brief />}.{' '}
          {status === 'failed' ? 'Reload the page.' : 'The page resumes by itself.'}
        </Note>
      )}
      {status === 'live' && databaseProblem && (
        <Note tone="bad">
          <strong>This may be out of date.</strong> {databaseProblem}
        </Note>
      )}
      {runtimes.map((runtime) => {
        const { id, connection, notices } = runtime;
        const name = runtimeName(runtime);
        if (gaps.some(({ runtimeId }) => runtimeId === id)) return null;
        if (connection === 'UNREACHABLE') {
          return (
            <Note key={id} tone="bad">
              <strong>{name} is unreachable.</strong> {runtime.problem}
              {runtime.version !== null && ' What was last seen of it is marked stale.'}
            </Note>
          );
        }
        const messages =
          connection === 'SYNCING' ? ['It is being read, so some of it may be missing.'] : notices;
        return (
          messages.length > 0 && (
            <Note key={id} tone="info">
              <strong>{name}:</strong> {messages.join(' ')}
            </Note>
          )
        );
      })}
    </div>
  );
}
