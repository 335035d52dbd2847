// Copies of volumes and host directories. The server copies directly if it has access, else through a helper container.
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { contains, placeOf } from '../derive/boundaries.js';
import { runsHelpers } from '../engines/connect.js';
import { resolveLinks } from '../engines/files.js';
import type { HelperDirectory, VolumeAccess } from '../engines/snapshot-driver.js';
import { readTarEntries } from '../engines/tar.js';
import { hostOf } from '../graph/inherited-state.js';
import { codeOf, messageOf, PortolanError } from '../model/errors.js';
import type { Volume } from '../model/resource.js';
import { findByLocalName } from '../sync/container-rows.js';
import { usesEngineSnapshot, type StorageDomain, type VolumeDomain } from './records.js';
import { streamArchive, checkArchivable } from './trees/archives.js';
import type { Meter } from './trees/entry.js';
import { differences, listArchive, listCopy, listEntries, listTree, type Listing } from './trees/listing.js';
import { restoreTree } from './trees/restore-tree.js';
import { ENTRIES_FILE, saveTree, TreeCopy } from './trees/tree-copy.js';
import {
  engineSnapshotName,
  directoryOf,
  volumeAccessOf,
  volumeSnapshotsOf,
  type SnapshotContext,
} from './context.js';

/** The tar archive from a helper, unmodified. */
const ARCHIVE_FILE = 'archive.tar';

type LocalCopy = TreeCopy | { readonly archive: string };
/** A copy that is an engine snapshot of the volume. */
type EngineCopy = { list(): Promise<Listing>; rewind(): Promise<void> };
export type Copy = LocalCopy | EngineCopy;

const isRoot = (): boolean => process.geteuid?.() === 0;

/** Looks up by name, the only thing that stays the same when a volume is removed and recreated. */
export function volumeOf(
  { changelog }: SnapshotContext,
  { runtimeId, title }: VolumeDomain,
): Volume | undefined {
  return findByLocalName(changelog.graph, runtimeId, 'container-volume', title);
}

/** The path at which this process can access the storage. A volume needs root, to restore its files' owners. */
export async function findDirectPath(
  context: SnapshotContext,
  domain: StorageDomain,
): Promise<string | undefined> {
  const { host, changelog } = context;
  if (domain.kind === 'directory') return host.toLocalPath(domain.place.path);
  const volume = volumeOf(context, domain);
  if (!isRoot() || !volume?.facts.dataPath || !host.is(hostOf(changelog.graph, volume))) return undefined;
  const found = await resolveLinks(host.files, volume.facts.dataPath);
  return found.stat?.kind === 'directory' ? host.toLocalPath(found.path) : undefined;
}

/** Returns the size of the copy. */
export function saveStorage(
  context: SnapshotContext,
  domain: StorageDomain,
  into: string,
  meter: Meter,
): Promise<number> {
  return readStorage(
    context,
    domain,
    (path) => saveTree(path, into, meter),
    async (tree) => {
      for (const name of await readdir(into)) if (!name.endsWith('.json')) await rm(join(into, name));
      await pipeline(
        metered(tree.pack(), meter),
        createWriteStream(join(into, ARCHIVE_FILE), { mode: 0o600 }),
      );
      return (await stat(join(into, ARCHIVE_FILE))).size;
    },
  );
}

export function listStorage(context: SnapshotContext, domain: StorageDomain): Promise<Listing> {
  if (usesEngineSnapshot(domain))
    return listEntries(volumeSnapshotsOf(context, domain.runtimeId).exportVolume(domain.title));
  return readStorage(context, domain, listTree, (tree) => listArchive(tree.pack()));
}

export async function openCopy(
  context: SnapshotContext,
  snapshotId: string,
  domain: StorageDomain,
): Promise<Copy> {
  if (usesEngineSnapshot(domain))
    return openEngineCopy(context, engineSnapshotName(snapshotId, domain), domain);
  const directory = directoryOf(context, snapshotId, domain);
  try {
    if (existsSync(join(directory, ENTRIES_FILE))) return await TreeCopy.open(directory);
    const archive = join(directory, ARCHIVE_FILE);
    for await (const _ of readTarEntries(createReadStream(archive))) continue;
    return { archive };
  } catch (error) {
    throw new PortolanError(
      'NOT_FOUND',
      `The copy of ${domain.title} in ${directory} is missing or damaged (${codeOf(error) ?? messageOf(error)}).`,
    );
  }
}

async function openEngineCopy(
  context: SnapshotContext,
  snapshotName: string,
  { runtimeId, title }: VolumeDomain,
): Promise<EngineCopy> {
  const volumeSnapshots = volumeSnapshotsOf(context, runtimeId);
  if (!(await volumeSnapshots.hasSnapshot(title, snapshotName)))
    throw new PortolanError(
      'NOT_FOUND',
      `The volume ${title}, or this snapshot of it, has been removed from its engine.`,
    );
  return {
    list: () =>
      context.helpers.withName((helper) =>
        listEntries(volumeSnapshots.exportSnapshot(title, snapshotName, helper)),
      ),
    rewind: () => volumeSnapshots.rewind(title, snapshotName),
  };
}

export function listSavedCopy(copy: Copy): Promise<Listing> {
  if ('list' in copy) return copy.list();
  return copy instanceof TreeCopy ? listCopy(copy) : listArchive(createReadStream(copy.archive));
}

/**
 * Returns a function that writes `copy` over the storage, or throws with nothing changed. `present` is a copy of the
 * storage's current content, and the chosen method must be able to write that back too.
 */
export async function openStorageWriter(
  context: SnapshotContext,
  domain: StorageDomain,
  copy: Copy,
  present: Copy,
): Promise<(meter: Meter) => Promise<void>> {
  if ('rewind' in copy) return () => copy.rewind();
  const path = await findDirectPath(context, domain);
  const both = [copy, present];
  if (path !== undefined && copy instanceof TreeCopy && both.every(canRestoreOwners))
    return (meter) => restoreTree(copy, path, meter);

  const access = helperAccessOf(context, domain);
  if (!access || (!access.sharesOwnersWithHost && both.some((each) => each instanceof TreeCopy))) {
    throw new PortolanError(
      'UNSUPPORTED',
      `${domain.title} has files of other users, which only a server that runs as root can restore.`,
    );
  }
  for (const each of both) if (each instanceof TreeCopy) checkArchivable(each);
  return (meter) =>
    withHelper(context, access, domain, async (tree) => {
      await tree.replaceWith(
        metered(copy instanceof TreeCopy ? streamArchive(copy) : createReadStream(copy.archive), meter),
      );
      // An engine can answer 200 and write nothing.
      const [mismatch] = differences(await listSavedCopy(copy), await listArchive(tree.pack()));
      if (mismatch)
        throw new PortolanError(
          'UNSUPPORTED',
          `Its engine did not write ${domain.title}/${mismatch.path} as it was.`,
        );
    });
}

function canRestoreOwners(copy: Copy): boolean {
  if (isRoot()) return true;
  const groups = [process.getegid?.(), ...(process.getgroups?.() ?? [])];
  return (
    copy instanceof TreeCopy &&
    copy.entries.every(({ uid, gid }) => uid === process.geteuid?.() && groups.includes(gid))
  );
}

async function readStorage<T>(
  context: SnapshotContext,
  domain: StorageDomain,
  directly: (path: string) => Promise<T>,
  viaHelper: (tree: HelperDirectory) => Promise<T>,
): Promise<T> {
  const path = await findDirectPath(context, domain);
  try {
    if (path !== undefined) return await directly(path);
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
  }
  const access = helperAccessOf(context, domain);
  if (!access)
    throw new PortolanError(
      'FORBIDDEN',
      `The server may not read all of ${domain.title}, and no engine on its host could help.`,
    );
  return withHelper(context, access, domain, viaHelper);
}

/** For a directory, always the oldest runtime of its host: two engines may map its files' owners differently. */
function helperAccessOf(context: SnapshotContext, domain: StorageDomain): VolumeAccess | undefined {
  if (domain.kind === 'volume') return volumeAccessOf(context, domain.runtimeId);
  // An engine in a VM would give its helper the VM's directory of that name.
  const hasDirectory = (runtimeId: string): boolean =>
    context.watchers.connectionTo(runtimeId).engine.sharesHostFiles ||
    context.host.isDeclaredShared(domain.place.path) ||
    context.changelog.graph.ofType('container-mount').some((mount) => {
      const place = mount.runtimeId === runtimeId && placeOf(context.changelog.graph, mount);
      return place && contains(place, domain.place);
    });
  const local = context.changelog.graph
    .ofType('container-runtime')
    .find(
      ({ id, facts }) =>
        facts.fingerprint !== null &&
        context.host.is(facts.host) &&
        runsHelpers(facts.engineType) &&
        hasDirectory(id),
    );
  return local && volumeAccessOf(context, local.id);
}

async function withHelper<T>(
  { helpers, host }: SnapshotContext,
  access: VolumeAccess,
  domain: StorageDomain,
  use: (tree: HelperDirectory) => Promise<T>,
): Promise<T> {
  if (
    domain.kind === 'directory' &&
    (await resolveLinks(host.files, domain.place.path)).path !== domain.place.path
  ) {
    throw new PortolanError(
      'CONFLICT',
      `${domain.title} now leads elsewhere through a symbolic link, so it is left alone.`,
    );
  }
  const source = domain.kind === 'volume' ? { volume: domain.title } : { directory: domain.place.path };
  return helpers.withName((name) => access.withHelper({ name, image: helpers.image, source }, use));
}

async function* metered(chunks: AsyncIterable<Buffer>, meter: Meter): AsyncGenerator<Buffer, void> {
  for await (const chunk of chunks) {
    meter(chunk.length);
    yield chunk;
  }
}
