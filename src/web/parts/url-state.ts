// The state stored in the URL, so that a link or a reload shows the same thing.
import {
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
  view: parseAsStringLiteral(VIEWS).withDefault('topology').withOptions({ history: 'push' }),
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
  return [id?.trim().toUpperCase() || null, (next) => void setId(next)];
}

/** As in the style sheets: below this, the detail panel takes the place of the view. */
export const isNarrow = (): boolean => matchMedia('(width < 900px)').matches;

/** The selection is preserved, unless its panel would hide the view. */
export function useOpenView(): (view: View, more?: { keep: string[] }) => void {
  const [[, go], [, select]] = [useUrlState(), useSelection()];
  return (view, more) => {
    void go({ view, ...more });
    if (isNarrow()) select(null);
  };
}
