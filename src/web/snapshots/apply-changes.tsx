// What applying a fork would change in each original directory, or the conflicts that keep it from being applied.
import type { ReactNode } from 'react';
import type { DomainFragment, PlannedApplyFragment } from '../api/generated.js';
import { Failure } from '../parts/notes.js';
import { counted } from '../parts/words.js';
import { WORDS } from './change-list.js';

export function ApplyChanges({
  plan,
  domains,
}: {
  plan: PlannedApplyFragment;
  domains: readonly DomainFragment[];
}): ReactNode {
  const { changes, changeCount, conflicts } = plan;
  const rows =
    conflicts.length > 0
      ? conflicts.map((each) => ({ ...each, word: 'conflict', tone: WORDS.REMOVED }))
      : changes.map(({ boundaryId, kind, path, isDirectory }) => ({
          boundaryId,
          path: isDirectory ? `${path}/` : path,
          word: WORDS[kind],
          tone: WORDS[kind],
        }));
  if (rows.length === 0) return <p className="muted">No file changes.</p>;
  return (
    <>
      <div className="diff">
        {domains.map(({ boundaryId, displayName }) => {
          const own = rows.filter((row) => row.boundaryId === boundaryId);
          return (
            own.length > 0 && (
              <section key={boundaryId} aria-label={displayName}>
                <header>
                  <strong>{displayName}</strong>
                  <span className="muted">
                    {counted(own.length, conflicts.length > 0 ? 'conflict' : 'change')}
                  </span>
                </header>
                <ul className="changes">
                  {own.map(({ path, word, tone }) => (
                    <li key={path} className="change">
                      <code>{path}</code>
                      <span className={`kinds ${tone}`}>{word}</span>
                    </li>
                  ))}
                </ul>
              </section>
            )
          );
        })}
      </div>
      {conflicts.length > 0 ? (
        <Failure
          error={
            new Error(
              'Both the fork and the original have changed these paths, so nothing can be applied. Make them alike, or exclude them above.',
            )
          }
        />
      ) : (
        changeCount > changes.length && (
          <p className="muted">And {counted(changeCount - changes.length, 'more change')}.</p>
        )
      )}
    </>
  );
}
