// Moves a registered resource to the container that replaces its original one, so that the resource keeps its id.
import type { ContainerReading } from '../engines/engine.js';
import type { GraphReader } from '../graph/graph.js';
import { retainedOfType, dependentsOfType, descendantsOf } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { containsRegistration, removeOrMarkMissing } from '../changelog/resource-removal.js';
import { hasIdPrefix } from '../model/ids.js';
import { isA, naturalKey, type Container } from '../model/resource.js';

type Identity = Pick<ContainerReading['facts'], 'containerId' | 'containerName' | 'namespace' | 'group'>;

/** In an engine with namespaces, a name is unique only within its namespace and pod. */
function hasSameName(retained: Container['facts'], other: Omit<Identity, 'containerId'>): boolean {
  const isSameScope =
    retained.namespace === null || (retained.namespace === other.namespace && retained.group === other.group);
  return isSameScope && retained.containerName === other.containerName;
}

/** A user may have given only the start of an id. One that was read from an engine is whole. */
function isIdOf({ containerId: retained, namespace }: Container['facts'], containerId: string): boolean {
  return namespace === null ? hasIdPrefix(containerId, retained ?? '') : retained === containerId;
}

/** Attaches the container to a MISSING resource with its id or name, unless the container has its own registration. */
export function reattachContainer(draft: Draft, runtimeId: string, identity: Identity): void {
  const { containerId } = identity;
  const waiting = retainedContainersOf(draft, runtimeId).filter(({ missing }) => missing);
  const missingResource =
    waiting.find(({ facts }) => facts.containerId !== null && isIdOf(facts, containerId)) ??
    waiting.find(({ facts }) => hasSameName(facts, identity));
  if (missingResource && !hasOwnRegistration(draft, runtimeId, identity))
    reassignResource(draft, missingResource.id, runtimeId, containerId);
}

/** Points a resource at a different container of the same engine. */
export function reassignResource(draft: Draft, id: string, runtimeId: string, containerId: string): void {
  const key = naturalKey(runtimeId, 'container-instance', containerId);
  // That container already has a resource if it was created under a temporary name.
  const [missingResource, temporary] = [draft.get(id), draft.byKey(key)];
  if (temporary && temporary !== missingResource) draft.remove(temporary.id);
  if (!isA(missingResource, 'container-instance')) return;
  draft.revise(missingResource, { key });
  // Executables found in the old container may not exist in the new one.
  for (const part of descendantsOf(draft, missingResource))
    if (part.type === 'executable') removeOrMarkMissing(draft, part.id);
}

/** The engine's id of a registered container that had this one's name when it was last read. */
export function predecessorOf(graph: GraphReader, runtimeId: string, identity: Identity): string | null {
  const sameName = retainedContainersOf(graph, runtimeId).find(
    ({ facts, missing }) => !missing && hasSameName(facts, identity),
  );
  return sameName && !hasOwnRegistration(graph, runtimeId, identity) ? sameName.facts.containerId : null;
}

/** The engine's id of the container that has the name of one which has gone MISSING. */
export function successorOf(graph: GraphReader, id: string): string | null {
  const gone = graph.get(id);
  if (!isA(gone, 'container-instance') || !gone.missing) return null;
  const sameName = dependentsOfType(graph, gone.runtimeId ?? '', 'container-instance').find(
    ({ facts, missing }) => !missing && hasSameName(gone.facts, facts),
  );
  return sameName?.facts.containerId ?? null;
}

function retainedContainersOf(graph: GraphReader, runtimeId: string): Container[] {
  return retainedOfType(graph, 'container-instance').filter((container) => container.runtimeId === runtimeId);
}

function hasOwnRegistration(graph: GraphReader, runtimeId: string, { containerId }: Identity): boolean {
  const own = graph.byKey(naturalKey(runtimeId, 'container-instance', containerId));
  return own !== undefined && containsRegistration(graph, own);
}
