import type { ReactNode } from 'react';
import { HistoryDocument } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { TIMELINE_VIEWS, useMomentInUrl, useUrlState } from '../parts/url-state.js';

/** Leads from a removed resource to the last moment at which it existed. */
export function LastMomentLink({ id }: { id: string }): ReactNode {
  const [[, setAt], [{ view }, go]] = [useMomentInUrl(), useUrlState()];
  const [last] = usePages(HistoryDocument, { id }, 'graph', ({ history }) => history).items ?? [];
  if (last?.kind !== 'REMOVED') return null;
  const open = (): void => {
    if (!TIMELINE_VIEWS.includes(view)) void go({ view: 'containers' });
    setAt(new Date(Date.parse(last.at) - 1).toISOString());
  };
  return (
    <button type="button" onClick={open}>
      See it as it last was
    </button>
  );
}
