import { useVirtualizer } from '@tanstack/react-virtual';
import { Box, SearchX } from 'lucide-react';
import { useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { runtimeOf, type Container } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { useUrlState, useSelection } from '../parts/url-state.js';
import { EmptyState } from '../parts/notes.js';
import { Name } from '../parts/name.js';
import { portsOf } from '../parts/ports.js';
import { Badge, containerStatus } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { runtimeName } from '../parts/words.js';
import './containers.css';
import { FilterBar } from './filter-bar.js';
import { matcherOf } from './filter.js';

const ROW_HEIGHT = 36;
const COLUMNS = ['Name', 'State', 'Image', 'Project', 'Ports', 'Runtime', 'Started'];

export function ContainerTable(): ReactNode {
  const graph = useGraph();
  const { containers } = graph;
  const [{ search, state, runtime, project }, set] = useUrlState();
  const shown = useMemo(
    () => graph.containers.filter(matcherOf(graph, { search, state, runtime, project })),
    [graph, search, state, runtime, project],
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
            onClick={() => void set({ search: null, state: null, runtime: null, project: null })}
          >
            Clear the filters
          </button>
        </EmptyState>
      )}
    </div>
  );
}

function moveFocus({ key, currentTarget }: KeyboardEvent<HTMLElement>): HTMLElement | null | undefined {
  const row = currentTarget.closest('tr');
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[key];
  const button = next?.querySelector('button');
  button?.focus();
  return button;
}

/** Only the visible rows are rendered. Two spacer rows take up the height of the rest. */
function Rows({ containers }: { containers: readonly Container[] }): ReactNode {
  const graph = useGraph();
  const [selected, select] = useSelection();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: containers.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: () => Math.max(0, containers.findIndex(({ id }) => id === selected) - 4) * ROW_HEIGHT,
    overscan: 10,
  });
  const items = virtualizer.getVirtualItems();
  const [first = 0, last = -1] = [items[0]?.index, items.at(-1)?.index];

  return (
    <div className="scroller" ref={scroller}>
      <table aria-label="Containers" aria-rowcount={containers.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {COLUMNS.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: first * ROW_HEIGHT }} />
          {containers.slice(first, last + 1).map((container, offset) => {
            const { id, displayName, imageRef, group, startedAt } = container;
            return (
              <tr
                key={id}
                aria-rowindex={first + offset + 2}
                aria-current={id === selected}
                style={{ height: ROW_HEIGHT }}
                onClick={() => select(id)}
              >
                <td>
                  <button
                    type="button"
                    className="link"
                    onKeyDown={(event) => moveFocus(event) && event.preventDefault()}
                  >
                    <Name>{displayName}</Name>
                  </button>
                </td>
                <td>
                  <Badge {...containerStatus(container)} />
                </td>
                <td title={imageRef ?? undefined}>{imageRef}</td>
                <td title={group ?? undefined}>{group}</td>
                <td title={portsOf(container)}>{portsOf(container)}</td>
                <td>{runtimeName(runtimeOf(graph, container.runtime.id))}</td>
                <td>{startedAt && <Time at={startedAt} brief />}</td>
              </tr>
            );
          })}
          <tr aria-hidden style={{ height: (containers.length - last - 1) * ROW_HEIGHT }} />
        </tbody>
      </table>
    </div>
  );
}
