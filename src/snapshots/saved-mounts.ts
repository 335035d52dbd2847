// The mounts that a container had when it was saved, and where the snapshot has their sources.
import { relativeWithin } from '../derive/paths.js';
import { resolveLinks } from '../engines/files.js';
import type { ContainerConfig, StorageMount } from '../engines/snapshot-driver.js';
import { nullIfUnreadable } from '../model/errors.js';
import type { Workers } from './access/workers.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';
import type { Domain } from './records.js';
import type { Manifest } from './repository/manifests.js';
import { lookUp } from './trees/blobs.js';
import type { DirectoryEntry } from './trees/entry.js';
import { toBytes } from './trees/paths.js';

/** None where the engine stores the snapshot itself. */
export function savedMountsOf(
  context: SnapshotContext,
  runtimeId: string,
  { config, volumes }: Manifest<ContainerConfig>,
): StorageMount[] {
  const { restorer } = snapshotDriverOf(context, runtimeId);
  return restorer.kind === 'rebuild' ? restorer.forker.listMounts(config, volumes) : [];
}

/** The directory that has a bind mount's source. The snapshot decides first, since a link may have taken the source's place. */
export async function findSavedSource<Saved extends { readonly domain: Domain }>(
  { context, blobs }: Workers,
  storages: readonly Saved[],
  source: string,
  readTree: (storage: Saved) => Promise<DirectoryEntry | undefined>,
): Promise<{ storage: Saved; path: string } | undefined> {
  const resolved = await resolveLinks(context.host.files, source).catch(nullIfUnreadable);
  for (const hostPath of [source, resolved?.path ?? source])
    for (const storage of storages) {
      const { domain } = storage;
      const path = domain.kind === 'directory' ? relativeWithin(domain.place.path, hostPath) : null;
      if (path === null) continue;
      const tree = await readTree(storage);
      const entry = tree && (await lookUp(blobs, tree, toBytes(path)));
      if (entry?.type === 'directory' || entry?.type === 'file') return { storage, path };
    }
  return undefined;
}
