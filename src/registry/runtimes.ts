// Adding and removing runtimes, which starts and ends watchers.
import { checkPath } from '../derive/paths.js';
import { connectEngine } from '../engines/connect.js';
import { isOnThisMachine, parseEndpoint } from '../engines/endpoint.js';
import type { EngineIdentity } from '../engines/engine.js';
import type { EngineAddress } from '../engines/endpoint.js';
import type { LocalHost } from '../engines/local-host.js';
import type { GraphReader } from '../graph/graph.js';
import { atMostOne, required } from '../graph/refs.js';
import { descendantsOf } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { isA, type Runtime } from '../model/resource.js';
import type { EngineType } from '../model/vocabulary.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import type { ServerInfo } from '../store/cluster-store.js';
import {
  createRuntime,
  findRuntime,
  reachable,
  reviseRuntime,
  endpointHostOf,
  runtimeLocationOf,
} from '../sync/runtime-rows.js';
import { unregister, optionalText, register, type RegistrationFields } from './registration.js';
import type { Services } from './services.js';

export interface RuntimeSpec {
  readonly engineType: EngineType;
  readonly socketPath?: string | null;
  readonly endpoint?: string | null;
  readonly version?: string | null;
  readonly tlsDirectory?: string | null;
  readonly host?: string | null;
}

const HANDSHAKE_TIMEOUT_MS = 10_000;

const ADD = defineRemoteCall('addRuntime', addHere);
const REMOVE = defineRemoteCall('removeRuntime', removeHere);
export const RUNTIME_CALLS = [ADD, REMOVE];

/** Gives its id. A socket is meant from the server on `spec.host`, where there is one. */
export function addRuntime(
  services: Services,
  spec: RuntimeSpec,
  fields: RegistrationFields,
): Promise<string> {
  const found =
    spec.socketPath == null && spec.endpoint == null && onlyOfType(services.changelog.graph, spec.engineType);
  const host = found ? found.facts.vantage.host : spec.host?.trim();
  const address = addressOf(services.changelog.graph, spec);
  const isElsewhere = host && address && isOnThisMachine(address.endpoint) && !services.host.is(host);
  // Here the same socket's path would be another engine.
  if (isElsewhere && services.cluster.isAbandoned({ host }))
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      `The server on ${host} is not running. Start it, and try again.`,
    );
  return services.cluster.runOnHolder(isElsewhere ? { host } : {}, ADD, services, { spec, fields });
}

export function removeRuntime(services: Services, { id, facts }: Runtime): Promise<void> {
  return services.cluster.runOnHolder(
    { runtimeId: id, serverId: facts.vantage.serverId },
    REMOVE,
    services,
    id,
  );
}

async function addHere(
  { changelog, watchers, host, cluster }: Services,
  { spec, fields }: { spec: RuntimeSpec; fields: RegistrationFields },
): Promise<string> {
  const address = addressOf(changelog.graph, spec);
  const [ownHost, version] = [optionalText(spec.host, 'host'), optionalText(spec.version, 'version')];
  // The same engine may be watched already, through another endpoint.
  const identity = address ? await identify(address, host) : undefined;

  const added = await changelog.write((draft) => {
    const location = address && runtimeLocationOf(address, cluster.self);
    const runtime = location
      ? (findRuntime(draft, location, identity) ?? createRuntime(draft, location))
      : createUnmanaged(draft, cluster.self);
    reviseRuntime(draft, runtime.id, {
      host: ownHost ?? runtime.facts.host,
      version: runtime.facts.version ?? version ?? null,
    });
    return register(draft, runtime, fields, {
      ...(address && { address: { ...address, vantage: endpointHostOf(cluster.self) } }),
      ...(ownHost && { host: ownHost }),
    });
  });
  await watchers.review(address);
  return added.id;
}

async function removeHere({ changelog, watchers }: Services, id: string): Promise<void> {
  const found = changelog.graph.get(id);
  const runtime = required(isA(found, 'container-runtime') ? found : undefined, 'runtime', id);
  if (await watchers.discovers(runtime)) return changelog.write((draft) => unregister(draft, runtime));
  refuseIfHolding(changelog.graph, runtime);
  await watchers.withoutWatching(runtime, () =>
    changelog.write((draft) => {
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

function createUnmanaged(draft: Draft, server: ServerInfo): Runtime {
  const runtime = createRuntime(draft, {
    engineType: 'other',
    endpoint: null,
    socketPath: null,
    tlsDirectory: null,
    host: server.host,
    vantage: endpointHostOf(server),
  });
  return reviseRuntime(draft, runtime.id, reachable('unmanaged')) ?? runtime;
}
