// What happens to a resource that its source no longer has.
import type { GraphReader } from '../graph/graph.js';
import { dependentsBy, descendantsOf } from '../graph/traversal.js';
import { isA, type Container, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import type { Draft, Revised } from './draft.js';

/** True where a user has registered the resource, or something that cannot be without it. */
export function containsRegistration(graph: GraphReader, resource: Resource): boolean {
  const parts = isA(resource, 'container-image') ? [] : descendantsOf(graph, resource);
  return [resource, ...parts].some(({ origin }) => origin === 'registered');
}

/** Removes it or, where that would lose a registration, leaves it MISSING. */
export function removeOrMarkMissing(draft: Draft, id: string): void {
  const resource = draft.get(id);
  if (!resource) return;
  if (containsRegistration(draft, resource)) markMissing(draft, resource);
  else draft.remove(id);
}

/** Cuts the links that others have to it. */
export function unlink(draft: Draft, id: string, dependents: readonly Resource[]): void {
  for (const dependent of dependents) {
    draft.revise<ResourceType>(dependent, { edges: dependent.edges.filter((edge) => edge.peerId !== id) });
  }
}

function markMissing(draft: Draft, resource: Resource): void {
  const { id, edges } = resource;
  for (const child of isA(resource, 'container-image') ? [] : dependentsBy(draft, id, 'contains')) {
    // No container is without one.
    if (isA(child, 'container-exec-env')) markMissing(draft, child);
    else removeOrMarkMissing(draft, child.id);
  }
  unlink(
    draft,
    id,
    isA(resource, 'container-image') ? draft.dependentsOf(id) : dependentsBy(draft, id, 'references'),
  );
  draft.revise<ResourceType>(resource, {
    missing: true,
    edges: edges.filter(
      ({ kind, peerId }) => kind === 'contains' && !isA(draft.get(peerId), 'container-image'),
    ),
    ...(isA(resource, 'container-image') && { key: id }),
    ...(isA(resource, 'container-instance') && vacated(resource)),
  });
}

/** It gives up its key, which belongs to the engine's container, and waits for another of its name. */
function vacated({ id, facts }: Container): Revised<'container-instance'> {
  // Compose sets a container aside under this prefix before it replaces it.
  const aside = `${facts.containerId?.slice(0, 12)}_`;
  const containerName = facts.containerName.slice(facts.containerName.startsWith(aside) ? aside.length : 0);
  return {
    key: id,
    facts: { ...facts, containerName, state: 'unknown', health: null, pid: null, networkAttachments: [] },
  };
}
