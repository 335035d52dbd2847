import { Unplug } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { useSession } from '../api/session.js';
import { ContainerTable } from '../containers/container-table.js';
import { DetailPanel } from '../detail/detail-panel.js';
import { EventFeed } from '../events/event-feed.js';
import { Logs } from '../logs/logs.js';
import { useUrlState, useSelection, type View } from '../parts/url-state.js';
import { EmptyState, Failure, Waiting } from '../parts/notes.js';
import { Snapshots } from '../snapshots/snapshots.js';
import { Topology } from '../topology/topology.js';
import { Where } from '../where/where.js';
import { engineStateOf } from './engine-states.js';
import { Header } from './header.js';
import { Notices } from './notices.js';
import './shell.css';
import { SignIn } from './sign-in.js';

const CONTENTS: Readonly<Record<View, ComponentType>> = {
  topology: Topology,
  containers: ContainerTable,
  logs: Logs,
  events: EventFeed,
  where: Where,
  snapshots: Snapshots,
};

function ErrorFallback({ error, resetErrorBoundary }: FallbackProps): ReactNode {
  return (
    <Failure
      error={{ message: `This could not be drawn (${String(error)}).` }}
      onRetry={resetErrorBoundary}
    />
  );
}

export function App(): ReactNode {
  const { status, isSilent, graph, problem } = useSession();
  const [{ view }] = useUrlState();
  const [selected] = useSelection();

  if (status === 'refused') return <SignIn />;
  if (!graph && (status === 'lost' || status === 'failed')) {
    return (
      <EmptyState icon={Unplug} title="The server does not answer">
        <p>{problem ?? 'This page keeps trying. Behind a proxy, check that it passes WebSockets on.'}</p>
      </EmptyState>
    );
  }
  if (!graph) {
    return (
      <div className="blank">
        <Waiting>{status === 'loading' ? 'Loading the graph…' : 'Signing in…'}</Waiting>
      </div>
    );
  }

  const showsContainers = view === 'topology' || view === 'containers';
  const Content = CONTENTS[view];
  return (
    <>
      <Header />
      <Notices />
      <div className={status === 'live' && !isSilent ? 'workspace' : 'workspace outdated'}>
        <main>
          <ErrorBoundary key={view} FallbackComponent={ErrorFallback}>
            {(showsContainers && engineStateOf(graph)) || <Content />}
          </ErrorBoundary>
        </main>
        {selected && (
          <ErrorBoundary key={selected} FallbackComponent={ErrorFallback}>
            <DetailPanel id={selected} />
          </ErrorBoundary>
        )}
      </div>
    </>
  );
}
