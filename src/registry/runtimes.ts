// Adding and removing runtimes, which starts and stops endpoint watchers.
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

const ADD = defineRemoteCall('addRuntime', addLocally);
const REMOVE = defineRemoteCall('removeRuntime', removeLocally);
export const RUNTIME_CALLS = [ADD, REMOVE];

/** Returns the runtime's id. A socket path is resolved by the server on `spec.host`, if there is one. */
export function addRuntime(
  services: Services,
  spec: RuntimeSpec,
  fields: RegistrationFields,
): Promise<string> {
  const found =
    spec.socketPath == null &&
    spec.endpoint == null &&
    soleRuntimeOfType(services.changelog.graph, spec.engineType);
  const host = found ? found.facts.vantage.host : spec.host?.trim();
  const address = addressOf(services.changelog.graph, spec);
  const isOnOtherHost = host && address && isOnThisMachine(address.endpoint) && !services.host.is(host);
  // Socket paths are per host: on this one, the same path would be a different engine.
  if (isOnOtherHost && services.cluster.isAbandoned({ host }))
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      `The server on ${host} is not running. Start it, and try again.`,
    );
  return services.cluster.runOnHolder(isOnOtherHost ? { host } : {}, ADD, services, { spec, fields });
}

export function removeRuntime(services: Services, { id, facts }: Runtime): Promise<void> {
  return services.cluster.runOnHolder(
    { runtimeId: id, serverId: facts.vantage.serverId },
    REMOVE,
    services,
    id,
  );
}

async function addLocally(
  { changelog, watchers, host, cluster }: Services,
  { spec, fields }: { spec: RuntimeSpec; fields: RegistrationFields },
): Promise<string> {
  const address = addressOf(changelog.graph, spec);
  const [declaredHost, version] = [optionalText(spec.host, 'host'), optionalText(spec.version, 'version')];
  // The same engine may be watched already, through another endpoint.
  const identity = address ? await readEngineIdentity(address, host) : undefined;

  const added = await changelog.write((draft) => {
    const location = address && runtimeLocationOf(address, cluster.self);
    const runtime = location
      ? (findRuntime(draft, location, identity) ?? createRuntime(draft, location))
      : createUnmanaged(draft, cluster.self);
    reviseRuntime(draft, runtime.id, {
      host: declaredHost ?? runtime.facts.host,
      version: runtime.facts.version ?? version ?? null,
    });
    return register(draft, runtime, fields, {
      ...(address && { address: { ...address, vantage: endpointHostOf(cluster.self) } }),
      ...(declaredHost && { host: declaredHost }),
    });
  });
  await watchers.reconcile(address);
  return added.id;
}

async function removeLocally({ changelog, watchers }: Services, id: string): Promise<void> {
  const found = changelog.graph.get(id);
  const runtime = required(isA(found, 'container-runtime') ? found : undefined, 'runtime', id);
  if (await watchers.wouldDiscover(runtime)) return changelog.write((draft) => unregister(draft, runtime));
  checkNoRegisteredDescendants(changelog.graph, runtime);
  await watchers.withoutWatching(runtime, () =>
    changelog.write((draft) => {
      checkNoRegisteredDescendants(draft, runtime);
      draft.remove(runtime.id);
    }),
  );
}

function checkNoRegisteredDescendants(graph: GraphReader, runtime: Runtime): void {
  const registered = descendantsOf(graph, runtime).filter(({ origin }) => origin === 'registered');
  const names = registered.slice(0, 5).map((each) => each.name ?? displayNameOf(each));
  if (registered.length > 0) {
    throw new PortolanError(
      'CONFLICT',
      `Other registrations would go with this runtime, such as ${names.join(', ')}. Remove them first.`,
    );
  }
}

/** Null for an unmanaged runtime, which contains only what users declare. */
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

  const facts = soleRuntimeOfType(graph, engineType)?.facts;
  if (facts?.endpoint) return { engineType, endpoint: facts.endpoint, tlsDirectory: facts.tlsDirectory };
  throw badInput('endpoint', `No ${engineType} was found. Give its socketPath or endpoint.`);
}

function soleRuntimeOfType(graph: GraphReader, engineType: EngineType): Runtime | undefined {
  const known = graph.ofType('container-runtime').filter(({ facts }) => facts.engineType === engineType);
  return engineType === 'other'
    ? undefined
    : atMostOne(graph, engineType, known, 'Give its socketPath or endpoint.');
}

/** Undefined if the engine is unreachable. Its endpoint watcher reports the reason later. */
async function readEngineIdentity(
  address: EngineAddress,
  host: LocalHost,
): Promise<EngineIdentity | undefined> {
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
