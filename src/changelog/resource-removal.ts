// Removes a resource that its source no longer has, or retains it as MISSING if it is registered.
import type { GraphReader } from '../graph/graph.js';
import { dependentsBy, descendantsOf } from '../graph/traversal.js';
import { isA, type Container, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import type { Draft, Revised } from './draft.js';

/** True if a user has registered the resource, or a descendant that cannot exist without it. */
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

/** Removes the links from `dependents` to the resource. */
export function unlink(draft: Draft, id: string, dependents: readonly Resource[]): void {
  for (const dependent of dependents) {
    draft.revise<ResourceType>(dependent, { edges: dependent.edges.filter((edge) => edge.peerId !== id) });
  }
}

function markMissing(draft: Draft, resource: Resource): void {
  const { id, edges } = resource;
  for (const child of isA(resource, 'container-image') ? [] : dependentsBy(draft, id, 'contains')) {
    // Every container has an exec environment, even a MISSING one.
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
    ...(isA(resource, 'container-instance') && detachFromEngine(resource)),
  });
}

/** Frees the key, which belongs to the engine's container, so that a new container of the same name can be attached. */
function detachFromEngine({ id, facts }: Container): Revised<'container-instance'> {
  // Compose renames a container with this prefix before it replaces it.
  const prefix = `${facts.containerId?.slice(0, 12)}_`;
  const containerName = facts.containerName.slice(facts.containerName.startsWith(prefix) ? prefix.length : 0);
  return {
    key: id,
    facts: { ...facts, containerName, state: 'unknown', health: null, pid: null, networkAttachments: [] },
  };
}
