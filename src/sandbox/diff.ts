// What differs now from a snapshot. It compares content, because the engines' own lists of changes are relative to
// the image, and miss an edit that keeps a file's size and time.
import { isWithin } from '../derive/paths.js';
import { currentBlueprint, savedBlueprint } from './blueprints.js';
import { checkCapture } from './preflight.js';
import {
  isContainer,
  isStorage,
  type ContainerDomain,
  type Snapshot,
  type StorageDomain,
} from './records.js';
import { listingOf, listStorage, openCopy, volumeOf } from './storage.js';
import { differences, listEntries, type Difference, type Listing } from './trees/listing.js';
import { captureOf, keeperOf, type Workshop } from './workshop.js';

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

export async function diffOf(shop: Workshop, snapshot: Snapshot): Promise<FileChange[]> {
  const perDomain = snapshot.domains.map(async (domain) => {
    const found = isContainer(domain)
      ? await inContainer(shop, snapshot, domain)
      : isStorage(domain)
        ? await inStorage(shop, snapshot, domain)
        : [];
    return found.map((difference) => ({ ...difference, boundaryId: domain.boundaryId }));
  });
  return (await Promise.all(perDomain)).flat();
}

async function inStorage(shop: Workshop, snapshot: Snapshot, domain: StorageDomain): Promise<Difference[]> {
  const before = await listingOf(await openCopy(shop, snapshot.id, domain));
  const isGone = domain.kind === 'volume' && !volumeOf(shop, domain);
  const now: Listing = isGone ? new Map() : await listStorage(shop, domain);
  return differences(before, now).map((each) => ({ ...each, path: each.path || '.' }));
}

async function inContainer(
  shop: Workshop,
  snapshot: Snapshot,
  domain: ContainerDomain,
): Promise<Difference[]> {
  const keeper = keeperOf(shop, domain.runtimeId);
  const [saved, current] = [
    await savedBlueprint(shop, snapshot.id, domain),
    await currentBlueprint(shop, domain),
  ];
  await checkCapture(shop, snapshot, domain);
  const [before, now] = await Promise.all([
    shop.helpers.named((helper) =>
      listEntries(keeper.exportCapture(saved, captureOf(snapshot.id, domain), helper)),
    ),
    current ? listEntries(keeper.exportContainer(current)) : (new Map() as Listing),
  ]);

  const foreign = [...ENGINE_PATHS, ...saved.mountTargets, ...(current?.mountTargets ?? [])];
  const own = differences(before, now)
    .map((each) => ({ ...each, path: `/${each.path}` }))
    .filter(({ path }) => path !== '/' && !foreign.some((each) => isWithin(each, path)));
  // A directory that is there only to hold a mount point is the engine's too.
  const isScaffold = ({ path, kind, isDirectory }: Difference): boolean =>
    isDirectory && kind !== 'updated' && foreign.some((each) => isWithin(path, each));
  return own.filter(
    (each) => !isScaffold(each) || own.some((other) => !isScaffold(other) && isWithin(each.path, other.path)),
  );
}
