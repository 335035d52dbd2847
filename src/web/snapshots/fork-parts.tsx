// What a fork's card has beyond a sandbox's.
import { useState, type ReactNode } from 'react';
import { useGraph } from '../api/session.js';
import { Action } from '../parts/action.js';
import { portsOf } from '../parts/ports.js';
import { DiscardDialog } from './fork-dialogs.js';

export function DiscardButton({ sandboxId, title }: { sandboxId: string; title: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Action onClick={() => setAsking(true)}>Discard…</Action>
      {isAsking && <DiscardDialog sandboxId={sandboxId} title={title} onClose={() => setAsking(false)} />}
    </>
  );
}

/** The ports come from the live graph, since the engine chooses new ones at each start. */
export function ForkContainers({
  containers,
}: {
  containers: readonly { readonly id: string }[];
}): ReactNode {
  const graph = useGraph();
  const lines = containers.flatMap(({ id }) => {
    const row = graph.get(id);
    if (row?.__typename !== 'ContainerInstance') return [];
    return row.ports.length > 0 ? `${row.displayName} (${portsOf(row)})` : row.displayName;
  });
  return <div className="muted">{lines.join(' · ')}</div>;
}
