import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { ProgressDocument, RunningOperationsDocument } from '../api/generated.js';
import { refetchAll, useGraphQLQuery } from '../api/hooks.js';
import { useIsInterrupted } from '../api/session.js';
import { useSubscription } from '../api/streams.js';
import { Failure, Waiting, Warnings } from '../parts/notes.js';
import { Badge } from '../parts/status.js';
import { formatBytes } from '../parts/words.js';
import { Action } from '../parts/action.js';
import { dismiss, markSucceeded, useOperations, watch, type WatchedOperation } from './operations.js';
import type { Confirm } from './dialogs.js';

/** The operations started on this page, and the running operations of other clients. */
export function Operations({ confirm }: { confirm: Confirm }): ReactNode {
  const watched = useOperations();
  const { data } = useGraphQLQuery(RunningOperationsDocument, {}, 'snapshots');
  useEffect(() => {
    for (const { id } of data?.operations.nodes ?? [])
      watch({ id, title: 'An operation that was started elsewhere', isOwn: false });
  }, [data]);
  return watched.map((each) => <Progress key={each.id} {...each} confirm={confirm} />);
}

function Progress({ id, title, isOwn, confirm }: WatchedOperation & { confirm: Confirm }): ReactNode {
  const { data, error } = useSubscription(ProgressDocument, { id });
  const {
    status = 'RUNNING',
    step,
    bytesDone,
    bytesTotal,
    undo,
    branches = [],
    warnings = [],
  } = data?.operation ?? {};
  const isRunning = status === 'RUNNING' && !error;
  const isInterrupted = useIsInterrupted();
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isOwn) card.current?.scrollIntoView({ block: 'nearest' });
  }, [isOwn]);
  useEffect(() => {
    if (status !== 'RUNNING') void refetchAll('snapshots');
    if (status === 'SUCCEEDED') markSucceeded(id);
  }, [id, status]);

  return (
    <section ref={card} className="card padded stack" aria-label={title}>
      <div className="bar spread">
        <strong>{title}</strong>
        {!isRunning && (
          <div className="bar">
            <output>
              {status !== 'RUNNING' && (
                <Badge
                  {...(status === 'FAILED'
                    ? { tone: 'bad', word: 'failed' }
                    : { tone: 'good', word: 'done' })}
                />
              )}
            </output>
            {undo && <Action onClick={() => confirm({ kind: 'restore', snapshot: undo })}>Undo…</Action>}
            <button type="button" className="icon" title="Dismiss" onClick={() => dismiss(id)}>
              <X aria-hidden />
            </button>
          </div>
        )}
      </div>
      {isRunning && isInterrupted && <Waiting />}
      {isRunning && !isInterrupted && (
        <>
          <progress
            aria-label="Progress"
            max={bytesTotal ?? undefined}
            value={bytesTotal ? (bytesDone ?? 0) : undefined}
          />
          <span className="muted">
            {step ?? 'Starting'} {!!bytesDone && `(${formatBytes(bytesDone)})`}
          </span>
        </>
      )}
      {status === 'SUCCEEDED' && branches.length > 0 && <p>Its commits are on {branches.join(', ')}.</p>}
      <Failure error={error ?? data?.operation.error} />
      <Warnings warnings={warnings} />
    </section>
  );
}
