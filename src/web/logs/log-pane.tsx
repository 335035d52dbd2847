import type { ReactNode } from 'react';
import { useGraph } from '../api/session.js';
import { Waiting } from '../parts/notes.js';
import { useOnScreen } from '../parts/use-on-screen.js';
import { counted } from '../parts/words.js';
import type { Limits } from './log-buffer.js';
import { LogProblems } from './log-problems.js';
import { LogScroller } from './log-scroller.js';
import { filterOf, projectOf, type LogSource } from './log-source.js';
import { saveLog } from './save-log.js';
import { useLog } from './use-log.js';

const FIRST_LINES = 1000;
const LIMITS: Limits = { entries: 10_000, characters: 4_000_000 };

/** One source's log, for one text filter. */
export function LogPane({ source, contains }: { source: LogSource; contains: string }): ReactNode {
  const [ref, isOnScreen] = useOnScreen();
  const project = projectOf(source);
  const name = useGraph().get(source)?.displayName ?? project;
  const log = useLog({
    filter: { containers: filterOf(source), contains: contains || null },
    last: FIRST_LINES,
    limits: LIMITS,
    isWanted: isOnScreen,
  });
  const { state, error } = log;
  const lines = state?.entries.filter((entry) => 'line' in entry).length ?? 0;
  return (
    <div ref={ref} className="log-pane">
      <div className="log-notes">
        <LogProblems log={log} />
      </div>
      <div className="log-body">
        {state && state.entries.length > 0 ? (
          <LogScroller state={state} project={project} wanted={contains} onHold={log.setHeld} />
        ) : (
          !error &&
          name !== undefined && (
            <div className="blank muted">
              {state ? contains ? 'No line has that text yet.' : 'No lines yet.' : <Waiting />}
            </div>
          )
        )}
      </div>
      {state && (
        <footer className="muted">
          {state.isTrimmed && 'The last '}
          {counted(lines, 'line')}
          {state.skipped > 0 && (
            <span className="badge warning">{state.skipped.toLocaleString('en')} skipped</span>
          )}
          {lines > 0 && (
            <button
              type="button"
              className="link"
              onClick={() => saveLog(name ?? 'container', state.entries)}
            >
              Save
            </button>
          )}
        </footer>
      )}
    </div>
  );
}
