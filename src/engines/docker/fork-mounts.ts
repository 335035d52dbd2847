// Reads a container's volumes and bind mounts, and replaces them with those of a fork.
import { posix } from 'node:path';
import type { ForkMount, StorageMount } from '../snapshot-driver.js';
import type { Details } from './container-config.js';
import type { Dialect } from './handshake.js';
import { backingPathOf } from './inventory.js';
import { parseSource } from './mounts.js';

interface VolumeDefinition {
  readonly Driver: string;
  readonly DriverOpts: Parameters<typeof backingPathOf>[0]['Options'];
}

/** Others, such as Podman's `U` and `upperdir`, make the engine write. */
const HARMLESS_OPTIONS = new Set(['nosuid', 'nodev', 'noexec', 'exec']);

const isStorage = ({ Type }: { Type: string }): boolean => Type === 'volume' || Type === 'bind';
const isSameTarget = (a: string, b: string): boolean => posix.resolve('/', a) === posix.resolve('/', b);

/** The parts of its `-v` flag. Version 0.1.0 stored a bind mount's source only there. */
function bindAt({ HostConfig }: Details['inspect'], target: string): string[] | undefined {
  return HostConfig.Binds?.map((bind) => bind.split(':')).find(([, at = '']) => isSameTarget(at, target));
}

export function listMounts(
  { inspect, native }: Details,
  dialect: Dialect,
  volumes: Readonly<Record<string, object>>,
): StorageMount[] {
  return inspect.Mounts.filter(isStorage).map(({ Type, Name, Source, Destination: target, RW }) => {
    const setting = inspect.HostConfig.Mounts?.find(({ Target }) => isSameTarget(Target, target));
    const subpath =
      native?.Mounts.find(({ Destination }) => Destination === target)?.SubPath ||
      (setting?.VolumeOptions as { Subpath?: string } | undefined)?.Subpath ||
      undefined;
    const volume = volumes[Name ?? ''] as VolumeDefinition | undefined;
    const path =
      Type === 'bind'
        ? (Source ?? setting?.Source ?? bindAt(inspect, target)?.[0])
        : volume && backingPathOf({ ...volume, Options: volume.DriverOpts });
    const common = { target, isReadOnly: !RW };
    return path
      ? { ...common, type: 'bind', source: posix.join(parseSource(path, dialect).path, subpath ?? '') }
      : { ...common, type: 'volume', source: Name ?? '', subpath };
  });
}

export function withForkMounts(details: Details, mounts: readonly ForkMount[]): Details {
  const { inspect, native } = details;
  const pointOf = ({ type, source, target, isReadOnly }: ForkMount) => ({
    Type: type,
    Name: type === 'volume' ? source : null,
    Source: source,
    Destination: target,
    RW: !isReadOnly,
  });
  // The copy is new, so it lacks the SELinux label that the original may have been given.
  const isRelabelled = ({ type, target, isCopy }: ForkMount): boolean =>
    isCopy && type === 'bind' && /(^|,)z(,|$)/i.test(bindAt(inspect, target)?.[2] ?? '');
  const podmanOptionsOf = ({ type, target, isCopy }: ForkMount): string[] => [
    ...(native?.Mounts.find(({ Destination }) => Destination === target)?.Options ?? []).filter((option) =>
      HARMLESS_OPTIONS.has(option),
    ),
    // What is mounted below a read-only bind mount would stay writable.
    type === 'volume' ? 'nocopy' : isCopy ? 'rbind' : 'bind',
  ];
  return {
    ...details,
    inspect: {
      ...inspect,
      Mounts: [...inspect.Mounts.filter((each) => !isStorage(each)), ...mounts.map(pointOf)],
      HostConfig: {
        ...inspect.HostConfig,
        VolumesFrom: null,
        VolumeDriver: '',
        // Only `Binds` can relabel, and only `Mounts` refuses a source that the engine does not see.
        Binds: mounts
          .filter(isRelabelled)
          .map(({ source, target, isReadOnly }) => `${source}:${target}:${isReadOnly ? 'ro,z' : 'z'}`),
        Mounts: [
          ...(inspect.HostConfig.Mounts ?? []).filter((each) => !isStorage(each)),
          ...mounts.filter((each) => !isRelabelled(each)).map(dockerMountOf),
        ],
      },
    },
    native: native && {
      ...native,
      HostConfig: { ...native.HostConfig, Binds: [] },
      Mounts: [
        ...native.Mounts.filter((each) => !isStorage(each)),
        ...mounts.map((mount) => ({
          ...pointOf(mount),
          Mode: isRelabelled(mount) ? 'z' : null,
          Options: podmanOptionsOf(mount),
          Propagation: null,
          SubPath: mount.subpath,
        })),
      ],
    },
  };
}

function dockerMountOf({ type, source, target, isReadOnly, subpath, isCopy }: ForkMount) {
  return {
    Type: type,
    Source: source,
    Target: target,
    ReadOnly: isReadOnly,
    ...(type === 'volume'
      ? { VolumeOptions: { NoCopy: true, Subpath: subpath } }
      : { BindOptions: { NonRecursive: !isCopy } }),
  };
}
