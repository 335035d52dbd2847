import type { Collection } from '../engines/engine.js';
import { containerOf } from '../graph/standing.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Resource } from '../model/resource.js';
import { COLLECTED_TYPES } from '../sync/observe-collection.js';
import type { Workplace } from './workplace.js';

/** Reads a runtime, or something that an engine reports, again. */
export async function refreshFromEngine({ ledger, fleet }: Workplace, resource: Resource): Promise<void> {
  const { mirror } = fleet.sessionOf(resource.runtimeId ?? resource.id);
  if (isA(resource, 'container-runtime')) return mirror.readAll({ infers: true });
  const container = containerOf(ledger.graph, resource);
  if (container?.missing) return mirror.readNewContainers();

  const collection = (Object.keys(COLLECTED_TYPES) as Collection[]).find(
    (each) => COLLECTED_TYPES[each] === resource.type,
  );
  const containerId = container?.facts.containerId ?? '';
  await (collection ? mirror.readCollection(collection) : mirror.readContainer(containerId));
  // The mirror keeps a failure to itself, and tries again later.
  const failure = mirror.failureOf(collection ?? containerId);
  if (failure) throw new PortolanError('ENGINE_UNREACHABLE', failure);
  fleet.sessionOf(resource.runtimeId);
}
