// A copy of the graph, kept by applying each batch of `changes`.
import type { ChangesSubscription, RowFragment } from './generated.js';

export type Batch = ChangesSubscription['changes'];
export type Link = Omit<Batch['linkChanges'][number], 'kind'>;
export type Row = RowFragment;
export type Container = Extract<Row, { __typename: 'ContainerInstance' }>;
export type Runtime = Extract<Row, { __typename: 'ContainerRuntime' }>;

/** A new object after each change, over the same maps. Its lists are sorted by name. */
export interface Graph {
  readonly runtimes: readonly Runtime[];
  readonly containers: readonly Container[];
  readonly get: (id: string) => Row | undefined;
  readonly linksFrom: (id: string) => Iterable<Link>;
  readonly linksTo: (id: string) => Iterable<Link>;
}

export const compareNames = new Intl.Collator(undefined, { numeric: true }).compare;
export const byName = (a: Row, b: Row): number =>
  compareNames(a.displayName, b.displayName) || (a.id < b.id ? -1 : 1);

type LinkIndex = Map<string, Map<string, Link>>;

export class Replica {
  readonly #rows = new Map<string, Row>();
  readonly #from: LinkIndex = new Map();
  readonly #to: LinkIndex = new Map();
  readonly #runtimes = new Map<string, Runtime>();
  #containers = new Map<string, Container>();
  /** Most changes keep every name, and then 10,000 containers need no sorting. */
  #isInOrder = true;

  apply({ changes, linkChanges }: Batch): void {
    for (const { kind, resourceId, resource } of changes) {
      if (kind === 'REMOVED' || !resource) {
        for (const rows of [this.#rows, this.#runtimes, this.#containers]) rows.delete(resourceId);
        continue;
      }
      this.#rows.set(resourceId, resource);
      if (resource.__typename === 'ContainerRuntime') this.#runtimes.set(resourceId, resource);
      if (resource.__typename !== 'ContainerInstance') continue;
      this.#isInOrder &&= this.#containers.get(resourceId)?.displayName === resource.displayName;
      this.#containers.set(resourceId, resource);
    }
    for (const { kind, ...link } of linkChanges) {
      updateIndex(this.#from, link.fromId, link, kind !== 'REMOVED');
      updateIndex(this.#to, link.toId, link, kind !== 'REMOVED');
    }
  }

  graph(): Graph {
    if (!this.#isInOrder)
      this.#containers = new Map([...this.#containers].toSorted(([, a], [, b]) => byName(a, b)));
    this.#isInOrder = true;
    return {
      containers: [...this.#containers.values()],
      runtimes: [...this.#runtimes.values()].toSorted(byName),
      get: (id) => this.#rows.get(id),
      linksFrom: (id) => this.#from.get(id)?.values() ?? [],
      linksTo: (id) => this.#to.get(id)?.values() ?? [],
    };
  }
}

function updateIndex(index: LinkIndex, id: string, link: Link, exists: boolean): void {
  const links = index.get(id) ?? new Map<string, Link>();
  if (exists) links.set(link.linkId, link);
  else links.delete(link.linkId);
  if (links.size > 0) index.set(id, links);
  else index.delete(id);
}

export function runtimeOf(graph: Graph, id: string): Runtime | undefined {
  const row = graph.get(id);
  return row?.__typename === 'ContainerRuntime' ? row : undefined;
}
