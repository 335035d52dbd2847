import type { ReactNode } from 'react';
import { ControlEventsDocument, type ControlAction } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { PagedList } from '../parts/paged-list.js';
import { Time } from '../parts/time.js';
import { wordsOf } from '../parts/words.js';

const requestOf = (action: ControlAction): string =>
  action === 'EXEC' ? 'to run a command' : `to ${wordsOf(action)} it`;

export function RecentActions({ id }: { id: string }): ReactNode {
  const pages = usePages(ControlEventsDocument, { id }, 'graph', ({ controlEvents }) => controlEvents);
  return (
    <PagedList pages={pages} none="None through Portolan.">
      {({ revision, at, action, role }) => (
        <li key={revision}>
          <span className="muted">
            <Time at={at} brief />
          </span>{' '}
          <span>
            {wordsOf(role)} asked {requestOf(action)}
          </span>
        </li>
      )}
    </PagedList>
  );
}
