// Decides what a fork has in place of each mount: a copy, the original read-only, or nothing.
import { posix } from 'node:path';
import { isWithin, parentsOf, relativeWithin } from '../../derive/paths.js';
import { resolveLinks } from '../../engines/files.js';
import type { StorageMount } from '../../engines/snapshot-driver.js';
import { nullIfUnreadable } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import { volumeAccessOf, type SnapshotContext } from '../context.js';
import type { StorageDomain } from '../records.js';
import type { Manifest } from '../repository/manifests.js';
import { findSavedSource } from '../saved-mounts.js';
import { lookUp } from '../trees/blobs.js';
import type { DirectoryEntry } from '../trees/entry.js';
import { toBytes } from '../trees/paths.js';
import { createMatcher } from '../trees/patterns.js';

export interface SavedStorage {
  readonly domain: StorageDomain;
  readonly manifest: Manifest;
  readonly tree: DirectoryEntry;
}

/** What a snapshot has in place of mounts. */
export interface KeptStorage {
  readonly storages: readonly SavedStorage[];
  readonly exclude: readonly string[];
}

export interface PlannedMount extends StorageMount {
  /** Set if it shows a copy. For a directory, `source` is then relative to that. */
  readonly storage?: SavedStorage;
}

export interface MountPlan {
  readonly mounts: readonly PlannedMount[];
  /** A clause about the mount. */
  readonly warning?: string;
  /** Set in place of `mounts` if the snapshot excludes the directory that is mounted. It names that directory. */
  readonly excluded?: string;
}

/** A read-only mount does not keep anyone from using a device, or another process's files. */
const SYSTEM_DIRECTORIES = ['/dev', '/proc', '/run', '/var/run'];

const leftOut = (reason: string): MountPlan => ({ mounts: [], warning: `is left out, since ${reason}` });

function isExcluded(
  { exclude }: KeptStorage,
  path: string | null | undefined,
  isDirectory: boolean,
): boolean {
  return !!path && !!createMatcher(exclude)?.(toBytes(posix.normalize(path)), isDirectory);
}

function withoutExcluded(source: string, isDirectory: boolean): MountPlan {
  return isDirectory ? { mounts: [], excluded: source } : leftOut('the snapshot excludes it');
}

function readOnly(mount: StorageMount, inner: readonly PlannedMount[] = []): MountPlan {
  return {
    mounts: [{ ...mount, isReadOnly: true }, ...inner],
    warning: mount.isReadOnly ? undefined : "was not kept, so it is the original's, read-only",
  };
}

export async function planMount(
  workers: Workers,
  { runtimeId, merged }: { readonly runtimeId: string; readonly merged: DirectoryEntry },
  kept: KeptStorage,
  mount: StorageMount,
): Promise<MountPlan> {
  if (mount.type === 'bind') return planBind(workers, runtimeId, kept, mount);
  const storage = kept.storages.find(
    ({ domain }) =>
      domain.kind === 'volume' && domain.runtimeId === runtimeId && domain.title === mount.source,
  );
  const subpath = toBytes(posix.resolve('/', mount.subpath ?? '').slice(1));
  if (storage && !(await lookUp(workers.blobs, storage.tree, subpath))) {
    // The engine has made a mount point of the same kind among the container's own files.
    const mountPoint = await lookUp(
      workers.blobs,
      merged,
      toBytes(posix.resolve('/', mount.target).slice(1)),
    );
    const isDirectory = mountPoint?.type !== 'file';
    if (isExcluded(kept, mount.subpath, isDirectory))
      return withoutExcluded(`${mount.source}/${mount.subpath}`, isDirectory);
  }
  if (storage) return { mounts: [{ ...mount, storage }] };
  const exists = await volumeAccessOf(workers.context, runtimeId).readVolumeConfig(mount.source);
  return exists ? readOnly(mount) : leftOut('it was not kept, and is gone');
}

async function planBind(
  workers: Workers,
  runtimeId: string,
  kept: KeptStorage,
  mount: StorageMount,
): Promise<MountPlan> {
  const { context } = workers;
  const { host, changelog } = context;
  const runtime = changelog.graph.get(runtimeId);
  if (runtime?.type === 'container-runtime' && !host.is(runtime.facts.host))
    return leftOut('it was not kept, and is on another host, where Portolan cannot tell what it shows');
  const saved = await findSavedSource(workers, kept.storages, mount.source, async ({ tree }) => tree);
  if (saved) return { mounts: [{ ...mount, source: saved.path, storage: saved.storage }] };

  const directories = kept.storages.flatMap((storage) =>
    storage.domain.kind === 'directory' ? [{ storage, path: storage.domain.place.path }] : [],
  );
  const resolve = (path: string) => resolveLinks(host.files, path).catch(nullIfUnreadable);
  const resolved = await resolve(mount.source);
  if (!resolved?.stat) return leftOut('it is not in the snapshot, and is gone or cannot be read');
  const isDirectory = resolved.stat.kind === 'directory';
  if (directories.some(({ path }) => isExcluded(kept, relativeWithin(path, resolved.path), isDirectory)))
    return withoutExcluded(resolved.path, isDirectory);
  // Whoever can write to a kept directory could have pointed a link in it anywhere.
  for (const path of [mount.source, ...parentsOf(mount.source)]) {
    const parent = (await resolve(posix.dirname(path)))?.path ?? '';
    const isLink = async (): Promise<boolean> => (await host.files.stat(path))?.kind === 'link';
    if (directories.some((each) => isWithin(each.path, parent)) && (await isLink()))
      return leftOut('it leads out of a kept directory through a symbolic link');
  }
  const danger = await findDanger(context, resolved.path, resolved.stat.kind);
  if (danger) return leftOut(danger);
  const inner = directories.flatMap(({ storage, path }): PlannedMount[] => {
    const rest = relativeWithin(resolved.path, path);
    return rest ? [{ ...mount, source: '', target: posix.join(mount.target, rest), storage }] : [];
  });
  return readOnly({ ...mount, source: resolved.path }, inner);
}

/** Why even a read-only mount of this path would let a fork out, as a clause. */
async function findDanger(
  { host, ownPaths, changelog }: SnapshotContext,
  path: string,
  kind: string,
): Promise<string | undefined> {
  const local = host.toLocalPath(path);
  if (ownPaths.some((own) => isWithin(local, own) || isWithin(own, local)))
    return "it shows Portolan's own data";
  const { graph } = changelog;
  const enginePaths = [
    ...graph.ofType('container-runtime').map(({ facts }) => facts.socketPath),
    ...graph.ofType('container-volume').map(({ facts }) => facts.mountPoint),
  ];
  if (enginePaths.some((each) => each && isWithin(path, each)))
    return "it shows an engine's socket or storage";
  const entries = kind === 'directory' ? await host.files.list(path).catch(nullIfUnreadable) : [];
  const isSpecial =
    kind === 'other' ||
    entries?.some((entry) => entry.kind === 'other') ||
    SYSTEM_DIRECTORIES.some((each) => isWithin(path, each) || (kind === 'directory' && isWithin(each, path)));
  return isSpecial ? 'it may show a socket or a device, which a read-only mount does not protect' : undefined;
}
