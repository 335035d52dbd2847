// In a tree that is put together from others, a `link` may name a path that is gone, or that holds another file.
import { blobIdOf, type BlobReader, type BlobStore } from './blobs.js';
import { contentKeyOf, type Bytes, type DirectoryEntry, type FileEntry } from './entry.js';
import { mapEntries, readEntries } from './traverse.js';

/** Equal for the names of one file: they have the same first name, content and attributes. */
export function inodeKeyOf(file: FileEntry, path: Bytes): string {
  const { link = path, uid, gid, mode, mtime, xattrs } = file;
  const time = [mtime[0], Math.floor(mtime[1] / 1000)];
  return blobIdOf(
    Buffer.from(JSON.stringify([link, uid, gid, mode, time, xattrs ?? [], contentKeyOf(file)])),
  );
}

/** The paths that some `link` names. */
export async function findLinkTargets(blobs: BlobReader, root: DirectoryEntry): Promise<Set<Bytes>> {
  const targets = new Set<Bytes>();
  for await (const { entry } of readEntries(blobs, root))
    if (entry.type === 'file' && entry.link !== undefined) targets.add(entry.link);
  return targets;
}

/** Makes each `link` the first name that its file has in this tree. */
export async function repairLinks(blobs: BlobStore, root: DirectoryEntry): Promise<DirectoryEntry> {
  const targets = await findLinkTargets(blobs, root);
  if (targets.size === 0) return root;
  const firstNames = new Map<string, Bytes>();
  return mapEntries(blobs, root, (entry, path) => {
    if (entry.type !== 'file' || !targets.has(entry.link ?? path)) return entry;
    const key = inodeKeyOf(entry, path);
    const link = firstNames.get(key);
    if (link === undefined) firstNames.set(key, path);
    return link === entry.link ? entry : { ...entry, link };
  });
}
