import { useVirtualizer } from '@tanstack/react-virtual';
import { Box, SearchX } from 'lucide-react';
import { useCallback, useMemo, useRef, useState, type ReactNode } from 'react';
import type { Container } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { useUrlState, useSelection } from '../parts/url-state.js';
import { EmptyState } from '../parts/notes.js';
import { useDebounced } from '../parts/use-debounced.js';
import { useOnScreen } from '../parts/use-on-screen.js';
import { useAttentionFilter } from '../problems/attention-toggle.js';
import { useUsage } from '../usage/use-usage.js';
import { ContainerRow, heightOf, isUp } from './container-row.js';
import './containers.css';
import { FilterBar } from './filter-bar.js';
import { matcherOf } from './filter.js';

const COLUMNS = ['Name', 'State', 'Image', 'Project', 'Ports', 'CPU', 'Memory', 'Since', 'Runtime'];

export function ContainerTable(): ReactNode {
  const graph = useGraph();
  const { containers } = graph;
  const [{ search, state, runtime, project }, set] = useUrlState();
  const [attention, setAttention] = useAttentionFilter();
  const shown = useMemo(
    () => graph.containers.filter(matcherOf(graph, { search, state, runtime, project, attention })),
    [graph, search, state, runtime, project, attention],
  );
  if (containers.length === 0) {
    return (
      <EmptyState icon={Box} title="No containers">
        <p>Start one, and it appears here.</p>
      </EmptyState>
    );
  }
  return (
    <div className="containers">
      <FilterBar shown={shown.length} />
      {shown.length > 0 ? (
        <Rows containers={shown} />
      ) : (
        <EmptyState icon={SearchX} title="No container matches">
          <button
            type="button"
            onClick={() => {
              void set({ search: null, state: null, runtime: null, project: null });
              setAttention(false);
            }}
          >
            Clear the filters
          </button>
        </EmptyState>
      )}
    </div>
  );
}

/** Only the visible rows are rendered. Two spacer rows take up the height of the rest. */
function Rows({ containers }: { containers: readonly Container[] }): ReactNode {
  const [selected, select] = useSelection();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: containers.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heightOf(containers[index]),
    // A new function makes it ask for the heights again.
    getItemKey: useCallback((index: number) => containers[index]?.id ?? index, [containers]),
    initialOffset: () =>
      containers
        .slice(0, Math.max(0, containers.findIndex(({ id }) => id === selected) - 4))
        .reduce((sum, container) => sum + heightOf(container), 0),
    overscan: 10,
  });
  const items = virtualizer.getVirtualItems();
  const [first = 0, last = -1] = [items[0]?.index, items.at(-1)?.index];
  const rendered = containers.slice(first, last + 1);

  const [cpuHeading, hasUsage] = useOnScreen();
  const ids = useDebounced(
    rendered
      .filter(isUp)
      .map(({ id }) => id)
      .join(),
  );
  const { data, error } = useUsage(hasUsage && ids ? ids.split(',') : []);
  // The figures stay while the subscription for other rows starts.
  const [usage, setUsage] = useState(data);
  if (data && data !== usage) setUsage(data);

  return (
    <div className="scroller" ref={scroller}>
      <table aria-label="Containers" aria-rowcount={containers.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {COLUMNS.map((column) => (
              <th key={column} ref={column === 'CPU' ? cpuHeading : undefined}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: items[0]?.start }} />
          {rendered.map((container, offset) => (
            <ContainerRow
              key={container.id}
              container={container}
              index={first + offset}
              usage={error ? undefined : usage?.get(container.id)?.at(-1)}
              usageProblem={error?.message}
              isSelected={container.id === selected}
              onSelect={() => select(container.id)}
            />
          ))}
          <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
