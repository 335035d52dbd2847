// The changes that a runtime's own row goes through.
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

type Door = Pick<RuntimeLocation, 'engineType' | 'endpoint' | 'vantage'>;

/** Whether its endpoint leads to the same place from `other`. A server stays itself when its host is renamed. */
export function isSeenFrom({ endpoint, vantage }: Door, other: EndpointHost): boolean {
  const isNear = vantage.serverId === other.serverId || isSameHost(vantage.host, other.host);
  return isNear || (endpoint !== null && !isOnThisMachine(endpoint));
}

/** Where it last answered, and where a user said that it is. */
export function isAt({ facts, declared }: Runtime, door: Door): boolean {
  return [facts, declared.address].some(
    (each) => each && endpointKey(each) === endpointKey(door) && isSeenFrom(each, door.vantage),
  );
}

export function runtimesAt(graph: GraphReader, door: Door): Runtime[] {
  return graph.ofType('container-runtime').filter((runtime) => isAt(runtime, door));
}

/** A runtime's identity is settled by `adoptRuntime`, so its key only has to be unique. */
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
  return draft.observe({ type: 'container-runtime', key: newId(), runtimeId: null, facts, edges: [] }, id);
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
  door: Door,
  identity: EngineIdentity | undefined,
): Runtime | undefined {
  const same = graph
    .ofType('container-runtime')
    .find(({ facts }) => facts.fingerprint === identity?.fingerprint);
  // Two machines may have one name, so another server's engine behind the same socket path is not this one reinstalled.
  const mayBeIt = ({ facts, declared }: Runtime): boolean =>
    !identity ||
    declared.address !== undefined ||
    facts.fingerprint === null ||
    facts.socketPath === null ||
    facts.vantage.serverId === door.vantage.serverId;
  return same ?? runtimesAt(graph, door).find(mayBeIt);
}

/** For an engine that has just answered. What was unreachable stays so until it has been listed. */
export function adoptRuntime(
  draft: Draft,
  location: RuntimeLocation,
  identity: EngineIdentity,
  idIfNew: string,
): { isNew: boolean; wasOurs: boolean } {
  const { id, facts, declared } =
    findRuntime(draft, location, identity) ?? createRuntime(draft, location, idIfNew);
  const isNew = facts.fingerprint === null;
  const wasOurs = facts.vantage.serverId === location.vantage.serverId;
  // An engine does not move to another host by being taken over from afar.
  const staysPut =
    !isNew && location.socketPath === null && (!wasOurs || facts.endpoint === location.endpoint);
  reviseRuntime(draft, id, {
    ...location,
    host: declared.host ?? (staysPut ? facts : location).host,
    ...identity,
    ...(isNew && reachable('syncing')),
  });
  displaceRuntimes(draft, location, identity);
  return { isNew, wasOurs };
}

/** Deals with the rows at an endpoint where a different engine has answered. */
export function displaceRuntimes(draft: Draft, door: Door, { fingerprint }: EngineIdentity): void {
  for (const runtime of runtimesAt(draft, door)) {
    // What another server watches is for it to judge.
    if (runtime.facts.fingerprint === fingerprint || runtime.facts.vantage.serverId !== door.vantage.serverId)
      continue;
    abandonRuntime(draft, runtime, `${door.endpoint} now leads to an engine that is another runtime.`);
  }
}

/** For a row that nothing watches any more. One whose engine never answered has nothing worth keeping. */
export function abandonRuntime(draft: Draft, runtime: Runtime, problem: string): void {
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
