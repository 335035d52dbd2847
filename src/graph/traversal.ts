import { linkOf, ownLinks, type Link } from '../model/link.js';
import { isA, type Resource } from '../model/resource.js';
import type { LinkKind, ResourceType } from '../model/vocabulary.js';
import type { GraphReader, Lookup } from './graph.js';
import { retainedTerm } from './index-terms.js';

export function byId(a: { readonly id: string }, b: { readonly id: string }): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

/** The other ends of the links of this kind that the resource owns. */
export function linkedResourcesOf(graph: Lookup, resource: Resource, kind: LinkKind): Resource[] {
  return resource.edges
    .filter((edge) => edge.kind === kind)
    .map((edge) => graph.get(edge.peerId))
    .filter((peer) => peer !== undefined);
}

export function linkedResourceOfType<T extends ResourceType>(
  graph: Lookup,
  resource: Resource,
  type: T,
): Resource<T> | undefined {
  for (const edge of resource.edges) {
    const peer = graph.get(edge.peerId);
    if (isA(peer, type)) return peer;
  }
  return undefined;
}

/** The resources that own a link of one of these kinds to this one. */
export function dependentsBy(graph: GraphReader, id: string, ...kinds: LinkKind[]): Resource[] {
  return graph
    .dependentsOf(id)
    .filter(({ edges }) => edges.some((edge) => edge.peerId === id && kinds.includes(edge.kind)));
}

export function dependentsOfType<T extends ResourceType>(
  graph: GraphReader,
  id: string,
  type: T,
): Resource<T>[] {
  return graph.dependentsOf(id).filter((dependent) => isA(dependent, type));
}

/** Breadth first and without `start`, each resource once. */
function reachable(start: Resource, next: (resource: Resource) => Resource[]): Resource[] {
  const seen = new Set(next(start));
  for (const resource of seen) for (const other of next(resource)) seen.add(other);
  return [...seen];
}

/** What contains it, nearest first. */
export function ancestorsOf(graph: Lookup, resource: Resource): Resource[] {
  return reachable(resource, (child) => linkedResourcesOf(graph, child, 'contains'));
}

export function descendantsOf(graph: GraphReader, resource: Resource): Resource[] {
  return reachable(resource, (parent) => dependentsBy(graph, parent.id, 'contains'));
}

/** Every link that starts or ends at the resource. */
export function linksOf(graph: GraphReader, resource: Resource): Link[] {
  const links = ownLinks(resource);
  for (const { id, edges } of graph.dependentsOf(resource.id)) {
    for (const edge of edges) if (edge.peerId === resource.id) links.push(linkOf(id, edge));
  }
  return links;
}

/** `start` and what lies within `depth` links of it in any direction, nearest first. */
export function neighbourhoodOf(graph: GraphReader, start: Resource, depth: number): Resource[] {
  const distances = new Map([[start, 0]]);
  for (const [resource, distance] of distances) {
    if (distance === depth) break;
    const peers = resource.edges.map((edge) => graph.get(edge.peerId));
    for (const other of [...peers, ...graph.dependentsOf(resource.id)]) {
      if (other && !distances.has(other)) distances.set(other, distance + 1);
    }
  }
  return [...distances.keys()];
}

/** The resources that stay in the graph when their source is gone: registered ones, and those MISSING because of them. */
export function retainedOfType<T extends ResourceType>(graph: GraphReader, type: T): Resource<T>[] {
  return graph.indexed(retainedTerm(type)) as Resource<T>[];
}
