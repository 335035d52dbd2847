import type { EventFragment } from '../api/generated.js';

type Ordered = Pick<EventFragment, 'revision' | 'at'>;

/**
 * Newest first, each once. `live` is in the order of arrival, and `past` has the pages so far. While there are more
 * pages, a live event that is older than all of `past` waits for its page, since others lie between.
 */
export function mergeEvents<Event extends Ordered>(
  past: readonly Event[],
  live: readonly Event[],
  hasMore: boolean,
): Event[] {
  const known = new Set(past.map(({ revision }) => revision));
  const last = past.at(-1);
  const oldest = hasMore && last ? Date.parse(last.at) : -Infinity;
  const added = live.filter(({ revision, at }) => !known.has(revision) && Date.parse(at) >= oldest);
  // The sort is stable, so of two in one millisecond the one that was logged later comes first.
  return [...added.toReversed(), ...past].toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at));
}
