// Banners that explain why the page may be stale or incomplete.
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useGraph, useSession } from '../api/session.js';
import { EmptyState, Note } from '../parts/notes.js';
import { Time } from '../parts/time.js';
import { runtimeName } from '../parts/words.js';

export function Notices(): ReactNode {
  const { status, problem, asOf, databaseProblem } = useSession();
  const { runtimes } = useGraph();
  return (
    <div className="notices" aria-live="polite">
      {status !== 'live' && (
        <Note tone="warning">
          <strong>{status === 'loading' ? 'Catching up.' : 'The connection is lost.'}</strong> {problem} This
          is how things stood at {asOf && <Time at={asOf.toISOString()} brief />}. The page resumes by itself.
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
        if (connection === 'UNREACHABLE') {
          return (
            <Note key={id} tone="bad">
              <strong>{name} is unreachable.</strong> {runtime.problem} What was last seen of it is marked
              stale.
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

export function NoEngine(): ReactNode {
  return (
    <EmptyState icon={SearchX} title="No container engine was found">
      <ul>
        <li>Start Docker, Podman, containerd or LXD, and it appears here.</li>
        <li>
          If one is running, <code>portolan doctor</code> says why it is not seen.
        </li>
        <li>
          Name one elsewhere with <code>--runtime docker=ssh://HOST</code>.
        </li>
        <li>
          To look around without an engine, run <code>npm run demo</code>.
        </li>
      </ul>
    </EmptyState>
  );
}
