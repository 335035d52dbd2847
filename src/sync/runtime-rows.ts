// Finds, creates and updates the `container-runtime` resources themselves.
import { endpointKey, isOnThisMachine, remoteHostOf, socketPathOf } from '../engines/endpoint.js';
import type { EngineIdentity } from '../engines/engine.js';
import type { EngineAddress } from '../engines/endpoint.js';
import type { GraphReader } from '../graph/graph.js';
import type { Draft } from '../changelog/draft.js';
import { containsRegistration } from '../changelog/resource-removal.js';
import type { RuntimeFacts, EndpointHost } from '../model/facts.js';
import { isSameHost } from '../model/hosts.js';
import { newId } from '../model/ids.js';
import { isA, type Runtime } from '../model/resource.js';
import type { ServerInfo } from '../store/cluster-store.js';

export type RuntimeLocation = Pick<
  RuntimeFacts,
  'engineType' | 'endpoint' | 'socketPath' | 'tlsDirectory' | 'host' | 'vantage'
>;

export function endpointHostOf({ id, host }: ServerInfo): EndpointHost {
  return { serverId: id, host };
}

export function runtimeLocationOf(address: EngineAddress, server: ServerInfo): RuntimeLocation {
  const { engineType, endpoint, tlsDirectory } = address;
  return {
    engineType,
    endpoint,
    tlsDirectory,
    socketPath: socketPathOf(endpoint),
    host: remoteHostOf(endpoint) ?? server.host,
    vantage: endpointHostOf(server),
  };
}

type EndpointLocation = Pick<RuntimeLocation, 'engineType' | 'endpoint' | 'vantage'>;

/** Whether the endpoint means the same on `other`: socket paths are per host. A server's id survives a host rename. */
export function isEndpointValidOn({ endpoint, vantage }: EndpointLocation, other: EndpointHost): boolean {
  const isSameMachine = vantage.serverId === other.serverId || isSameHost(vantage.host, other.host);
  return isSameMachine || (endpoint !== null && !isOnThisMachine(endpoint));
}

/** Whether the runtime last answered at this endpoint, or is registered with it. */
export function isAt({ facts, declared }: Runtime, location: EndpointLocation): boolean {
  return [facts, declared.address].some(
    (each) =>
      each && endpointKey(each) === endpointKey(location) && isEndpointValidOn(each, location.vantage),
  );
}

export function runtimesAt(graph: GraphReader, location: EndpointLocation): Runtime[] {
  return graph.ofType('container-runtime').filter((runtime) => isAt(runtime, location));
}

/** `storeEngineIdentity` matches engines to runtimes, so the key only has to be unique. */
export function createRuntime(draft: Draft, location: RuntimeLocation, id?: string): Runtime {
  const facts: RuntimeFacts = {
    ...location,
    fingerprint: null,
    version: null,
    apiVersion: null,
    connection: 'syncing',
    problem: null,
    unreachableSince: null,
    notices: [],
  };
  return draft.upsert({ type: 'container-runtime', key: newId(), runtimeId: null, facts, edges: [] }, id);
}

export function reviseRuntime(draft: Draft, id: string, changes: Partial<RuntimeFacts>): Runtime | undefined {
  const runtime = draft.get(id);
  return isA(runtime, 'container-runtime')
    ? draft.revise(runtime, { facts: { ...runtime.facts, ...changes } })
    : undefined;
}

/** An engine's row: the one with its fingerprint, else the one at its endpoint. */
export function findRuntime(
  graph: GraphReader,
  location: EndpointLocation,
  identity: EngineIdentity | undefined,
): Runtime | undefined {
  const same = graph
    .ofType('container-runtime')
    .find(({ facts }) => facts.fingerprint === identity?.fingerprint);
  // Two machines may have one name, so another server's engine behind the same socket path is not this one reinstalled.
  const mayBeSameEngine = ({ facts, declared }: Runtime): boolean =>
    !identity ||
    declared.address !== undefined ||
    facts.fingerprint === null ||
    facts.socketPath === null ||
    facts.vantage.serverId === location.vantage.serverId;
  return same ?? runtimesAt(graph, location).find(mayBeSameEngine);
}

/** Stores the identity of an engine that has just answered. An unreachable runtime stays so until it has been listed. */
export function storeEngineIdentity(
  draft: Draft,
  location: RuntimeLocation,
  identity: EngineIdentity,
  idIfNew: string,
): { isNew: boolean; wasLastWatchedHere: boolean } {
  const { id, facts, declared } =
    findRuntime(draft, location, identity) ?? createRuntime(draft, location, idIfNew);
  const isNew = facts.fingerprint === null;
  const wasLastWatchedHere = facts.vantage.serverId === location.vantage.serverId;
  // A takeover through a remote endpoint does not change the engine's host.
  const keepsHost =
    !isNew && location.socketPath === null && (!wasLastWatchedHere || facts.endpoint === location.endpoint);
  reviseRuntime(draft, id, {
    ...location,
    host: declared.host ?? (keepsHost ? facts : location).host,
    ...identity,
    ...(isNew && reachable('syncing')),
  });
  abandonReplacedRuntimes(draft, location, identity);
  return { isNew, wasLastWatchedHere };
}

/** Abandons the runtimes at an endpoint where a different engine has answered. */
export function abandonReplacedRuntimes(
  draft: Draft,
  location: EndpointLocation,
  { fingerprint }: EngineIdentity,
): void {
  for (const runtime of runtimesAt(draft, location)) {
    // Leave the runtimes that another server watches to that server.
    if (
      runtime.facts.fingerprint === fingerprint ||
      runtime.facts.vantage.serverId !== location.vantage.serverId
    )
      continue;
    removeOrMarkUnreachable(
      draft,
      runtime,
      `${location.endpoint} now leads to an engine that is another runtime.`,
    );
  }
}

/** Marks a runtime that is no longer watched unreachable, or removes it if it never answered and has no registration. */
export function removeOrMarkUnreachable(draft: Draft, runtime: Runtime, problem: string): void {
  if (runtime.facts.fingerprint === null && !containsRegistration(draft, runtime)) draft.remove(runtime.id);
  else markUnreachable(draft, runtime, problem);
}

export function markUnreachable(draft: Draft, { id, facts }: Runtime, problem: string): void {
  const unreachableSince = facts.unreachableSince ?? draft.now;
  reviseRuntime(draft, id, { connection: 'unreachable', problem, unreachableSince, notices: [] });
}

export function reachable(connection: 'syncing' | 'live' | 'unmanaged'): Partial<RuntimeFacts> {
  return { connection, problem: null, unreachableSince: null };
}
