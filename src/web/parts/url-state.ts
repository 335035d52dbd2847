// The state stored in the URL, so that a link or a reload shows the same thing.
import {
  createSerializer,
  parseAsBoolean,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  useQueryState,
  useQueryStates,
  type UseQueryStatesReturn,
} from 'nuqs';

export const VIEWS = ['topology', 'containers', 'logs', 'events', 'where', 'snapshots'] as const;
export type View = (typeof VIEWS)[number];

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

const serialize = createSerializer({ ...URL_STATE, id: parseAsString });

/** The URL that `useOpenView` would go to, for a link that is opened in a new tab. */
export function useViewLink(): (view: View) => string {
  const [[state], [selected]] = [useUrlState(), useSelection()];
  return (view) => serialize({ ...state, view, id: isNarrow() ? null : selected }) || '?';
}
