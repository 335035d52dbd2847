import { Camera, X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { DetailDocument, type DetailQuery } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import type { Row } from '../api/replica.js';
import { useGraph, useIsAdmin } from '../api/session.js';
import { useOpenView, useSelection } from '../parts/url-state.js';
import { Failure, Note, Waiting } from '../parts/notes.js';
import { Badge, statusOf } from '../parts/status.js';
import { SuccessorNote } from '../parts/successor.js';
import { TYPE_NAMES } from '../parts/words.js';
import { ContainerOverview } from './container-overview.js';
import './detail.css';
import { Executables } from './executables.js';
import { History } from './history.js';
import { Properties, ValueLines } from './properties.js';
import { Children, LinkedResources, Parents } from './relatives.js';
import { Section } from './section.js';

type Resource = Extract<DetailQuery['node'], { displayName: string }>;

export function DetailPanel({ id }: { id: string }): ReactNode {
  const [, select] = useSelection();
  const row = useGraph().get(id);
  const { data, error } = useGraphQLQuery(DetailDocument, { id }, 'graph');
  const resource = data?.node && 'displayName' in data.node ? data.node : undefined;
  const known = row ?? resource;
  const { labels, ...properties } = (resource?.properties ?? {}) as { labels?: object | null };
  const status = row && statusOf(row);
  const closeButton = useRef<HTMLButtonElement>(null);

  const closeOnEscape = useEffectEvent(({ key }: KeyboardEvent) => {
    if (key === 'Escape' && !document.querySelector('dialog[open]')) select(null);
  });
  useEffect(() => {
    const opener = document.activeElement;
    closeButton.current?.focus();
    addEventListener('keydown', closeOnEscape);
    return () => {
      removeEventListener('keydown', closeOnEscape);
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);

  return (
    <aside className="detail" aria-label="Details">
      <header>
        <div>
          <h2>{known?.displayName ?? (data ? 'Gone' : 'Details')}</h2>
          <div className="bar">
            {known && <span className="muted">{TYPE_NAMES[known.type]}</span>}
            {status && <Badge {...status} />}
            {known?.origin === 'REGISTERED' && <span className="tag">registered</span>}
          </div>
        </div>
        <button ref={closeButton} type="button" className="icon" title="Close" onClick={() => select(null)}>
          <X aria-hidden />
        </button>
      </header>
      <Failure error={error} />
      {!data && !error && <Waiting />}
      {data && !resource && (
        <SuccessorNote id={id} onOpen={select} otherwise="This resource no longer exists." />
      )}
      {resource && <About resource={resource} row={row} properties={properties} />}
      {data && (
        <Section title="History" open={!resource}>
          <History id={id} />
        </Section>
      )}
      {labels && Object.keys(labels).length > 0 && (
        <Section title="Labels" open>
          <div className="long">
            <ValueLines value={labels} />
          </div>
        </Section>
      )}
    </aside>
  );
}

interface AboutProps {
  readonly resource: Resource;
  readonly row: Row | undefined;
  readonly properties: object;
}

function About({ resource, row, properties }: AboutProps): ReactNode {
  const { id, name, description, presence, linkedProjects, canCheckpoint, parents } = resource;
  const openView = useOpenView();
  const isAdmin = useIsAdmin();
  const own = { registered_name: name, description, linked_projects: linkedProjects };
  const snapshotButton = isAdmin && canCheckpoint && presence === 'PRESENT' && (
    <button type="button" onClick={() => openView('snapshots', { keep: [id] })}>
      <Camera aria-hidden /> Take a snapshot…
    </button>
  );
  return (
    <>
      {presence === 'STALE' && (
        <Note tone="warning">Its engine is unreachable. This is the last that was seen.</Note>
      )}
      {presence === 'MISSING' && <Note tone="warning">It is registered, but does not exist now.</Note>}
      {resource.__typename === 'ContainerInstance' && row?.__typename === 'ContainerInstance' ? (
        <>
          <ContainerOverview container={row} details={resource}>
            {snapshotButton}
          </ContainerOverview>
          <Section title="Executables">
            <Executables containerId={id} />
          </Section>
        </>
      ) : (
        snapshotButton
      )}
      <Section title="Properties" open>
        <Properties values={{ ...own, ...properties, id }} />
      </Section>
      {parents.length > 0 && (
        <Section title="Parents" open>
          <Parents parents={parents} />
        </Section>
      )}
      <Section title="Children" open>
        <Children id={id} />
      </Section>
      <Section title="References and equivalents" open>
        <LinkedResources id={id} />
      </Section>
    </>
  );
}
