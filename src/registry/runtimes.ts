// Adding and removing runtimes, which starts and ends watchers.
import { checkPath } from '../derive/paths.js';
import { connectEngine } from '../engines/connect.js';
import { isOnThisMachine, parseEndpoint } from '../engines/endpoint.js';
import type { EngineAddress, EngineIdentity } from '../engines/engine.js';
import type { LocalHost } from '../engines/local-host.js';
import type { GraphReader } from '../graph/graph.js';
import { atMostOne, required } from '../graph/refs.js';
import { descendantsOf } from '../graph/traversal.js';
import type { Draft } from '../ledger/draft.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { isA, type Runtime } from '../model/resource.js';
import type { EngineType } from '../model/vocabulary.js';
import { errand } from '../peers/errands.js';
import { hostSubject, runtimeSubject, serverSubject } from '../peers/subjects.js';
import type { Peer } from '../store/commons.js';
import {
  createRuntime,
  findRuntime,
  reachable,
  reviseRuntime,
  vantageOf,
  whereaboutsOf,
} from '../sync/runtime-rows.js';
import { forget, optionalText, register, type Labelling } from './registration.js';
import type { Workplace } from './workplace.js';

export interface RuntimeSpec {
  readonly engineType: EngineType;
  readonly socketPath?: string | null;
  readonly endpoint?: string | null;
  readonly version?: string | null;
  readonly tlsDirectory?: string | null;
  readonly host?: string | null;
}

const HANDSHAKE_TIMEOUT_MS = 10_000;

const ADD = errand('addRuntime', addHere);
const REMOVE = errand('removeRuntime', removeHere);
export const RUNTIME_ERRANDS = [ADD, REMOVE];

/** Gives its id. A socket is meant from the server on `spec.host`, where there is one. */
export function addRuntime(workplace: Workplace, spec: RuntimeSpec, labelling: Labelling): Promise<string> {
  const found =
    spec.socketPath == null && spec.endpoint == null && onlyOfType(workplace.ledger.graph, spec.engineType);
  const host = found ? found.facts.vantage.host : spec.host?.trim();
  const address = addressOf(workplace.ledger.graph, spec);
  const isElsewhere = host && address && isOnThisMachine(address.endpoint) && !workplace.host.is(host);
  // Here the same socket's path would be another engine.
  if (isElsewhere && workplace.peers.isAbandoned(hostSubject(host)))
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      `The server on ${host} is not running. Start it, and try again.`,
    );
  return workplace.errands.run(isElsewhere ? [hostSubject(host)] : [], ADD, workplace, { spec, labelling });
}

export function removeRuntime(workplace: Workplace, { id, facts }: Runtime): Promise<void> {
  return workplace.errands.run(
    [runtimeSubject(id), serverSubject(facts.vantage.serverId)],
    REMOVE,
    workplace,
    id,
  );
}

async function addHere(
  { ledger, fleet, host, peers }: Workplace,
  { spec, labelling }: { spec: RuntimeSpec; labelling: Labelling },
): Promise<string> {
  const address = addressOf(ledger.graph, spec);
  const [ownHost, version] = [optionalText(spec.host, 'host'), optionalText(spec.version, 'version')];
  // The same engine may be watched already, through another endpoint.
  const identity = address ? await identify(address, host) : undefined;

  const added = await ledger.write((draft) => {
    const whereabouts = address && whereaboutsOf(address, peers.self);
    const runtime = whereabouts
      ? (findRuntime(draft, whereabouts, identity) ?? createRuntime(draft, whereabouts))
      : createUnmanaged(draft, peers.self);
    reviseRuntime(draft, runtime.id, {
      host: ownHost ?? runtime.facts.host,
      version: runtime.facts.version ?? version ?? null,
    });
    return register(draft, runtime, labelling, {
      ...(address && { address: { ...address, vantage: vantageOf(peers.self) } }),
      ...(ownHost && { host: ownHost }),
    });
  });
  await fleet.review(address);
  return added.id;
}

async function removeHere({ ledger, fleet }: Workplace, id: string): Promise<void> {
  const found = ledger.graph.get(id);
  const runtime = required(isA(found, 'container-runtime') ? found : undefined, 'runtime', id);
  if (await fleet.discovers(runtime)) return ledger.write((draft) => forget(draft, runtime));
  refuseIfHolding(ledger.graph, runtime);
  await fleet.withoutWatching(runtime, () =>
    ledger.write((draft) => {
      refuseIfHolding(draft, runtime);
      draft.remove(runtime.id);
    }),
  );
}

function refuseIfHolding(graph: GraphReader, runtime: Runtime): void {
  const held = descendantsOf(graph, runtime).filter(({ origin }) => origin === 'registered');
  const names = held.slice(0, 5).map((each) => each.name ?? displayNameOf(each));
  if (held.length > 0) {
    throw new PortolanError(
      'CONFLICT',
      `Other registrations would go with this runtime, such as ${names.join(', ')}. Remove them first.`,
    );
  }
}

/** Null for a runtime that only holds what users declare. */
function addressOf(
  graph: GraphReader,
  { engineType, socketPath, endpoint, tlsDirectory }: RuntimeSpec,
): EngineAddress | null {
  const [bySocket, byEndpoint] = [
    socketPath == null
      ? undefined
      : parseEndpoint(
          checkPath(socketPath.replace(/^\s*unix:\/\//i, ''), 'socketPath'),
          'socketPath',
          engineType,
        ),
    endpoint == null ? undefined : parseEndpoint(endpoint, 'endpoint', engineType),
  ];
  if (bySocket && byEndpoint && bySocket !== byEndpoint)
    throw badInput('endpoint', 'Give either socketPath or endpoint.');
  const given = bySocket ?? byEndpoint;
  if (given)
    return {
      engineType,
      endpoint: given,
      tlsDirectory: tlsDirectory == null ? null : checkPath(tlsDirectory, 'tlsDirectory'),
    };
  if (engineType === 'other') return null;

  const facts = onlyOfType(graph, engineType)?.facts;
  if (facts?.endpoint) return { engineType, endpoint: facts.endpoint, tlsDirectory: facts.tlsDirectory };
  throw badInput('endpoint', `No ${engineType} was found. Give its socketPath or endpoint.`);
}

function onlyOfType(graph: GraphReader, engineType: EngineType): Runtime | undefined {
  const known = graph.ofType('container-runtime').filter(({ facts }) => facts.engineType === engineType);
  return engineType === 'other'
    ? undefined
    : atMostOne(graph, engineType, known, 'Give its socketPath or endpoint.');
}

/** Undefined where it does not answer now. Its watcher will say why. */
async function identify(address: EngineAddress, host: LocalHost): Promise<EngineIdentity | undefined> {
  const connection = new AbortController();
  const engine = await connectEngine(address, {
    host,
    timeoutMs: HANDSHAKE_TIMEOUT_MS,
    signal: connection.signal,
  }).catch(() => undefined);
  connection.abort();
  return engine?.identity;
}

function createUnmanaged(draft: Draft, server: Peer): Runtime {
  const runtime = createRuntime(draft, {
    engineType: 'other',
    endpoint: null,
    socketPath: null,
    tlsDirectory: null,
    host: server.host,
    vantage: vantageOf(server),
  });
  return reviseRuntime(draft, runtime.id, reachable('unmanaged')) ?? runtime;
}
