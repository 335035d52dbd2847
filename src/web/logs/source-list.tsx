import { Layers2 } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { compareNames, type Container } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { searchOf } from '../containers/search.js';
import { Name } from '../parts/name.js';
import { ShowMore } from '../parts/show-more.js';
import { Badge, containerStatus } from '../parts/status.js';
import { sourceOfProject, type LogSource } from './log-source.js';

const STEP = 100;

interface Props {
  readonly source: LogSource | null;
  readonly onChoose: (source: LogSource) => void;
}

/** Each project, with its containers under it. */
export function SourceList({ source, onChoose }: Props): ReactNode {
  const graph = useGraph();
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(STEP);
  const containers = useMemo(
    () =>
      graph.containers
        .filter(searchOf(graph, search))
        .toSorted(
          (a, b) => Number(!a.group) - Number(!b.group) || compareNames(a.group ?? '', b.group ?? ''),
        ),
    [graph, search],
  );
  const rowOf = (container: Container): ReactNode => {
    const { tone, word } = containerStatus(container);
    return (
      <li key={container.id}>
        <button type="button" aria-current={container.id === source} onClick={() => onChoose(container.id)}>
          <span className="named" title={word}>
            <Badge tone={tone} word="" />
          </span>
          <Name>{container.displayName}</Name>
        </button>
      </li>
    );
  };
  return (
    <section className="log-sources" aria-label="Sources">
      <input
        type="search"
        aria-label="Find a container"
        placeholder="Find a container"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {[...Map.groupBy(containers.slice(0, limit), ({ group }) => group ?? '')].map(([project, members]) => (
        <div key={project}>
          {project ? (
            <button
              type="button"
              title={`All of ${project}, merged by time`}
              aria-current={sourceOfProject(project) === source}
              onClick={() => onChoose(sourceOfProject(project))}
            >
              <Layers2 aria-hidden />
              <strong>{project}</strong>
            </button>
          ) : (
            <p className="muted">No project</p>
          )}
          <ul>{members.map(rowOf)}</ul>
        </div>
      ))}
      {containers.length === 0 && <p className="muted">No container{search && ' matches'}.</p>}
      {containers.length > limit && (
        <ShowMore left={containers.length - limit} onClick={() => setLimit(limit + STEP)} />
      )}
    </section>
  );
}
