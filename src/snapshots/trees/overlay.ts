// Converts between an overlay's upper directory and its merged view, as the kernel's overlayfs document describes them.
import { LRUCache } from 'lru-cache';
import { PortolanError } from '../../model/errors.js';
import { namesOf, readListing, writeDirectory, type BlobReader, type BlobStore } from './blobs.js';
import {
  isDirectory,
  isSame,
  lengthOf,
  type BlobId,
  type Bytes,
  type DirectoryEntry,
  type Entry,
  type FileEntry,
  type Listing,
} from './entry.js';
import { findLinkTargets, inodeKeyOf, repairLinks } from './hard-links.js';
import { formatPath, joinPath } from './paths.js';
import { readEntries } from './traverse.js';
import { yieldIfDue } from './yield-if-due.js';

const WHITEOUT: Entry = { type: 'character-device', uid: 0, gid: 0, mode: 0, mtime: [0, 0], device: [0, 0] };

export const isWhiteout = (entry: Entry): boolean =>
  entry.type === 'character-device' && entry.device[0] === 0 && entry.device[1] === 0;

/** Like `lookUp`, for many paths: the files that were moved out of one large directory do not each read it again. */
function createLookUp(blobs: BlobReader, root: Entry): (path: Bytes) => Promise<Entry | undefined> {
  const listings = new LRUCache<BlobId, Listing>({ max: 64 });
  return async (path) => {
    let entry: Entry | undefined = root;
    for (const name of path.split('/').filter(Boolean)) {
      if (!isDirectory(entry)) return undefined;
      const listing: Listing = listings.get(entry.listing) ?? (await readListing(blobs, entry));
      listings.set(entry.listing, listing);
      entry = listing.get(name);
    }
    return entry;
  };
}

function withContentOf(lower: Entry | undefined, metacopy: FileEntry, path: Bytes): FileEntry {
  if (lower?.type === 'file') return { ...metacopy, chunks: lower.chunks, sparse: lower.sparse };
  // Docker puts a layer of empty files, such as /.dockerenv, between the image and the upper directory.
  if (lengthOf(metacopy) === 0) return metacopy;
  throw new PortolanError(
    'NOT_FOUND',
    `The content of /${formatPath(path)} is not in the container's image.`,
  );
}

/**
 * The merged view, without the overlay's own extended attributes and SELinux labels.
 * It reads only the directories that the layer has, so a `link` in the base may name a path that the layer has changed.
 */
export async function applyLayer(
  blobs: BlobStore,
  base: DirectoryEntry,
  layer: DirectoryEntry,
  xattrPrefix: string,
): Promise<DirectoryEntry> {
  const lookUpInBase = createLookUp(blobs, base);

  function overlayXattrOf({ xattrs }: Entry, name: string): Bytes | undefined {
    const value = xattrs?.find(([each]) => each === xattrPrefix + name)?.[1];
    return value === undefined ? undefined : Buffer.from(value, 'base64').toString('latin1');
  }

  function visible<T extends Entry>(entry: T): T {
    if (!entry.xattrs) return entry;
    const xattrs = entry.xattrs.filter(
      ([name]) => !name.startsWith(xattrPrefix) && name !== 'security.selinux',
    );
    return { ...entry, xattrs: xattrs.length > 0 ? xattrs : undefined };
  }

  async function findLower(upper: Entry, name: Bytes, siblings: Listing): Promise<Entry | undefined> {
    if (isDirectory(upper) && overlayXattrOf(upper, 'opaque') === 'y') return undefined;
    const origin = overlayXattrOf(upper, 'redirect') ?? name;
    return origin.startsWith('/') ? lookUpInBase(origin) : siblings.get(origin);
  }

  async function merge(
    lower: Entry | undefined,
    upper: DirectoryEntry,
    path: Bytes,
  ): Promise<DirectoryEntry> {
    const below = await readListing(blobs, lower);
    const merged = new Map(below);
    for (const [name, entry] of await readListing(blobs, upper)) {
      await yieldIfDue();
      const childPath = joinPath(path, name);
      if (isWhiteout(entry)) merged.delete(name);
      else if (isDirectory(entry))
        merged.set(name, await merge(await findLower(entry, name, below), entry, childPath));
      else if (entry.type === 'file' && overlayXattrOf(entry, 'metacopy') !== undefined)
        merged.set(name, withContentOf(await findLower(entry, name, below), visible(entry), childPath));
      else merged.set(name, visible(entry));
    }
    await yieldIfDue();
    return writeDirectory(blobs, visible(upper), merged);
  }

  return merge(base, layer, '');
}

/** With `isForced` it reads equal subtrees too, to find the unchanged files that must be included. */
async function writeDifference(
  blobs: BlobStore,
  base: DirectoryEntry,
  merged: DirectoryEntry,
  isForced?: (file: FileEntry, path: Bytes) => boolean,
): Promise<DirectoryEntry> {
  async function subtract(lower: DirectoryEntry, wanted: DirectoryEntry, path: Bytes): Promise<Listing> {
    const upper = new Map<Bytes, Entry>();
    if (lower.listing === wanted.listing && !isForced) return upper;
    const [before, after] = [await readListing(blobs, lower), await readListing(blobs, wanted)];
    for (const name of namesOf(before, after)) {
      await yieldIfDue();
      const [was, is, childPath] = [before.get(name), after.get(name), joinPath(path, name)];
      if (isDirectory(was) && isDirectory(is)) {
        const listing = await subtract(was, is, childPath);
        if (listing.size > 0 || !isSame(was, is)) upper.set(name, await writeDirectory(blobs, is, listing));
      } else if (!isSame(was, is) || (is?.type === 'file' && isForced?.(is, childPath)))
        upper.set(name, is ?? WHITEOUT);
    }
    await yieldIfDue();
    return upper;
  }
  return writeDirectory(blobs, merged, await subtract(base, merged, ''));
}

/** An upper directory of plain entries and whiteouts that gives `merged` over `base`. Its `link`s stay within it. */
export async function layerBetween(
  blobs: BlobStore,
  base: DirectoryEntry,
  merged: DirectoryEntry,
): Promise<DirectoryEntry> {
  const layer = await writeDifference(blobs, base, merged);
  const targets = await findLinkTargets(blobs, layer);
  if (targets.size === 0) return layer;

  const outside = new Set(targets);
  const linked = new Set<string>();
  for await (const { entry, pathOf } of readEntries(blobs, layer)) {
    if (entry.type !== 'file') continue;
    if (entry.link === undefined) outside.delete(pathOf());
    else linked.add(inodeKeyOf(entry, entry.link));
  }
  if (outside.size === 0) return repairLinks(blobs, layer);

  // A hard link cannot cross layers, so the file's unchanged names are copied too.
  const isLinked = (file: FileEntry, path: Bytes): boolean =>
    targets.has(file.link ?? path) && linked.has(inodeKeyOf(file, path));
  return repairLinks(blobs, await writeDifference(blobs, base, merged, isLinked));
}
