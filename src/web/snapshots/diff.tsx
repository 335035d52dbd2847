// A snapshot's diff. Each domain is compared by itself, so one that fails hides no other.
import { X } from 'lucide-react';
import pLimit from 'p-limit';
import { useMemo, useState, type ReactNode } from 'react';
import { ApiError, execute } from '../api/client.js';
import {
  DiffDocument,
  type DiffQuery,
  type DiffQueryVariables,
  type SnapshotFragment,
} from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { useGraph, useIsAdmin } from '../api/session.js';
import { Failure, Waiting } from '../parts/notes.js';
import { ShowMore } from '../parts/show-more.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { ChangeList } from './change-list.js';
import { buildChangeTree, patternOf } from './change-tree.js';
import { domainNameOf, isKept } from './names.js';
import { PartCheckbox } from './part-checkbox.js';
import type { Comparison } from './patch.js';
import type { Selection } from './selection.js';

/** Large, since the server compares again for each page. */
const PAGE_SIZE = 2000;
/** The server limits the operations on one WebSocket, and the restore plan needs one. */
const limit = pLimit(4);

function fetchPage(
  document: typeof DiffDocument,
  variables: DiffQueryVariables,
  signal?: AbortSignal,
): Promise<DiffQuery> {
  return limit(() =>
    execute(document, { ...variables, first: PAGE_SIZE }, signal).catch((error: unknown) => {
      // The server's largest page may be smaller.
      if (error instanceof ApiError && error.extensions.field === 'first')
        return execute(document, variables, signal);
      throw error;
    }),
  );
}

export const sharedDomains = (a: SnapshotFragment, b: SnapshotFragment): SnapshotFragment['domains'] =>
  a.domains.filter(
    (domain) =>
      isKept(domain) && b.domains.some((each) => isKept(each) && each.boundaryId === domain.boundaryId),
  );

interface Props {
  readonly snapshot: SnapshotFragment;
  /** Without it, the snapshot is compared with the present state. */
  readonly other?: SnapshotFragment;
  readonly selection: Selection;
}

export function Diff({ snapshot, other, selection }: Props): ReactNode {
  const [graph, isAdmin] = [useGraph(), useIsAdmin()];
  return (
    <div key={other?.id} className="diff">
      {sharedDomains(snapshot, other ?? snapshot).map((domain) => (
        <DomainDiff
          key={domain.boundaryId}
          name={domainNameOf(graph, domain)}
          comparison={{ id: snapshot.id, to: other?.id ?? null, boundaryId: domain.boundaryId }}
          selection={isAdmin && !other ? selection : undefined}
        />
      ))}
    </div>
  );
}

interface DomainProps {
  readonly name: string;
  readonly comparison: Comparison;
  readonly selection: Selection | undefined;
}

function DomainDiff({ name, comparison, selection }: DomainProps): ReactNode {
  const [hidden, setHidden] = useState<readonly string[]>([]);
  const { items, total, error, more, isLoadingMore, isRefetching, fetchedAt } = usePages(
    DiffDocument,
    { ...comparison, exclude: hidden.length > 0 ? hidden.map(patternOf) : null },
    'never',
    ({ node }) => (node?.__typename === 'Snapshot' ? node.diff : null),
    fetchPage,
  );
  const nodes = useMemo(() => buildChangeTree(items ?? []), [items]);
  const isCurrent = items && !isRefetching;
  const hasFailed = error && !isRefetching;
  const none = hidden.length > 0 ? 'No other file differs' : 'No file differs';

  return (
    <section aria-label={`Changes in ${name}`}>
      <header>
        <PartCheckbox part={{ boundaryId: comparison.boundaryId }} name={name} selection={selection} />
        <h3>{name}</h3>
        {!isCurrent && !hasFailed && <Waiting>Comparing…</Waiting>}
        {isCurrent && !hasFailed && (
          <span className="muted">
            {total > 0 ? counted(total, 'change') : none}
            {comparison.to === null && (
              <span className="wide-only">
                {' '}
                at <Time at={fetchedAt} brief />
              </span>
            )}
          </span>
        )}
      </header>
      {hidden.length > 0 && (
        <div className="bar">
          <span className="muted">Not listed, but restored with the rest:</span>
          {hidden.map((path) => (
            <button
              key={path}
              type="button"
              className="chip"
              title="List it again"
              onClick={() => setHidden(hidden.filter((each) => each !== path))}
            >
              {path}/ <X aria-hidden />
            </button>
          ))}
        </div>
      )}
      {hasFailed && <Failure error={{ message: `It could not be compared. ${error.message}` }} />}
      {isCurrent && !hasFailed && (
        <>
          <ChangeList
            nodes={nodes}
            comparison={comparison}
            selection={selection}
            onHide={more && ((path) => setHidden([...hidden, path]))}
          />
          {more && <ShowMore left={total - items.length} isLoading={isLoadingMore} onClick={more} />}
        </>
      )}
    </section>
  );
}
