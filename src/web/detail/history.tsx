import type { ReactNode } from 'react';
import { HistoryDocument } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { PagedList } from '../parts/paged-list.js';
import { Time } from '../parts/time.js';
import { textOf, wordsOf } from '../parts/words.js';

export function History({ id }: { id: string }): ReactNode {
  const pages = usePages(HistoryDocument, { id }, 'graph', ({ history }) => history);
  return (
    <PagedList pages={pages} none="The log holds nothing of it.">
      {({ revision, at, kind, fields }) => (
        <li key={revision} className="entry">
          <div>
            <strong>{wordsOf(kind)}</strong>{' '}
            <span className="muted">
              <Time at={at} brief />
            </span>
          </div>
          {kind === 'UPDATED' &&
            fields.map(({ field, before, after }) => {
              const change = `${textOf(before)} → ${textOf(after)}`;
              return (
                <div key={field} className="clipped" title={change}>
                  <span className="muted">{field}</span>{' '}
                  {typeof (after ?? before) === 'object' ? 'changed' : change}
                </div>
              );
            })}
        </li>
      )}
    </PagedList>
  );
}
