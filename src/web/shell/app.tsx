import { Unplug } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useSession } from '../api/session.js';
import { ContainerTable } from '../containers/container-table.js';
import { DetailPanel } from '../detail/detail-panel.js';
import { EventFeed } from '../events/event-feed.js';
import { useAddress, useSelection, type View } from '../parts/address.js';
import { Blank, Waiting } from '../parts/notes.js';
import { Snapshots } from '../snapshots/snapshots.js';
import { Topology } from '../topology/topology.js';
import { Where } from '../where/where.js';
import { Header } from './header.js';
import { NoEngine, Notices } from './notices.js';
import './shell.css';
import { SignIn } from './sign-in.js';

const CONTENTS: Readonly<Record<View, ComponentType>> = {
  topology: Topology,
  containers: ContainerTable,
  events: EventFeed,
  where: Where,
  snapshots: Snapshots,
};

export function App(): ReactNode {
  const { status, graph, problem } = useSession();
  const [{ view }] = useAddress();
  const [selected] = useSelection();

  if (status === 'refused') return <SignIn />;
  if (!graph && status === 'lost') {
    return (
      <Blank icon={Unplug} title="The server does not answer">
        <p>{problem ?? 'This page keeps trying. Behind a proxy, check that it passes WebSockets on.'}</p>
      </Blank>
    );
  }
  if (!graph) {
    return (
      <div className="blank">
        <Waiting>{status === 'loading' ? 'Loading the graph…' : 'Signing in…'}</Waiting>
      </div>
    );
  }

  const hasNoEngine = graph.runtimes.length === 0 && (view === 'topology' || view === 'containers');
  const Content = hasNoEngine ? NoEngine : CONTENTS[view];
  return (
    <>
      <Header />
      <Notices />
      <div className={status === 'live' ? 'workspace' : 'workspace outdated'}>
        <main>
          <Content />
        </main>
        {selected && <DetailPanel key={selected} id={selected} />}
      </div>
    </>
  );
}
