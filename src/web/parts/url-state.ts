// The state stored in the URL, so that a link or a reload shows the same thing.
import {
  createSerializer,
  parseAsBoolean,
  parseAsIsoDateTime,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  useQueryState,
  useQueryStates,
  type UseQueryStatesReturn,
} from 'nuqs';
import { useCallback } from 'react';

export const VIEWS = [
  'topology',
  'containers',
  'logs',
  'events',
  'where',
  'packages',
  'disk',
  'snapshots',
] as const;
export type View = (typeof VIEWS)[number];
/** The views that can show an earlier moment. */
export const TIMELINE_VIEWS: readonly View[] = ['topology', 'containers'];

const text = parseAsString.withDefault('');
const URL_STATE = {
  view: parseAsStringLiteral(VIEWS).withDefault('topology'),
  search: text,
  state: text,
  runtime: text,
  project: text,
  needs: text,
  sees: text,
  host: text,
  stopped: parseAsBoolean.withDefault(false),
  keep: parseAsNativeArrayOf(parseAsString).withDefault([]),
};

export function useUrlState(): UseQueryStatesReturn<typeof URL_STATE> {
  return useQueryStates(URL_STATE);
}

/** The id of the resource in the detail panel. */
export function useSelection(): [string | null, (id: string | null) => void] {
  const [id, setId] = useQueryState('id', { history: 'push' });
  const selected = id?.trim().toUpperCase() || null;
  return [selected, (next) => void setId(next, { history: next === selected ? 'replace' : 'push' })];
}

/** The earlier moment that is shown, as RFC 3339. */
export function useMomentInUrl(): [string | undefined, (time: string | null) => void] {
  const [at, setAt] = useQueryState('at', parseAsIsoDateTime);
  const isPast = at !== null;
  const set = useCallback(
    // Only the steps between the present and the past enter the browser's history, so a drag does not fill it.
    (time: string | null) =>
      void setAt(time === null ? null : new Date(time), {
        history: isPast === (time === null) ? 'push' : 'replace',
      }),
    [setAt, isPast],
  );
  return [at?.toISOString(), set];
}

/** As in the style sheets: below this, the detail panel takes the place of the view. */
export const isNarrow = (): boolean => matchMedia('(width < 900px)').matches;

/** The selection is preserved, unless its panel would hide the view. */
export function useOpenView(): (view: View, more?: { keep: string[] }) => void {
  const [[{ view: current }, go], [, select]] = [useUrlState(), useSelection()];
  return (view, more) => {
    void go({ view, ...more }, { history: view === current ? 'replace' : 'push' });
    if (isNarrow()) select(null);
  };
}

const serialize = createSerializer({ ...URL_STATE, id: parseAsString, at: parseAsString });

/** The URL that `useOpenView` would go to, for a link that is opened in a new tab. */
export function useViewLink(): (view: View) => string {
  const [[state], [selected], [at]] = [useUrlState(), useSelection(), useMomentInUrl()];
  return (view) => serialize({ ...state, view, at, id: isNarrow() ? null : selected }) || '?';
}
