import { History, Unplug } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { MomentContext } from '../api/moment.js';
import { useSession } from '../api/session.js';
import { ContainerTable } from '../containers/container-table.js';
import { DetailPanel } from '../detail/detail-panel.js';
import { Disk } from '../disk/disk.js';
import { EventFeed } from '../events/event-feed.js';
import { Logs } from '../logs/logs.js';
import { TIMELINE_VIEWS, useMomentInUrl, useUrlState, useSelection, type View } from '../parts/url-state.js';
import { EmptyState, Failure, Waiting } from '../parts/notes.js';
import { Packages } from '../packages/packages.js';
import { BackToNow, PastNotice } from '../past/past-notice.js';
import { Timeline } from '../past/timeline.js';
import { usePastMoment } from '../past/use-past-moment.js';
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
  packages: Packages,
  disk: Disk,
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
  const [timeInUrl] = useMomentInUrl();
  const showsContainers = TIMELINE_VIEWS.includes(view);
  const at = showsContainers ? timeInUrl : undefined;
  const { data, error } = usePastMoment(graph && at);
  const moment = at && !error ? data : undefined;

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

  const Content = CONTENTS[view];
  return (
    <MomentContext value={moment}>
      <Header />
      <Notices>{moment && <PastNotice moment={moment} />}</Notices>
      {at && !moment ? (
        <div className="workspace">
          <main>
            <MomentPending error={error} />
          </main>
        </div>
      ) : (
        <div className={status === 'live' && !isSilent ? 'workspace' : 'workspace outdated'}>
          <main>
            <ErrorBoundary key={view} FallbackComponent={ErrorFallback}>
              {(showsContainers && !moment && engineStateOf(graph)) || <Content />}
            </ErrorBoundary>
          </main>
          {selected && (
            <ErrorBoundary key={selected} FallbackComponent={ErrorFallback}>
              <DetailPanel id={selected} />
            </ErrorBoundary>
          )}
        </div>
      )}
      {showsContainers && <Timeline />}
    </MomentContext>
  );
}

/** The present is never shown in place of a moment that has not come. */
function MomentPending({ error }: { error: Error | null }): ReactNode {
  if (!error)
    return (
      <div className="blank">
        <Waiting>Loading that moment…</Waiting>
      </div>
    );
  return (
    <EmptyState icon={History} title="That moment cannot be shown">
      <p>{error.message}</p>
      <BackToNow />
    </EmptyState>
  );
}
