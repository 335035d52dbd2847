import type { ReactNode } from 'react';
import { DiffDocument, type ChangeKind, type DiffQuery, type SnapshotFragment } from '../api/generated.js';
import { usePages, type Pages } from '../api/hooks.js';
import { PagedList } from '../parts/paged-list.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';

type Change = NonNullable<Extract<DiffQuery['node'], { __typename: 'Snapshot' }>['diff']>['nodes'][number];

const WORDS: Readonly<Record<ChangeKind, string>> = {
  ADDED: 'added',
  UPDATED: 'changed',
  REMOVED: 'removed',
};

export function useDiff({ id }: SnapshotFragment): Pages<Change> {
  const pages = usePages(DiffDocument, { id }, 'never', ({ node }) =>
    node?.__typename === 'Snapshot' ? node.diff : null,
  );
  return pages.isRefetching ? { ...pages, items: undefined, total: 0, error: null } : pages;
}

export function Diff({ snapshot, pages }: { snapshot: SnapshotFragment; pages: Pages<Change> }): ReactNode {
  return (
    <div className="diff">
      {pages.total > 0 && <h3>{counted(pages.total, 'change')} since then</h3>}
      <PagedList pages={pages} waiting="Comparing every file…" none="No file differs.">
        {({ boundaryId, kind, path, isDirectory }) => (
          <li key={`${boundaryId} ${path}`}>
            <span className={`change ${WORDS[kind]}`}>{WORDS[kind]}</span>
            <code>{isDirectory ? `${path}/` : path}</code>
            <span className="muted">
              {snapshot.domains.find((each) => each.boundaryId === boundaryId)?.displayName}
            </span>
          </li>
        )}
      </PagedList>
      {pages.items && (
        <p className="muted">
          As compared at <Time at={pages.fetchedAt} brief />.
        </p>
      )}
    </div>
  );
}
