import type { ReactNode } from 'react';
import { PathViewsDocument, type DetailQuery } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { ResourceLink } from '../parts/resource-link.js';
import { Failure } from '../parts/notes.js';
import { counted, wordsOf } from '../parts/words.js';

type Mount = Extract<DetailQuery['node'], { __typename: 'ContainerInstance' }>['mounts'][number];

const VIEWS_SHOWN = 20;

export function Mounts({
  containerId,
  mounts,
}: {
  containerId: string;
  mounts: readonly Mount[];
}): ReactNode {
  if (mounts.length === 0) return <p className="muted">None.</p>;
  return mounts.map(({ id, target, source, mountType, readOnly, volume }) => (
    <div key={id} className="mount">
      <div className="bar">
        <ResourceLink id={id} type="CONTAINER_MOUNT" displayName={target} />
        <span className="tag">{wordsOf(mountType)}</span>
        {readOnly && <span className="tag">read-only</span>}
      </div>
      {(volume ?? source) && (
        <div className="bar">
          <span className="muted">from</span> {volume ? <ResourceLink {...volume} /> : <code>{source}</code>}
        </div>
      )}
      <Viewers containerId={containerId} path={target} />
    </div>
  ));
}

function Viewers({ containerId, path }: { containerId: string; path: string }): ReactNode {
  const { data, error } = useGraphQLQuery(PathViewsDocument, { container: containerId, path }, 'graph');
  if (!data || error) return <Failure error={error} />;
  const others = data.pathViews.filter((view) => view.container?.id !== containerId || view.path !== path);
  return (
    <>
      <div className="muted">{others.length > 0 ? 'Also seen by' : 'No other container sees it.'}</div>
      <ul className="rows">
        {others.slice(0, VIEWS_SHOWN).map(({ host, container, path: seenAt, writable, coherence }) => (
          <li key={`${container?.id ?? host} ${seenAt}`}>
            {container ? <ResourceLink {...container} /> : <span>the host {host}</span>}
            <code>{seenAt}</code>
            {!writable && <span className="tag">read-only</span>}
            {coherence === 'INDEPENDENT' && <span className="tag">a separate copy</span>}
          </li>
        ))}
        {others.length > VIEWS_SHOWN && (
          <li className="muted">and {counted(others.length - VIEWS_SHOWN, 'other')}</li>
        )}
      </ul>
    </>
  );
}
