import type { Collection } from '../engines/engine.js';
import { containerOf } from '../graph/inherited-state.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Resource } from '../model/resource.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import { COLLECTED_TYPES } from '../sync/inventory-rows.js';
import type { Services } from './services.js';

export type Listing = 'containers' | Collection;

const REFRESH = defineRemoteCall('refresh', async (services: Services, id: string) => {
  const resource = services.changelog.graph.get(id);
  if (resource) await refreshLocally(services, resource);
});
const LIST = defineRemoteCall(
  'list',
  async ({ watchers }: Services, { runtimeId, what }: { runtimeId: string; what: Listing }) => {
    const { sync } = watchers.connectionTo(runtimeId);
    return what === 'containers' ? sync.readNewContainers() : sync.readCollection(what);
  },
);
export const REFRESH_CALLS = [REFRESH, LIST];

/** Re-reads a runtime, or a resource that its engine reports. */
export function refreshFromEngine(services: Services, { id, runtimeId }: Resource): Promise<void> {
  return services.cluster.runOnHolder({ runtimeId: runtimeId ?? id }, REFRESH, services, id);
}

/** Finds a resource that was just created and whose event has not arrived yet. */
export function relist(services: Services, runtimeId: string, what: Listing): Promise<void> {
  return services.cluster.runOnHolder({ runtimeId }, LIST, services, { runtimeId, what });
}

async function refreshLocally({ changelog, watchers }: Services, resource: Resource): Promise<void> {
  const { sync } = watchers.connectionTo(resource.runtimeId ?? resource.id);
  if (isA(resource, 'container-runtime')) return sync.readAll({ infersEvents: true });
  const container = containerOf(changelog.graph, resource);
  if (container?.missing) return sync.readNewContainers();

  const collection = (Object.keys(COLLECTED_TYPES) as Collection[]).find(
    (each) => COLLECTED_TYPES[each] === resource.type,
  );
  const containerId = container?.facts.containerId ?? '';
  await (collection ? sync.readCollection(collection) : sync.readContainer(containerId));
  // The sync does not throw on a failed read: it records the failure and retries later.
  const failure = sync.failureOf(collection ?? containerId);
  if (failure) throw new PortolanError('ENGINE_UNREACHABLE', failure);
  watchers.connectionTo(resource.runtimeId);
}
