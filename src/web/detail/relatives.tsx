import type { ReactNode } from 'react';
import { ChildrenDocument, NeighboursDocument, type MentionFragment } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { ResourceLink } from '../parts/resource-link.js';
import { PagedList } from '../parts/paged-list.js';
import { TYPE_NAMES, wordsOf } from '../parts/words.js';

function lineOf(relative: MentionFragment): ReactNode {
  return (
    <li key={relative.id}>
      <ResourceLink {...relative} /> <span className="muted">{TYPE_NAMES[relative.type]}</span>
    </li>
  );
}

export function Parents({ parents }: { parents: readonly MentionFragment[] }): ReactNode {
  return <ul className="rows">{parents.map(lineOf)}</ul>;
}

export function Children({ id }: { id: string }): ReactNode {
  const pages = usePages(ChildrenDocument, { ref: id }, 'graph', ({ resource }) => resource?.children);
  return (
    <PagedList pages={pages} none="None.">
      {lineOf}
    </PagedList>
  );
}

export function LinkedResources({ id }: { id: string }): ReactNode {
  const pages = usePages(NeighboursDocument, { ref: id }, 'graph', ({ resource }) => resource?.links);
  return (
    <PagedList pages={pages} none="None.">
      {(link) => {
        const other = link.from.id === id ? link.to : link.from;
        // A path is ambiguous without its container or volume.
        const owner = other.parents.find(
          ({ type }) => type === 'CONTAINER_INSTANCE' || type === 'CONTAINER_VOLUME',
        );
        return (
          <li key={link.id}>
            <ResourceLink {...other} />
            <span className="muted">
              {TYPE_NAMES[other.type]}
              {owner && (
                <>
                  {' of '}
                  <ResourceLink {...owner} />
                </>
              )}
              {link.coherence && `, ${wordsOf(link.coherence)}`}
            </span>
          </li>
        );
      }}
    </PagedList>
  );
}
