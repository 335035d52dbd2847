// Diffs the current state against a snapshot. It compares content, because the engines' own lists of changes are relative to
// the image, and miss an edit that keeps a file's size and time.
import { isWithin } from '../derive/paths.js';
import { readCurrentConfig, readSavedConfig } from './container-configs.js';
import { checkEngineSnapshot } from './preflight.js';
import {
  isContainer,
  isStorage,
  type ContainerDomain,
  type Snapshot,
  type StorageDomain,
} from './records.js';
import { listSavedCopy, listStorage, openCopy, volumeOf } from './storage.js';
import { differences, listEntries, type Difference, type Listing } from './trees/listing.js';
import { engineSnapshotName, snapshotDriverOf, type SnapshotContext } from './context.js';

export interface FileChange extends Difference {
  readonly boundaryId: string;
}

/** Engines write these, or mount something on them. */
const ENGINE_PATHS = [
  '/.dockerenv',
  '/dev',
  '/proc',
  '/sys',
  '/etc/hosts',
  '/etc/hostname',
  '/etc/resolv.conf',
  '/etc/mtab',
  '/run/.containerenv',
  '/run/secrets',
  '/run/podman-init',
  '/sbin/docker-init',
  '/usr/sbin/docker-init',
];

export async function readDiff(context: SnapshotContext, snapshot: Snapshot): Promise<FileChange[]> {
  const perDomain = snapshot.domains.map(async (domain) => {
    const found = isContainer(domain)
      ? await diffContainer(context, snapshot, domain)
      : isStorage(domain)
        ? await diffStorage(context, snapshot, domain)
        : [];
    return found.map((difference) => ({ ...difference, boundaryId: domain.boundaryId }));
  });
  return (await Promise.all(perDomain)).flat();
}

async function diffStorage(
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: StorageDomain,
): Promise<Difference[]> {
  const before = await listSavedCopy(await openCopy(context, snapshot.id, domain));
  const isGone = domain.kind === 'volume' && !volumeOf(context, domain);
  const now: Listing = isGone ? new Map() : await listStorage(context, domain);
  return differences(before, now).map((each) => ({ ...each, path: each.path || '.' }));
}

async function diffContainer(
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: ContainerDomain,
): Promise<Difference[]> {
  const snapshotDriver = snapshotDriverOf(context, domain.runtimeId);
  const [saved, current] = [
    await readSavedConfig(context, snapshot.id, domain),
    await readCurrentConfig(context, domain),
  ];
  await checkEngineSnapshot(context, snapshot, domain);
  const [before, now] = await Promise.all([
    context.helpers.withName((helper) =>
      listEntries(snapshotDriver.exportSnapshot(saved, engineSnapshotName(snapshot.id, domain), helper)),
    ),
    current ? listEntries(snapshotDriver.exportContainer(current)) : (new Map() as Listing),
  ]);

  const ignoredPaths = [...ENGINE_PATHS, ...saved.mountTargets, ...(current?.mountTargets ?? [])];
  const changes = differences(before, now)
    .map((each) => ({ ...each, path: `/${each.path}` }))
    .filter(({ path }) => path !== '/' && !ignoredPaths.some((each) => isWithin(each, path)));
  // A directory that exists only as the parent of a mount point was also created by the engine.
  const isMountParent = ({ path, kind, isDirectory }: Difference): boolean =>
    isDirectory && kind !== 'updated' && ignoredPaths.some((each) => isWithin(path, each));
  return changes.filter(
    (each) =>
      !isMountParent(each) ||
      changes.some((other) => !isMountParent(other) && isWithin(each.path, other.path)),
  );
}
