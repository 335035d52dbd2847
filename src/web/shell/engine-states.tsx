// What takes the place of the containers while no engine has said which there are.
import { SearchX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Graph, Runtime } from '../api/replica.js';
import { EmptyState, Waiting } from '../parts/notes.js';

/** Undefined if there are containers to show, or an engine has reported that it has none. */
export function engineStateOf({ runtimes, containers }: Graph): ReactNode {
  const isAny = (state: Runtime['connection']): boolean =>
    runtimes.some(({ connection }) => connection === state);
  if (runtimes.length === 0) return <NoEngine />;
  if (containers.length > 0 || isAny('LIVE')) return undefined;
  if (isAny('SYNCING')) return <ReadingEngine />;
  return isAny('UNREACHABLE') ? <UnreachableEngine /> : undefined;
}

function ReadingEngine(): ReactNode {
  return (
    <div className="blank">
      <Waiting>Reading the engine…</Waiting>
    </div>
  );
}

function UnreachableEngine(): ReactNode {
  return (
    <EmptyState icon={Unplug} title="No engine can be reached">
      <p>
        Its containers appear here once it answers. <code>portolan doctor</code> says what was tried.
      </p>
    </EmptyState>
  );
}

function NoEngine(): ReactNode {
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
