// Content-addressed storage, and the directory listings in it.
import { hash } from 'node:crypto';
import {
  isDirectory,
  storedSizeOf,
  type Attributes,
  type BlobId,
  type Bytes,
  type DirectoryEntry,
  type Entry,
  type Listing,
} from './entry.js';

export interface BlobReader {
  /** Rejects with NOT_FOUND if the blob is missing, or does not match its id. */
  get(id: BlobId): Promise<Buffer>;
}

export interface BlobStore extends BlobReader {
  /** The caller may reuse `content` once this resolves. */
  put(content: Buffer): Promise<BlobId>;
}

export const blobIdOf = (content: Buffer): BlobId => hash('sha256', content, 'base64url');

const compareNames = ([a]: readonly [Bytes, Entry], [b]: readonly [Bytes, Entry]): number => (a < b ? -1 : 1);

/** Fields in a fixed order, so that equal listings have equal ids. */
function canonical({ type, uid, gid, mode, mtime, xattrs, ...own }: Entry): object {
  const { listing, size, chunks, sparse, link, target, device }: Record<string, unknown> = own;
  const all = { type, uid, gid, mode, mtime, listing, size, chunks, sparse, link, target, device };
  return xattrs?.length === 0 || xattrs === undefined ? all : { ...all, xattrs };
}

/** Sorted by name. Empty for anything but a directory. */
export async function readListing(blobs: BlobReader, entry: Entry | undefined): Promise<Listing> {
  if (!isDirectory(entry)) return new Map();
  return new Map(JSON.parse((await blobs.get(entry.listing)).toString()) as [Bytes, Entry][]);
}

export async function writeDirectory(
  blobs: BlobStore,
  { uid, gid, mode, mtime, xattrs }: Attributes,
  listing: Listing,
): Promise<DirectoryEntry> {
  const entries = [...listing].toSorted(compareNames);
  const text = JSON.stringify(entries.map(([name, entry]) => [name, canonical(entry)]));
  const size = entries.reduce((sum, [, entry]) => sum + storedSizeOf(entry), 0);
  const id = await blobs.put(Buffer.from(text));
  return { type: 'directory', uid, gid, mode, mtime, xattrs, listing: id, size };
}

/** The names of both listings, sorted. */
export function namesOf(a: Listing, b: Listing): Bytes[] {
  return [...new Set([...a.keys(), ...b.keys()])].toSorted();
}

/** Follows no symbolic link. */
export async function lookUp(blobs: BlobReader, root: Entry, path: Bytes): Promise<Entry | undefined> {
  let entry: Entry | undefined = root;
  for (const name of path.split('/').filter(Boolean)) entry = (await readListing(blobs, entry)).get(name);
  return entry;
}
