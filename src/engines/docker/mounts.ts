import { posix } from 'node:path';
import { z } from 'zod';
import type { MountFacts } from '../../model/facts.js';
import { mountOf, PROPAGATIONS } from '../readings.js';
import { byText, entriesOf, listOf, optionalText } from '../reply-schemas.js';
import type { Dialect } from './handshake.js';

const subpath = z.object({ Subpath: optionalText }).nullish();

export const MountPoints = listOf(
  z.object({
    Type: z.enum(['bind', 'volume', 'tmpfs', 'npipe', 'other']).catch('other'),
    Name: optionalText,
    Source: optionalText,
    Destination: z.string(),
    RW: z.boolean(),
    Propagation: z.enum(PROPAGATIONS).nullable().catch(null),
    // Only in Podman's own API.
    SubPath: optionalText,
  }),
);

export const MountSettings = z.object({
  Tmpfs: entriesOf(z.string()),
  Mounts: listOf(
    z.object({
      Target: optionalText,
      VolumeOptions: subpath,
      ImageOptions: subpath,
      TmpfsOptions: z.object({ Options: listOf(listOf(z.string())) }).nullish(),
    }),
  ),
});

/** Sorted by target, since the engine's order varies from read to read. */
export function readMounts(
  points: z.infer<typeof MountPoints>,
  settings: z.infer<typeof MountSettings>,
  dialect: Dialect,
): MountFacts[] {
  // `--tmpfs` shows only in the settings, and so does a subpath. On Docker it is `noexec` by default.
  const tmpfsMounts = settings.Tmpfs.map(([target, options]) =>
    mountOf('', target, 'tmpfs', [...(dialect.podman ? [] : ['noexec']), ...options.split(',')]),
  );
  const listed = points.map(({ Type, Name, Source, Destination, RW, Propagation, SubPath }): MountFacts => {
    const target = normalizePath(Destination);
    const setting = settings.Mounts.find(({ Target }) => Target !== null && normalizePath(Target) === target);
    const { path: source, ...shared } =
      Type === 'bind' ? parseSource(Source ?? '', dialect) : { path: Name ?? Source ?? Type };
    const isNoExec = !dialect.podman && !setting?.TmpfsOptions?.Options.flat().includes('exec');
    return {
      mountType: Type,
      source: Type === 'tmpfs' ? 'tmpfs' : source,
      ...shared,
      target,
      readOnly: !RW,
      propagation: Type === 'bind' ? Propagation : null,
      ...(Type === 'tmpfs' && isNoExec && { isNoExec }),
      subpath: SubPath ?? (setting?.VolumeOptions ?? setting?.ImageOptions)?.Subpath ?? null,
    };
  });
  const byTarget = new Map([...tmpfsMounts, ...listed].map((mount) => [mount.target, mount]));
  return [...byTarget.values()].toSorted(byText((mount) => mount.target));
}

/**
 * Docker Desktop reports a path that it shares with the host under a prefix. Windows drives become the paths that WSL
 * gives them. `docker-desktop-bind-mounts/DISTRO/HASH` does not say which path it is, and stays as it is.
 */
export function parseSource(source: string, { desktop }: Dialect): { path: string; isHostPath?: true } {
  const onHost = source
    .replace(/^\/host_mnt(\/|$)/, '/')
    .replace(/^\/run\/desktop\/mnt\/host(?=\/[a-z](\/|$))/, '/mnt');
  return desktop && onHost !== source
    ? { path: normalizePath(onHost), isHostPath: true }
    : { path: normalizePath(source) };
}

function normalizePath(path: string): string {
  return path.startsWith('/') ? posix.resolve(path) : path;
}
