import type { Collection } from '../engines/engine.js';
import { containerOf } from '../graph/standing.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Resource } from '../model/resource.js';
import { errand } from '../peers/errands.js';
import { runtimeSubject } from '../peers/subjects.js';
import { COLLECTED_TYPES } from '../sync/observe-collection.js';
import type { Workplace } from './workplace.js';

export type Listing = 'containers' | Collection;

const REFRESH = errand('refresh', async (workplace: Workplace, id: string) => {
  const resource = workplace.ledger.graph.get(id);
  if (resource) await refreshHere(workplace, resource);
});
const LIST = errand(
  'list',
  async ({ fleet }: Workplace, { runtimeId, what }: { runtimeId: string; what: Listing }) => {
    const { mirror } = fleet.sessionOf(runtimeId);
    return what === 'containers' ? mirror.readNewContainers() : mirror.readCollection(what);
  },
);
export const REFRESH_ERRANDS = [REFRESH, LIST];

/** Reads a runtime, or something that an engine reports, again. */
export function refreshFromEngine(workplace: Workplace, { id, runtimeId }: Resource): Promise<void> {
  return workplace.errands.run([runtimeSubject(runtimeId ?? id)], REFRESH, workplace, id);
}

/** Finds what was made a moment ago, with its event still on the way. */
export function listAgain(workplace: Workplace, runtimeId: string, what: Listing): Promise<void> {
  return workplace.errands.run([runtimeSubject(runtimeId)], LIST, workplace, { runtimeId, what });
}

async function refreshHere({ ledger, fleet }: Workplace, resource: Resource): Promise<void> {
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
