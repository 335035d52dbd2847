// Compares a recreated container with the one that was asked for.
import { isDeepStrictEqual } from 'node:util';
import type { Details } from './container-config.js';
import { hasOwnNetworks } from './networks.js';
import { umaskOf, type PodmanInspect } from './podman-inspect.js';
import { environmentOf } from './podman-secrets.js';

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
  'MacAddress',
  'Links',
]);

/** The names of the settings that differ between the original and the copy. */
export function changedSettings(original: Details, copy: Details): string[] {
  // In another's namespace, a container lists that one's networks, and only while it runs.
  const withNetworks = hasOwnNetworks((original.native ?? original.inspect).HostConfig.NetworkMode);
  const [before, after] = [settingsOf(original, withNetworks), settingsOf(copy, withNetworks)];
  return Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]));
}

function settingsOf({ inspect, native }: Details, withNetworks: boolean): Record<string, unknown> {
  const { Config, HostConfig } = native ?? inspect;
  const settings = Object.entries({ ...Config, ...HostConfig }).filter(([name]) => !UNCOMPARED.has(name));
  const mounts = inspect.Mounts.map(({ Type, Name, Destination, RW }) =>
    [Type, Name, Destination, RW].join(),
  );
  const networks = withNetworks && inspect.NetworkSettings.Networks.map(([name]) => name);
  const command = JSON.stringify([inspect.Path, ...inspect.Args]);
  const capabilities = native && { effective: native.EffectiveCaps, bounding: native.BoundingCaps };
  const all = {
    ...Object.fromEntries(settings),
    ...(native && podmanSettingsOf(native)),
    mounts,
    networks,
    command,
    capabilities,
  };
  return normalizeSetting(all, inspect.Id) as Record<string, unknown>;
}

function podmanSettingsOf(native: PodmanInspect): object {
  return {
    // Podman adds to the environment when the container starts.
    Env: Object.entries(environmentOf(native))
      .filter(([name]) => !/^(HOME|HOSTNAME|TERM)$/.test(name))
      .map((pair) => pair.join('=')),
    Umask: umaskOf(native),
    Secrets: native.Config.Secrets?.map(({ Name, UID, GID, Mode }) => [Name, UID, GID, Mode].join()),
  };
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
