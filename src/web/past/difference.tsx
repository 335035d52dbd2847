// How a resource of a past moment differs from now.
import type { ReactNode } from 'react';
import { useMoment } from '../api/moment.js';
import type { Row } from '../api/replica.js';
import { useSession } from '../api/session.js';

export type Difference = 'removed' | 'changed';

/** STALE says that it was not watched, which is no change of its own. */
const comparable = (row: Row): string => JSON.stringify({ ...row, presence: row.presence === 'MISSING' });

export function differenceOf(then: Row, now: Row | undefined): Difference | undefined {
  if (!now) return 'removed';
  return comparable(then) === comparable(now) ? undefined : 'changed';
}

/** Undefined in the present. */
export function useDifference(row: Row | undefined): Difference | undefined {
  const isPast = useMoment() !== undefined;
  return useSession(({ graph }) => (isPast && row ? differenceOf(row, graph?.get(row.id)) : undefined));
}

/** For a collapsed group, which would hide the differences of its members. */
export function useGroupDifference(rows: readonly Row[]): Difference | undefined {
  const isPast = useMoment() !== undefined;
  return useSession(({ graph }) =>
    isPast && rows.some((row) => differenceOf(row, graph?.get(row.id))) ? 'changed' : undefined,
  );
}

export function DifferenceTag({
  difference,
  brief,
}: {
  difference: Difference | undefined;
  brief?: boolean;
}): ReactNode {
  return (
    difference && (
      <span className={`difference ${difference}`} title={`It has been ${difference} since that moment`}>
        {difference}
        {!brief && ' since'}
      </span>
    )
  );
}
