// How a resource passes to the container that replaces its own.
import type { ContainerReading } from '../engines/engine.js';
import type { GraphReader } from '../graph/graph.js';
import { retainedOfType, dependentsOfType, descendantsOf } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { containsRegistration, removeOrMarkMissing } from '../changelog/resource-removal.js';
import { hasIdPrefix } from '../model/ids.js';
import { isA, naturalKey, type Container } from '../model/resource.js';

type Identity = Pick<ContainerReading['facts'], 'containerId' | 'containerName' | 'namespace' | 'group'>;

/** In an engine with namespaces, a name says something only together with its namespace and pod. */
function isNamesake(kept: Container['facts'], other: Omit<Identity, 'containerId'>): boolean {
  const isNear =
    kept.namespace === null || (kept.namespace === other.namespace && kept.group === other.group);
  return isNear && kept.containerName === other.containerName;
}

/** A user may have given only the start of an id. One that was read from an engine is whole. */
function isIdOf({ containerId: kept, namespace }: Container['facts'], containerId: string): boolean {
  return namespace === null ? hasIdPrefix(containerId, kept ?? '') : kept === containerId;
}

/** Gives the container to the MISSING resource that waits for it, unless it has a registration of its own. */
export function reattachContainer(draft: Draft, runtimeId: string, identity: Identity): void {
  const { containerId } = identity;
  const waiting = keptIn(draft, runtimeId).filter(({ missing }) => missing);
  const heir =
    waiting.find(({ facts }) => facts.containerId !== null && isIdOf(facts, containerId)) ??
    waiting.find(({ facts }) => isNamesake(facts, identity));
  if (heir && !isTaken(draft, runtimeId, identity)) handOver(draft, heir.id, runtimeId, containerId);
}

/** Makes a resource stand for another of the engine's containers. */
export function handOver(draft: Draft, id: string, runtimeId: string, containerId: string): void {
  const key = naturalKey(runtimeId, 'container-instance', containerId);
  // That container has a resource already where it was made under a temporary name.
  const [heir, interim] = [draft.get(id), draft.byKey(key)];
  if (interim && interim !== heir) draft.remove(interim.id);
  if (!isA(heir, 'container-instance')) return;
  draft.revise(heir, { key });
  // What was read from the old one's files says nothing of the new.
  for (const part of descendantsOf(draft, heir))
    if (part.type === 'executable') removeOrMarkMissing(draft, part.id);
}

/** The engine's id of a registered container that had this one's name when it was last read. */
export function predecessorOf(graph: GraphReader, runtimeId: string, identity: Identity): string | null {
  const namesake = keptIn(graph, runtimeId).find(
    ({ facts, missing }) => !missing && isNamesake(facts, identity),
  );
  return namesake && !isTaken(graph, runtimeId, identity) ? namesake.facts.containerId : null;
}

/** The engine's id of the container that has the name of one which has gone MISSING. */
export function successorOf(graph: GraphReader, id: string): string | null {
  const gone = graph.get(id);
  if (!isA(gone, 'container-instance') || !gone.missing) return null;
  const namesake = dependentsOfType(graph, gone.runtimeId ?? '', 'container-instance').find(
    ({ facts, missing }) => !missing && isNamesake(gone.facts, facts),
  );
  return namesake?.facts.containerId ?? null;
}

function keptIn(graph: GraphReader, runtimeId: string): Container[] {
  return retainedOfType(graph, 'container-instance').filter((container) => container.runtimeId === runtimeId);
}

function isTaken(graph: GraphReader, runtimeId: string, { containerId }: Identity): boolean {
  const own = graph.byKey(naturalKey(runtimeId, 'container-instance', containerId));
  return own !== undefined && containsRegistration(graph, own);
}
