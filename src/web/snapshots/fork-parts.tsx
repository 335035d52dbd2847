// What a fork's card has beyond a sandbox's.
import { useState, type ReactNode } from 'react';
import { useGraph } from '../api/session.js';
import { Action } from '../parts/action.js';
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
    const ports = [...graph.linksTo(id)].flatMap(({ fromId }) => {
      const row = graph.get(fromId);
      return row?.type === 'CONTAINER_PORT' ? row.displayName : [];
    });
    const name = graph.get(id)?.displayName;
    return name ? name + (ports.length > 0 ? ` (${ports.join(', ')})` : '') : [];
  });
  return <div className="muted">{lines.join(' · ')}</div>;
}
