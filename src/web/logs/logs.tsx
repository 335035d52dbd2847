import { Lock, PanelLeft, ScrollText } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useGraph } from '../api/session.js';
import { EmptyState, Waiting } from '../parts/notes.js';
import { ResourceLink } from '../parts/resource-link.js';
import { Badge, statusOf } from '../parts/status.js';
import { SuccessorNote } from '../parts/successor.js';
import { useDebounced } from '../parts/use-debounced.js';
import { counted } from '../parts/words.js';
import { LogPane } from './log-pane.js';
import { projectOf, useLogSource, type LogSource } from './log-source.js';
import './logs.css';
import { SourceList } from './source-list.js';
import { NO_LOG_ACCESS, useMayReadLogs } from './use-may-read-logs.js';

export function Logs(): ReactNode {
  const mayRead = useMayReadLogs();
  const [source, setSource] = useLogSource();
  // A narrow view has room for the list or the log, not both.
  const [isChoosing, setChoosing] = useState(false);
  if (mayRead === undefined)
    return (
      <div className="blank">
        <Waiting />
      </div>
    );
  if (!mayRead) {
    return (
      <EmptyState icon={Lock} title="No access to logs">
        <p>{NO_LOG_ACCESS}</p>
      </EmptyState>
    );
  }
  const choose = (next: LogSource): void => {
    setSource(next);
    setChoosing(false);
  };
  return (
    <div className={isChoosing || !source ? 'logs choosing' : 'logs'}>
      <SourceList source={source} onChoose={choose} />
      <div className="log-main">
        {source ? (
          <SourceLog source={source} onChoose={choose} onShowList={() => setChoosing(true)} />
        ) : (
          <EmptyState icon={ScrollText} title="Choose a container or a project">
            <p>
              A project's containers are merged by time, and followed when they restart or are re-created.
            </p>
          </EmptyState>
        )}
      </div>
    </div>
  );
}

interface Props {
  readonly source: LogSource;
  readonly onChoose: (source: LogSource) => void;
  readonly onShowList: () => void;
}

function SourceLog({ source, onChoose, onShowList }: Props): ReactNode {
  const graph = useGraph();
  const [typed, setTyped] = useQueryState('contains', parseAsString.withDefault(''));
  const contains = useDebounced(typed.trim());
  const [project, row] = [projectOf(source), graph.get(source)];
  const status = row && statusOf(row);
  return (
    <>
      <search className="bar">
        <button type="button" className="icon" title="Choose another log" onClick={onShowList}>
          <PanelLeft aria-hidden />
        </button>
        <h2>{row ? <ResourceLink {...row} /> : (project ?? 'Gone')}</h2>
        {status && <Badge {...status} />}
        {project !== undefined && (
          <span className="muted">
            {counted(graph.containers.filter(({ group }) => group === project).length, 'container')}
          </span>
        )}
        <input
          type="search"
          aria-label="Filter lines"
          placeholder="Only lines with this text"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => void setTyped(target.value)}
        />
      </search>
      {project === undefined && !row && (
        <SuccessorNote id={source} onOpen={onChoose} otherwise="This container no longer exists." />
      )}
      <LogPane key={`${source} ${contains}`} source={source} contains={contains} />
    </>
  );
}
