import { useState, type ReactNode } from 'react';
import { DiskTotalsDocument, type DiskTotalFragment } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { runtimeOf } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { Failure, Note, Waiting } from '../parts/notes.js';
import { Time } from '../parts/time.js';
import { runtimeName, wordsOf } from '../parts/words.js';
import { DiskItems } from './disk-items.js';
import './disk.css';
import { formatSize, widthOf } from './sizes.js';

const sumOf = (totals: readonly DiskTotalFragment[]): number =>
  totals.reduce((sum, { totalBytes }) => sum + (totalBytes ?? 0), 0);

export function Disk(): ReactNode {
  const [round, setRound] = useState(0);
  return (
    <div className="page">
      <header className="bar spread">
        <div>
          <h2>Disk</h2>
          <p className="muted">The striped part of an image's bar is shared with other images.</p>
        </div>
        <button type="button" onClick={() => setRound(round + 1)}>
          Measure again
        </button>
      </header>
      <Measurement key={round} isFresh={round > 0} />
    </div>
  );
}

function Measurement({ isFresh }: { isFresh: boolean }): ReactNode {
  const graph = useGraph();
  const { data, error, isFetchedAfterMount } = useGraphQLQuery(
    DiskTotalsDocument,
    { maxAgeSeconds: isFresh ? 0 : null },
    'never',
  );
  if (error) return <Failure error={error} />;
  if (!data || !isFetchedAfterMount) return <Waiting>The engines are measuring…</Waiting>;
  const groups = Map.groupBy(data.diskUsage.totals, ({ runtime }) => runtime?.id);
  const largest = Math.max(...[...groups.values()].map(sumOf));
  return [...groups].map(([runtimeId, totals]) => {
    const title = runtimeId ? runtimeName(runtimeOf(graph, runtimeId)) : "Portolan's snapshots";
    const measuredAt = totals[0]?.measuredAt;
    const problems = Map.groupBy(totals, ({ problem }) => problem);
    return (
      <section key={runtimeId ?? ''} className="card padded stack disk" aria-label={title}>
        <div className="bar spread">
          <h3>
            {title}
            {measuredAt &&
              `: ${totals.some(({ problem }) => problem) ? 'at least ' : ''}${formatSize(sumOf(totals))}`}
          </h3>
          {measuredAt && (
            <span className="muted">
              measured at <Time at={measuredAt} brief />
            </span>
          )}
        </div>
        <div className="sizes whole" aria-hidden>
          {totals.map(
            ({ category, totalBytes }) =>
              !!totalBytes && (
                <span
                  key={category}
                  className={`of-${category.toLowerCase()}`}
                  style={widthOf(totalBytes, largest)}
                />
              ),
          )}
        </div>
        <ul className="categories">
          {totals.map(({ category, count, totalBytes, reclaimableBytes }) => (
            <li key={category} className={`of-${category.toLowerCase()}`}>
              {wordsOf(category)} ({count}) <strong>{formatSize(totalBytes)}</strong>
              {!!reclaimableBytes && (
                <span className="muted">, {formatSize(reclaimableBytes)} reclaimable</span>
              )}
            </li>
          ))}
        </ul>
        {[...problems].map(
          ([problem, some]) =>
            problem && (
              <Note key={problem} tone="warning">
                <strong>{some.map(({ category }) => wordsOf(category)).join(', ')}:</strong> {problem}
              </Note>
            ),
        )}
        {runtimeId && measuredAt && <DiskItems runtimeId={runtimeId} />}
      </section>
    );
  });
}
