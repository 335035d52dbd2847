import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { Waiting } from '../parts/notes.js';
import { useOnScreen } from '../parts/use-on-screen.js';
import type { Limits } from './log-buffer.js';
import { LogEntry } from './log-entry.js';
import { LogProblems } from './log-problems.js';
import './logs.css';
import { useLog } from './use-log.js';
import { NO_LOG_ACCESS, useMayReadLogs } from './use-may-read-logs.js';

const LIMITS: Limits = { entries: 10, characters: 10_000 };

/** The end of a container's log, for its details. */
export function LastLines({ id }: { id: string }): ReactNode {
  const mayRead = useMayReadLogs();
  const [ref, isOnScreen] = useOnScreen();
  const box = useRef<HTMLDivElement>(null);
  const log = useLog({
    filter: { containers: { ids: [id] } },
    last: LIMITS.entries,
    limits: LIMITS,
    isWanted: isOnScreen && mayRead === true,
  });
  const entries = log.state?.entries;
  const lastKey = entries?.at(-1)?.key;
  useLayoutEffect(() => {
    box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lastKey]);
  if (mayRead === false) return <p className="muted">{NO_LOG_ACCESS}</p>;
  return (
    <div ref={ref} className="stack">
      <LogProblems log={log} />
      {!entries && !log.error && <Waiting />}
      {entries?.length === 0 && <p className="muted">No lines yet.</p>}
      {entries && entries.length > 0 && (
        <div ref={box} className="last-lines">
          {entries.map((entry) => (
            <LogEntry key={entry.key} entry={entry} />
          ))}
        </div>
      )}
    </div>
  );
}
