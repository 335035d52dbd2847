import bytes from 'bytes';
import { X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { ProgressDocument, RunningOperationsDocument } from '../api/generated.js';
import { renew, useAnswer, useSubscription } from '../api/hooks.js';
import { Failure, Warnings } from '../parts/notes.js';
import { Badge } from '../parts/standing.js';
import { Action } from './action.js';
import { dismiss, useOperations, watch } from './operations.js';
import type { Confirm } from './questions.js';

/** Those that were started here, and those of other clients while they run. */
export function Operations({ confirm }: { confirm: Confirm }): ReactNode {
  const titles = useOperations();
  const { data } = useAnswer(RunningOperationsDocument, {}, 'timer');
  useEffect(() => {
    for (const { id } of data?.operations.nodes ?? [])
      watch(id, useOperations.getState()[id] ?? 'An operation that was started elsewhere');
  }, [data]);
  return Object.entries(titles)
    .toReversed()
    .map(([id, title]) => <Progress key={id} id={id} title={title} confirm={confirm} />);
}

function Progress({ id, title, confirm }: { id: string; title: string; confirm: Confirm }): ReactNode {
  const { data, error } = useSubscription(ProgressDocument, { id });
  const { status = 'RUNNING', step, bytesDone, bytesTotal, undo, warnings = [] } = data?.operation ?? {};
  const isRunning = status === 'RUNNING' && !error;
  useEffect(() => void (isRunning || renew('timer')), [isRunning]);

  return (
    <section className="card padded stack" aria-label={title}>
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
      {isRunning && (
        <>
          <progress
            aria-label="Progress"
            max={bytesTotal ?? undefined}
            value={bytesTotal ? (bytesDone ?? 0) : undefined}
          />
          <span className="muted">
            {step ?? 'Starting'} {!!bytesDone && `(${bytes(bytesDone, { unitSeparator: ' ' })})`}
          </span>
        </>
      )}
      <Failure error={error ?? data?.operation.error} />
      <Warnings warnings={warnings} />
    </section>
  );
}
