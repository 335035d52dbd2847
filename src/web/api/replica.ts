// The client's replica, as the views read it.
import type { Graph as ReplicaGraph } from '../../client/index.js';
import type { RowFragment } from './generated.js';

export type { Link } from '../../client/index.js';
export type Row = RowFragment;
export type Container = Extract<Row, { __typename: 'ContainerInstance' }>;
export type Runtime = Extract<Row, { __typename: 'ContainerRuntime' }>;

/** A new object after each change. Its lists are sorted by name. */
export interface Graph extends Omit<ReplicaGraph<Row>, 'resources'> {
  readonly runtimes: readonly Runtime[];
  readonly containers: readonly Container[];
}

export const compareNames = new Intl.Collator(undefined, { numeric: true }).compare;
export const byName = (a: Row, b: Row): number =>
  compareNames(a.displayName, b.displayName) || (a.id < b.id ? -1 : 1);

export const EMPTY_GRAPH: Graph = {
  runtimes: [],
  containers: [],
  get: () => undefined,
  linksFrom: () => [],
  linksTo: () => [],
};

export function graphOf({ resources, ...lookups }: ReplicaGraph<Row>, previous = EMPTY_GRAPH): Graph {
  const rows = resources();
  const containers = rows.filter((row) => row.__typename === 'ContainerInstance');
  // Most changes keep every name, and then 10,000 containers need no sorting.
  const inPreviousOrder = previous.containers.flatMap(({ id, displayName }) => {
    const row = lookups.get(id);
    return row?.__typename === 'ContainerInstance' && row.displayName === displayName ? [row] : [];
  });
  return {
    ...lookups,
    containers: inPreviousOrder.length === containers.length ? inPreviousOrder : containers.toSorted(byName),
    runtimes: rows.filter((row) => row.__typename === 'ContainerRuntime').toSorted(byName),
  };
}

export function runtimeOf(graph: Graph, id: string): Runtime | undefined {
  const row = graph.get(id);
  return row?.__typename === 'ContainerRuntime' ? row : undefined;
}
