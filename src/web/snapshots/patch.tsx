import { useState, type ReactNode } from 'react';
import { PatchDocument } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { Failure, Waiting } from '../parts/notes.js';
import { ShowMore } from '../parts/show-more.js';
import { patternOf } from './change-tree.js';

/** One domain of the snapshot `id`, against the snapshot `to` or else the present state. */
export interface Comparison {
  readonly id: string;
  readonly to: string | null;
  readonly boundaryId: string;
}

const LINES_AT_ONCE = 500;
const LINE_CLASSES: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'muted' };

export function Patch({ comparison, path }: { comparison: Comparison; path: string }): ReactNode {
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const { data, error, refetch } = useGraphQLQuery(
    PatchDocument,
    { ...comparison, pattern: patternOf(path) },
    'never',
  );
  if (error) return <Failure error={error} onRetry={() => void refetch()} />;
  if (!data) return <Waiting />;
  const changes = data.node?.__typename === 'Snapshot' ? data.node.diff?.nodes : undefined;
  const change = changes?.find((each) => each.path === path);
  if (!change) return <p className="muted">It no longer differs.</p>;
  if (change.patch === null) return <p className="muted">No patch: it is not text, or too large.</p>;

  const all = change.patch.replace(/\n$/, '').split('\n');
  const firstHunk = all.findIndex((line) => line.startsWith('@@'));
  if (firstHunk < 0) return <p className="muted">No line differs.</p>;
  const lines = all.slice(firstHunk);
  return (
    <>
      <pre className="patch" aria-label={`Patch of ${path}`}>
        {lines.slice(0, shown).map((line, index) => (
          <div key={index} className={LINE_CLASSES[line.charAt(0)]}>
            {line}
          </div>
        ))}
      </pre>
      {lines.length > shown && (
        <ShowMore left={lines.length - shown} onClick={() => setShown(shown + LINES_AT_ONCE)} />
      )}
    </>
  );
}
