// Follows links in the page's copy of the graph.
import type { LinkKind } from '../api/generated.js';
import type { Container, Graph, Row } from '../api/replica.js';

export function linkTargets(graph: Graph, id: string, kind: LinkKind): Row[] {
  return [...graph.linksFrom(id)].flatMap(
    ({ linkKind, toId }) => (linkKind === kind && graph.get(toId)) || [],
  );
}

export function linkSources(graph: Graph, id: string, kind: LinkKind): Row[] {
  return [...graph.linksTo(id)].flatMap(
    ({ linkKind, fromId }) => (linkKind === kind && graph.get(fromId)) || [],
  );
}

/** The containers that run an image, or use a network, a volume or a shared path. None for any other type. */
export function usersOf(graph: Graph, { id, type }: Row): Container[] {
  const ownersOf = (row: Row): Container[] =>
    row.__typename === 'ContainerInstance' ? [row] : linkSources(graph, row.id, 'CONTAINS').flatMap(ownersOf);
  const linked =
    type === 'CONTAINER_IMAGE'
      ? linkTargets(graph, id, 'CONTAINS')
      : type === 'CONTAINER_VOLUME' || type === 'CONTAINER_NETWORK'
        ? linkSources(graph, id, 'REFERENCES')
        : type === 'DIRECTORY' || type === 'FILE'
          ? linkTargets(graph, id, 'EQUIVALENCE')
          : [];
  return [...new Set(linked.flatMap(ownersOf))];
}

/** A container's networks, and the volumes behind its mounts. */
export function usedBy(graph: Graph, { id }: Container): Row[] {
  const owners = [id, ...linkTargets(graph, id, 'CONTAINS').map((part) => part.id)];
  return owners.flatMap((owner) => linkTargets(graph, owner, 'REFERENCES'));
}
