// The changes that a runtime's own row goes through.
import { doorOf, isOnThisMachine, remoteHostOf, socketPathOf } from '../engines/endpoint.js';
import type { EngineAddress, EngineIdentity } from '../engines/engine.js';
import type { GraphReader } from '../graph/graph.js';
import type { Draft } from '../ledger/draft.js';
import { holdsRegistration } from '../ledger/retire.js';
import type { RuntimeFacts, Vantage } from '../model/facts.js';
import { isSameHost } from '../model/hosts.js';
import { newId } from '../model/ids.js';
import { isA, type Runtime } from '../model/resource.js';
import type { Peer } from '../store/commons.js';

export type Whereabouts = Pick<
  RuntimeFacts,
  'engineType' | 'endpoint' | 'socketPath' | 'tlsDirectory' | 'host' | 'vantage'
>;

export function vantageOf({ id, host }: Peer): Vantage {
  return { serverId: id, host };
}

export function whereaboutsOf(address: EngineAddress, server: Peer): Whereabouts {
  const { engineType, endpoint, tlsDirectory } = address;
  return {
    engineType,
    endpoint,
    tlsDirectory,
    socketPath: socketPathOf(endpoint),
    host: remoteHostOf(endpoint) ?? server.host,
    vantage: vantageOf(server),
  };
}

type Door = Pick<Whereabouts, 'engineType' | 'endpoint' | 'vantage'>;

/** Whether its endpoint leads to the same place from `other`. A server stays itself when its host is renamed. */
export function isSeenFrom({ endpoint, vantage }: Door, other: Vantage): boolean {
  const isNear = vantage.serverId === other.serverId || isSameHost(vantage.host, other.host);
  return isNear || (endpoint !== null && !isOnThisMachine(endpoint));
}

/** Where it last answered, and where a user said that it is. */
export function isAt({ facts, declared }: Runtime, door: Door): boolean {
  return [facts, declared.address].some(
    (each) => each && doorOf(each) === doorOf(door) && isSeenFrom(each, door.vantage),
  );
}

export function runtimesAt(graph: GraphReader, door: Door): Runtime[] {
  return graph.ofType('container-runtime').filter((runtime) => isAt(runtime, door));
}

/** A runtime's identity is settled by `adoptRuntime`, so its key only has to be unique. */
export function createRuntime(draft: Draft, whereabouts: Whereabouts, id?: string): Runtime {
  const facts: RuntimeFacts = {
    ...whereabouts,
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
  whereabouts: Whereabouts,
  identity: EngineIdentity,
  idIfNew: string,
): { isNew: boolean; wasOurs: boolean } {
  const { id, facts, declared } =
    findRuntime(draft, whereabouts, identity) ?? createRuntime(draft, whereabouts, idIfNew);
  const isNew = facts.fingerprint === null;
  const wasOurs = facts.vantage.serverId === whereabouts.vantage.serverId;
  // An engine does not move to another host by being taken over from afar.
  const staysPut =
    !isNew && whereabouts.socketPath === null && (!wasOurs || facts.endpoint === whereabouts.endpoint);
  reviseRuntime(draft, id, {
    ...whereabouts,
    host: declared.host ?? (staysPut ? facts : whereabouts).host,
    ...identity,
    ...(isNew && reachable('syncing')),
  });
  displaceRuntimes(draft, whereabouts, identity);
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
  if (runtime.facts.fingerprint === null && !holdsRegistration(draft, runtime)) draft.remove(runtime.id);
  else markUnreachable(draft, runtime, problem);
}

export function markUnreachable(draft: Draft, { id, facts }: Runtime, problem: string): void {
  const unreachableSince = facts.unreachableSince ?? draft.now;
  reviseRuntime(draft, id, { connection: 'unreachable', problem, unreachableSince, notices: [] });
}

export function reachable(connection: 'syncing' | 'live' | 'unmanaged'): Partial<RuntimeFacts> {
  return { connection, problem: null, unreachableSince: null };
}
