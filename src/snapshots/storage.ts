// Copies of volumes and host directories. The server does the work itself where it may, else a helper container.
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
import { isCapturedVolume, type StorageDomain, type VolumeDomain } from './records.js';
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

/** What a helper packed, as it came. */
const ARCHIVE_FILE = 'archive.tar';

type OwnCopy = TreeCopy | { readonly archive: string };
/** One that the volume's engine holds. */
type EngineCopy = { list(): Promise<Listing>; rewind(): Promise<void> };
export type Copy = OwnCopy | EngineCopy;

const isRoot = (): boolean => process.geteuid?.() === 0;

/** By its name, which is all that a volume keeps when it is removed and made again. */
export function volumeOf(
  { changelog }: SnapshotContext,
  { runtimeId, title }: VolumeDomain,
): Volume | undefined {
  return findByLocalName(changelog.graph, runtimeId, 'container-volume', title);
}

/** Where this process reaches it. Without root it could not give a volume's files their owners. */
export async function findDirectPath(
  context: SnapshotContext,
  domain: StorageDomain,
): Promise<string | undefined> {
  const { host, changelog } = context;
  if (domain.kind === 'directory') return host.seenAt(domain.place.path);
  const volume = volumeOf(context, domain);
  if (!isRoot() || !volume?.facts.dataPath || !host.is(hostOf(changelog.graph, volume))) return undefined;
  const found = await resolveLinks(host.files, volume.facts.dataPath);
  return found.stat?.kind === 'directory' ? host.seenAt(found.path) : undefined;
}

/** Gives the size of the copy. */
export function saveStorage(
  context: SnapshotContext,
  domain: StorageDomain,
  into: string,
  meter: Meter,
): Promise<number> {
  return read(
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
  if (isCapturedVolume(domain))
    return listEntries(volumeSnapshotsOf(context, domain.runtimeId).exportVolume(domain.title));
  return read(context, domain, listTree, (tree) => listArchive(tree.pack()));
}

export async function openCopy(
  context: SnapshotContext,
  snapshotId: string,
  domain: StorageDomain,
): Promise<Copy> {
  if (isCapturedVolume(domain))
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
  capture: string,
  { runtimeId, title }: VolumeDomain,
): Promise<EngineCopy> {
  const captures = volumeSnapshotsOf(context, runtimeId);
  if (!(await captures.hasSnapshot(title, capture)))
    throw new PortolanError(
      'NOT_FOUND',
      `The volume ${title}, or this snapshot of it, has been removed from its engine.`,
    );
  return {
    list: () =>
      context.helpers.named((helper) => listEntries(captures.exportSnapshot(title, capture, helper))),
    rewind: () => captures.rewind(title, capture),
  };
}

export function listSavedCopy(copy: Copy): Promise<Listing> {
  if ('list' in copy) return copy.list();
  return copy instanceof TreeCopy ? listCopy(copy) : listArchive(createReadStream(copy.archive));
}

/**
 * Gives the way to write `copy` over what `present` is a copy of, or refuses with nothing touched. It is a way that
 * could also write `present` back.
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
  if (path !== undefined && copy instanceof TreeCopy && both.every(isWithinOurPower))
    return (meter) => restoreTree(copy, path, meter);

  const access = helperEngineOf(context, domain);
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
      const [wrong] = differences(await listSavedCopy(copy), await listArchive(tree.pack()));
      if (wrong)
        throw new PortolanError(
          'UNSUPPORTED',
          `Its engine did not write ${domain.title}/${wrong.path} as it was.`,
        );
    });
}

function isWithinOurPower(copy: Copy): boolean {
  if (isRoot()) return true;
  const groups = [process.getegid?.(), ...(process.getgroups?.() ?? [])];
  return (
    copy instanceof TreeCopy &&
    copy.entries.every(({ uid, gid }) => uid === process.geteuid?.() && groups.includes(gid))
  );
}

async function read<T>(
  context: SnapshotContext,
  domain: StorageDomain,
  directly: (path: string) => Promise<T>,
  helped: (tree: HelperDirectory) => Promise<T>,
): Promise<T> {
  const path = await findDirectPath(context, domain);
  try {
    if (path !== undefined) return await directly(path);
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
  }
  const access = helperEngineOf(context, domain);
  if (!access)
    throw new PortolanError(
      'FORBIDDEN',
      `The server may not read all of ${domain.title}, and no engine on its host could help.`,
    );
  return withHelper(context, access, domain, helped);
}

/** For a directory, always the oldest runtime of its host: two engines may see its owners differently. */
function helperEngineOf(context: SnapshotContext, domain: StorageDomain): VolumeAccess | undefined {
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
  return helpers.named((name) => access.withHelper({ name, image: helpers.image, source }, use));
}

async function* metered(chunks: AsyncIterable<Buffer>, meter: Meter): AsyncGenerator<Buffer, void> {
  for await (const chunk of chunks) {
    meter(chunk.length);
    yield chunk;
  }
}
