import type { FactsByType, StoredLabels, EndpointHost } from './facts.js';
import type { Edge } from './link.js';
import type { EngineType, Origin, ResourceType, SandboxStrategy } from './vocabulary.js';

/** Values given at registration that must survive changes to the resource's facts. */
export interface Declared {
  readonly imageRef?: string;
  readonly digest?: string;
  readonly address?: {
    readonly engineType: EngineType;
    readonly endpoint: string;
    readonly tlsDirectory: string | null;
    /** The endpoint host: the server from which `endpoint` is reached. */
    readonly vantage: EndpointHost;
  };
  readonly host?: string;
  readonly command?: string;
  readonly version?: string;
}

/** The fields that users set. Discovery never changes them. */
export interface Registration {
  readonly declared: Declared;
  readonly origin: Origin;
  readonly name: string | null;
  readonly description: string | null;
  readonly linkedProjects: readonly string[];
  readonly sandboxStrategyOverride: SandboxStrategy | null;
}

export const UNREGISTERED: Registration = {
  declared: {},
  origin: 'discovered',
  name: null,
  description: null,
  linkedProjects: [],
  sandboxStrategyOverride: null,
};

/** The current state of one resource, as its source reports it. */
export interface ResourceInput<T extends ResourceType> {
  readonly type: T;
  /** The natural key. It is the same on every observation, which keeps the resource's id stable. */
  readonly key: string;
  /** The runtime that it belongs to. Null for a runtime itself and for resources outside any runtime. */
  readonly runtimeId: string | null;
  readonly facts: FactsByType[T];
  readonly edges: readonly Edge[];
}

export interface ResourceOf<T extends ResourceType> extends ResourceInput<T>, Registration {
  readonly id: string;
  /** Registered, but not at its source now. */
  readonly missing: boolean;
  readonly createdAt: string;
  readonly updatedAt: string;
}

/** An immutable value: a change makes a copy. */
export type Resource<T extends ResourceType = ResourceType> = { [P in T]: ResourceOf<P> }[T];

export type Runtime = Resource<'container-runtime'>;
export type Image = Resource<'container-image'>;
export type Container = Resource<'container-instance'>;
export type Mount = Resource<'container-mount'>;
export type Volume = Resource<'container-volume'>;
export type ExecEnv = Resource<'container-exec-env'>;
export type Network = Resource<'container-network'>;
export type Port = Resource<'container-port'>;

export type Directory = Resource<'fs-directory'>;
export type File = Resource<'fs-file'>;
export type Executable = Resource<'executable'>;
export type Tool = Resource<'tool'>;
export type FsEntry = Directory | File;

export function isFsEntry(resource: Resource | null | undefined): resource is FsEntry {
  return resource?.type === 'fs-directory' || resource?.type === 'fs-file';
}

export function isA<T extends ResourceType>(
  resource: Resource | null | undefined,
  type: T,
): resource is Resource & Resource<T> {
  return resource?.type === type;
}

/** The key of the resource of `type` that is named `localName` within `ownerId`. */
export function naturalKey(ownerId: string, type: ResourceType, localName = ''): string {
  return `${ownerId}/${type}/${localName}`;
}

export function labelsOf(resource: Resource): StoredLabels | undefined {
  return 'labels' in resource.facts ? resource.facts.labels : undefined;
}

export function labelValue<Value>(labels: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}
