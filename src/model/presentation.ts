// How each type is presented: its display name, its location and its `properties`.
import { engineNameOf } from './engine-names.js';
import type { FactsByType, PortFacts } from './facts.js';
import { engineIdOf } from './ids.js';
import type { Resource, ResourceOf } from './resource.js';
import type { EngineType, ResourceType } from './vocabulary.js';

/** The values that a resource inherits from its runtime. */
export interface InheritedProperties {
  readonly engineType: EngineType | null;
  readonly host: string | null;
}

interface Presentation<Facts> {
  readonly displayName: (facts: Facts) => string;
  readonly location?: (facts: Facts) => string | null;
  /** Each property is one fact, or is computed. */
  readonly properties: Readonly<
    Record<string, (keyof Facts & string) | ((facts: Facts, inherited: InheritedProperties) => unknown)>
  >;
}

const engine_type = (_: unknown, { engineType }: InheritedProperties): unknown => engineType;
const host = (_: unknown, inherited: InheritedProperties): unknown => inherited.host;
const path = (facts: { path: string }): string => facts.path;

function describePort({ hostIp, hostPort, containerPort, protocol }: PortFacts): string {
  const address = hostIp?.includes(':') ? `[${hostIp}]` : hostIp;
  return `${address ? `${address}:` : ''}${hostPort ?? '?'}->${containerPort}/${protocol}`;
}

const PRESENTATIONS: { readonly [T in ResourceType]: Presentation<FactsByType[T]> } = {
  'container-runtime': {
    displayName: (facts) => `${engineNameOf(facts)} on ${facts.host}`,
    location: (facts) => facts.endpoint,
    properties: {
      engine_type: 'engineType',
      socket_path: 'socketPath',
      endpoint: 'endpoint',
      version: 'version',
      api_version: 'apiVersion',
    },
  },
  'container-image': {
    displayName: (facts) => facts.tags[0] ?? facts.imageId?.replace('sha256:', '').slice(0, 12) ?? 'image',
    properties: {
      image_ref: (facts) => facts.tags[0] ?? null,
      digest: 'digest',
      engine_type,
      architecture: 'architecture',
      os: 'os',
      size_bytes: 'sizeBytes',
      created_at: 'engineCreatedAt',
      labels: 'labels',
    },
  },
  'container-instance': {
    displayName: (facts) => facts.containerName,
    properties: {
      container_id: (facts) => facts.containerId && engineIdOf(facts.containerId),
      name: 'containerName',
      state: 'state',
      image_ref: 'imageRef',
      engine_type,
      pid: 'pid',
      created_at: 'engineCreatedAt',
      labels: 'labels',
      hostname: 'hostname',
      working_dir: 'workingDir',
    },
  },
  'container-mount': {
    displayName: (facts) => facts.target,
    location: (facts) => facts.target,
    properties: {
      source: 'source',
      target: 'target',
      mount_type: 'mountType',
      read_only: 'readOnly',
      propagation: 'propagation',
    },
  },
  'container-volume': {
    displayName: (facts) => facts.volumeName,
    location: (facts) => facts.mountPoint,
    properties: {
      volume_name: 'volumeName',
      driver: 'driver',
      mount_point: 'mountPoint',
      engine_type,
      labels: 'labels',
      scope: 'scope',
    },
  },
  'container-exec-env': {
    displayName: () => 'exec-env',
    properties: {
      path_dirs: 'pathDirs',
      env_vars: 'envVars',
      shell: 'shell',
      os: 'os',
      architecture: 'architecture',
      user: 'user',
      working_dir: 'workingDir',
    },
  },
  'container-network': {
    displayName: (facts) => facts.networkName,
    properties: {
      network_name: 'networkName',
      driver: 'driver',
      subnet: (facts) => facts.subnets[0]?.cidr ?? null,
      gateway: (facts) => facts.subnets[0]?.gateway ?? null,
      scope: 'scope',
    },
  },
  'container-port': {
    displayName: describePort,
    properties: {
      container_port: 'containerPort',
      host_port: 'hostPort',
      host_ip: 'hostIp',
      protocol: 'protocol',
    },
  },
  executable: {
    displayName: path,
    location: path,
    properties: {
      path: 'path',
      name: 'command',
      version: 'version',
      interpreter: 'interpreter',
      content_hash: 'contentHash',
    },
  },
  'fs-directory': { displayName: path, location: path, properties: { path: 'path', host } },
  'fs-file': {
    displayName: path,
    location: path,
    properties: { path: 'path', host, size_bytes: 'sizeBytes' },
  },
  directory: { displayName: (facts) => facts.label, properties: {} },
  file: { displayName: (facts) => facts.label, properties: {} },
  tool: {
    displayName: (facts) => facts.requirements.map(({ command }) => command).join(', '),
    properties: { kind: 'kind', requirements: 'requirements' },
  },
};

export function displayNameOf<T extends ResourceType>({ type, facts }: ResourceOf<T>): string {
  return PRESENTATIONS[type].displayName(facts);
}

export function locationOf<T extends ResourceType>({ type, facts }: ResourceOf<T>): string | null {
  return PRESENTATIONS[type].location?.(facts) ?? null;
}

export function contentHashOf({ facts }: Resource): string | null {
  return 'contentHash' in facts ? facts.contentHash : null;
}

export function propertyNamesOf(type: ResourceType): string[] {
  return Object.keys(PRESENTATIONS[type].properties);
}

export function propertiesOf<T extends ResourceType>(
  { type, facts }: ResourceOf<T>,
  inherited: InheritedProperties,
): Record<string, unknown> {
  const { properties }: Presentation<FactsByType[T]> = PRESENTATIONS[type];
  return Object.fromEntries(
    Object.entries(properties).map(([name, source]) => [
      name,
      typeof source === 'function' ? source(facts, inherited) : facts[source],
    ]),
  );
}
