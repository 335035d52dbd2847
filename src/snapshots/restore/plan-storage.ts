// Checks that volumes and directories can be restored, and creates those that have been removed.
import { mkdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { contains, isKeptDirectoryStrategy } from '../../derive/boundaries.js';
import { resolveLinks } from '../../engines/files.js';
import { retainedOfType } from '../../graph/traversal.js';
import { PortolanError } from '../../model/errors.js';
import { volumeOf } from '../affected-resources.js';
import { checkNotOwnData } from '../capture/plan.js';
import { snapshotDriverOf, volumeAccessOf, type SnapshotContext } from '../context.js';
import { checkEngineSnapshot } from '../engine-snapshots.js';
import { usesEngineSnapshot, type Snapshot, type StorageDomain, type Warning } from '../records.js';
import type { Manifest } from '../repository/manifests.js';
import { readManifest } from '../repository/read-manifest.js';
import { savedMountsOf } from '../saved-mounts.js';
import type { Bytes } from '../trees/entry.js';
import { readMountedRoot } from '../worker/mounts.js';
import type { ContainerRestore } from './plan-containers.js';

export interface StorageRestore {
  readonly domain: StorageDomain;
  /** Null for an engine snapshot. */
  readonly saved: Manifest | null;
  readonly paths: readonly Bytes[] | null;
}

export interface MissingVolume {
  readonly runtimeId: string;
  readonly name: string;
  readonly config: object;
}

export async function planStorage(
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: StorageDomain,
  paths: readonly Bytes[] | null,
): Promise<StorageRestore> {
  await checkNotOwnData(context, domain);
  await checkWritable(context, domain);
  if (!usesEngineSnapshot(domain)) {
    const saved = await readManifest(context, snapshot.id, domain);
    checkSameMount(context, domain, saved);
    return { domain, saved, paths };
  }
  if (paths)
    throw new PortolanError('UNSUPPORTED', `Its engine can restore ${domain.title} only as a whole.`);
  await checkEngineSnapshot(context, snapshot.id, domain);
  return { domain, saved: null, paths };
}

function checkSameMount({ host }: SnapshotContext, domain: StorageDomain, { mountedRoot }: Manifest): void {
  if (domain.kind !== 'directory' || mountedRoot === undefined) return;
  const now = readMountedRoot(host.toLocalPath(domain.place.path));
  if (now === mountedRoot) return;
  const advice =
    now === null
      ? 'What was mounted on it then is not now. Mount that again.'
      : 'Something else is mounted on it now. Unmount that.';
  throw new PortolanError('CONFLICT', `${domain.title} is not the directory that was saved. ${advice}`);
}

async function checkWritable(context: SnapshotContext, domain: StorageDomain): Promise<void> {
  const { title } = domain;
  if (domain.kind === 'volume') {
    const [otherUser] =
      (await snapshotDriverOf(context, domain.runtimeId).volumeSnapshots?.listOtherUsers(title)) ?? [];
    if (otherUser)
      throw new PortolanError(
        'CONFLICT',
        `The volume ${title} is in use by ${otherUser}, which Portolan cannot stop. Stop that first.`,
      );
    const { whyNotKept, backingPath } = volumeOf(context, domain)?.facts ?? {};
    if (whyNotKept)
      throw new PortolanError('UNSUPPORTED', `The volume ${title} cannot be restored: ${whyNotKept}.`);
    if (backingPath)
      throw new PortolanError(
        'CONFLICT',
        `The volume ${title} has been replaced by one that is a host directory.`,
      );
    return;
  }
  // Also one that has been deleted, and so is MISSING.
  const isRegistered = retainedOfType(context.changelog.graph, 'fs-directory').some(
    ({ runtimeId, sandboxStrategyOverride, facts }) =>
      runtimeId === null &&
      isKeptDirectoryStrategy(sandboxStrategyOverride) &&
      contains(facts.storage, domain.place),
  );
  if (!isRegistered)
    throw new PortolanError(
      'UNSUPPORTED',
      `${title} is no longer registered with copy_on_write, so it is not written. Register it again.`,
    );
  if ((await resolveLinks(context.host.files, domain.place.path)).path !== domain.place.path)
    throw new PortolanError(
      'CONFLICT',
      `${title} now leads elsewhere through a symbolic link, so it is left alone.`,
    );
  // It may be on a disk that is not mounted.
  if (!(await context.host.files.stat(posix.dirname(domain.place.path))))
    throw new PortolanError(
      'NOT_FOUND',
      `The directory above ${title} is missing. Create or mount it first.`,
    );
}

/** The engine would silently create a plain, empty volume in place of one that a recreated container needs. */
export async function findMissingVolumes(
  context: SnapshotContext,
  storage: readonly StorageRestore[],
  containers: readonly ContainerRestore[],
  warnings: Warning[],
): Promise<MissingVolume[]> {
  const missing = new Map<string, MissingVolume>();
  const isMissing = async (runtimeId: string, name: string): Promise<boolean> =>
    !missing.has(`${runtimeId} ${name}`) &&
    !(await volumeAccessOf(context, runtimeId).readVolumeConfig(name));
  const add = (volume: MissingVolume): unknown => missing.set(`${volume.runtimeId} ${volume.name}`, volume);

  for (const { domain, saved } of storage)
    if (domain.kind === 'volume' && saved && (await isMissing(domain.runtimeId, domain.title)))
      add({ runtimeId: domain.runtimeId, name: domain.title, config: saved.config });
  for (const { swap, saved } of containers.filter((each) => !each.swap.isInPlace && !each.paths)) {
    const { runtimeId, boundaryId } = swap.domain;
    const mounts = saved ? savedMountsOf(context, runtimeId, saved) : [];
    for (const name of saved?.config.volumes ?? []) {
      if (!(await isMissing(runtimeId, name))) continue;
      const config = saved?.volumes?.[name];
      if (!config)
        throw new PortolanError(
          'NOT_FOUND',
          `${swap.name} needs the volume ${name}, which is gone and is not in this snapshot.`,
        );
      add({ runtimeId, name, config });
      // One that was saved as a bind mount is only a name for a host directory, whose files outlive it.
      if (!mounts.some(({ type, source }) => type === 'volume' && source === name)) continue;
      const message = `The volume ${name} of ${swap.name} is gone. It is created again, but its files are not restored.`;
      warnings.push({ code: 'not_restored', message, resourceId: boundaryId });
    }
  }
  return [...missing.values()];
}

export async function createMissingStorage(
  context: SnapshotContext,
  domains: readonly StorageDomain[],
  volumes: readonly MissingVolume[],
): Promise<void> {
  const { host, watchers } = context;
  for (const { runtimeId, config } of volumes) await volumeAccessOf(context, runtimeId).createVolume(config);
  for (const runtimeId of new Set(volumes.map((each) => each.runtimeId)))
    await watchers.connectionTo(runtimeId).sync.readCollection('volumes');
  for (const domain of domains)
    if (domain.kind === 'directory' && !(await host.files.stat(domain.place.path)))
      await mkdir(host.toLocalPath(domain.place.path));
}
