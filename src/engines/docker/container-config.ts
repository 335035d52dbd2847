// Converts a container's inspect reply to the request that recreates it.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { SNAPSHOT_LABEL, type ContainerConfig, type RunState } from '../snapshot-driver.js';
import type { PodmanInspect } from './podman-inspect.js';
import { entriesOf, listOf, optionalText } from '../reply-schemas.js';

const Endpoint = z.object({
  IPAMConfig: z.looseObject({}).nullish(),
  Links: z.array(z.string()).nullish(),
  Aliases: z.array(z.string()).nullish(),
  DriverOpts: z.looseObject({}).nullish(),
  GwPriority: z.number().optional(),
});

/** Loose, because every setting has to be passed back to the engine, also those of engines newer than this code. */
export const FullInspect = z.object({
  Id: z.string(),
  Name: z.string(),
  Image: z.string(),
  Path: z.string(),
  Args: listOf(z.string()),
  State: z.object({ Status: z.string() }),
  Config: z.looseObject({ Labels: z.record(z.string(), z.string()).nullish() }),
  HostConfig: z.looseObject({
    AutoRemove: z.boolean().optional(),
    NetworkMode: z.string(),
    Binds: z.array(z.string()).nullish(),
    Mounts: z
      .array(z.looseObject({ Type: z.string(), Target: z.string(), Source: z.string().optional() }))
      .nullish(),
    Tmpfs: z.record(z.string(), z.string()).nullish(),
  }),
  Mounts: listOf(
    z.object({ Type: z.string(), Name: optionalText, Destination: z.string(), RW: z.boolean() }),
  ),
  NetworkSettings: z.object({ Networks: entriesOf(Endpoint) }),
});
export type FullInspect = z.infer<typeof FullInspect>;

export interface Details {
  readonly inspect: FullInspect;
  /** Podman's own inspect, which has the settings that Docker's API lacks. */
  readonly native: PodmanInspect | null;
}

const STATES: Readonly<Record<string, RunState>> = {
  running: 'running',
  restarting: 'running',
  stopping: 'running',
  paused: 'paused',
};
const normalizePath = (target = ''): string => posix.resolve('/', target);

export function toContainerConfig(details: Details): ContainerConfig {
  const { Id, Name, State, HostConfig, Mounts } = details.inspect;
  return {
    containerId: Id,
    name: Name.replace(/^\//, ''),
    state: STATES[State.Status] ?? 'stopped',
    whyNotStopped: HostConfig.AutoRemove ? 'it was run with --rm, so stopping it would delete it' : null,
    mountTargets: [...Mounts.map(({ Destination }) => Destination), ...Object.keys(HostConfig.Tmpfs ?? {})],
    volumes: Mounts.flatMap(({ Type, Name: volume }) => (Type === 'volume' && volume ? [volume] : [])),
    details,
  };
}

export function createRequestOf({ inspect }: Details, image: string, snapshotName: string): object {
  const { Hostname, Domainname, ...config } = inspect.Config;
  const { NetworkMode, UTSMode } = inspect.HostConfig;
  const sharesHostname = NetworkMode.startsWith('container:') || UTSMode === 'host';
  return {
    ...config,
    ...(!sharesHostname && { Hostname, Domainname }),
    Image: image,
    Labels: { ...config.Labels, [SNAPSHOT_LABEL]: snapshotName },
    HostConfig: withVolumesByName(inspect),
  };
}

/** An anonymous volume would come back as a new and empty one. */
function withVolumesByName({ HostConfig, Mounts }: FullInspect): object {
  const volumeAt = (target: string): string | undefined =>
    Mounts.find(({ Destination }) => normalizePath(Destination) === normalizePath(target))?.Name ?? undefined;
  const mounts = HostConfig.Mounts?.map((mount) =>
    mount.Type === 'volume' && !mount.Source ? { ...mount, Source: volumeAt(mount.Target) } : mount,
  );
  const binds = HostConfig.Binds?.filter((bind) => bind.includes(':'));
  const named = new Set([
    ...(mounts ?? []).map(({ Target }) => normalizePath(Target)),
    ...(binds ?? []).map((bind) => normalizePath(bind.split(':')[1])),
  ]);
  const anonymous = Mounts.filter(
    ({ Type, Destination }) => Type === 'volume' && !named.has(normalizePath(Destination)),
  );
  const added = anonymous.map(({ Name, Destination, RW }) => `${Name}:${Destination}${RW ? '' : ':ro'}`);
  return { ...HostConfig, Mounts: mounts, Binds: added.length > 0 ? [...(binds ?? []), ...added] : binds };
}

/** Each network with its endpoint settings. The network that NetworkMode names comes first. */
export function endpointsOf({ inspect }: Details): [string, object][] {
  const { NetworkMode } = inspect.HostConfig;
  if (/^(host|none|container:.*)$/.test(NetworkMode)) return [];
  const isFirst = (name: string): boolean =>
    name === NetworkMode || (NetworkMode === 'default' && name === 'bridge');
  // The engine adds the short id as an alias by itself, and old ones would pile up.
  return inspect.NetworkSettings.Networks.toSorted(([a], [b]) => Number(isFirst(b)) - Number(isFirst(a))).map(
    ([name, endpoint]) => [
      name,
      { ...endpoint, Aliases: endpoint.Aliases?.filter((alias) => alias !== inspect.Id.slice(0, 12)) },
    ],
  );
}

/** Settings that must differ, that are compared in another form, or that only record how the container was created. */
const UNCOMPARED = new Set([
  'Image',
  'Hostname',
  'Labels',
  'Volumes',
  'Binds',
  'Mounts',
  'CreateCommand',
  'Annotations',
  'ContainerIDFile',
  'ConsoleSize',
  'AttachStdin',
  'AttachStdout',
  'AttachStderr',
  'StdinOnce',
  'sdNotifySocket',
]);

/** The names of the settings that differ between the original and the copy. */
export function changedSettings(original: Details, copy: Details): string[] {
  const [before, after] = [settingsOf(original), settingsOf(copy)];
  return Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]));
}

function settingsOf({ inspect, native }: Details): Record<string, unknown> {
  const { Config, HostConfig } = native ?? inspect;
  const settings = Object.entries({ ...Config, ...HostConfig }).filter(([name]) => !UNCOMPARED.has(name));
  const mounts = inspect.Mounts.map(({ Type, Name, Destination, RW }) =>
    [Type, Name, Destination, RW].join(),
  );
  const networks = inspect.NetworkSettings.Networks.map(([name]) => name);
  const command = JSON.stringify([inspect.Path, ...inspect.Args]);
  const capabilities = native && { effective: native.EffectiveCaps, bounding: native.BoundingCaps };
  const all = { ...Object.fromEntries(settings), mounts, networks, command, capabilities };
  return normalizeSetting(all, inspect.Id) as Record<string, unknown>;
}

/** Removes irrelevant differences: order, the ways to write an empty value, and the container's id. */
function normalizeSetting(value: unknown, id: string): unknown {
  if (typeof value === 'string')
    return value.startsWith('HOSTNAME=') || value.includes(id) ? undefined : value || undefined;
  if (typeof value !== 'object' || value === null) return value || undefined;
  const entries = Object.entries(value)
    .map(([name, each]) => [name, normalizeSetting(each, id)] as const)
    .filter(([, each]) => each !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value)
    ? entries.map(([, each]) => JSON.stringify(each)).toSorted()
    : Object.fromEntries(entries);
}
