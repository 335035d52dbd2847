import { useMemo, type ReactNode } from 'react';
import type { PastMoment } from '../api/moment.js';
import { EMPTY_GRAPH } from '../api/replica.js';
import { useSession } from '../api/session.js';
import { Note } from '../parts/notes.js';
import { Time } from '../parts/time.js';
import { useMomentInUrl } from '../parts/url-state.js';
import { differenceOf } from './difference.js';

const MAX_NAMED = 3;

export function BackToNow(): ReactNode {
  const [, setAt] = useMomentInUrl();
  return (
    <button type="button" className="link" onClick={() => setAt(null)}>
      Back to now
    </button>
  );
}

/** Says which moment is shown, what has happened since, and what was not watched then. */
export function PastNotice({ moment: { time, graph: then, gaps } }: { moment: PastMoment }): ReactNode {
  const now = useSession(({ graph }) => graph ?? EMPTY_GRAPH);
  const summary = useMemo(() => {
    const byDifference = Map.groupBy(then.containers, (row) => differenceOf(row, now.get(row.id)));
    const groups = {
      created: now.containers.filter(({ id }) => !then.get(id)),
      changed: byDifference.get('changed') ?? [],
      removed: byDifference.get('removed') ?? [],
    };
    return Object.entries(groups).flatMap(([word, rows]) => {
      const names = rows.slice(0, MAX_NAMED).map(({ displayName }) => displayName);
      return rows.length > 0
        ? `${rows.length} ${word} (${names.join(', ')}${rows.length > MAX_NAMED ? ', …' : ''})`
        : [];
    });
  }, [then, now]);
  return (
    <>
      <Note tone="info">
        <strong>
          This is the past: <Time at={time} />.
        </strong>{' '}
        {summary.length > 0
          ? `Containers since then: ${summary.join(', ')}.`
          : 'No container differs from now.'}{' '}
        <BackToNow />
      </Note>
      {gaps.map(({ runtimeId, runtimeName, since, until }) => (
        <Note key={runtimeId} tone="warning">
          <strong>{runtimeName} was not watched then,</strong>{' '}
          {since && (
            <>
              from <Time at={since} brief />{' '}
            </>
          )}
          until {until ? <Time at={until} brief /> : 'now'}. What was last seen of it is marked stale.
        </Note>
      ))}
    </>
  );
}
