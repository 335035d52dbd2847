// Passes over every entry of a stored tree, in sorted depth-first order.
import { readListing, writeDirectory, type BlobReader, type BlobStore } from './blobs.js';
import { isDirectory, type Bytes, type DirectoryEntry, type Entry } from './entry.js';
import { joinPath } from './paths.js';
import { yieldIfDue } from './yield-if-due.js';

/** Gives the root first. A path is joined only on request, since that takes long in a deep tree. */
export async function* readEntries(
  blobs: BlobReader,
  root: DirectoryEntry,
): AsyncGenerator<{ entry: Entry; pathOf: () => Bytes }, void> {
  const names: Bytes[] = [];
  const pathOf = (): Bytes => names.join('/');
  yield { entry: root, pathOf };
  const open = [(await readListing(blobs, root)).entries()];
  while (open.length > 0) {
    await yieldIfDue();
    const next = open.at(-1)?.next().value;
    if (!next) {
      open.pop();
      continue;
    }
    const [name, entry] = next;
    names.length = open.length - 1;
    names.push(name);
    yield { entry, pathOf };
    if (isDirectory(entry)) open.push((await readListing(blobs, entry)).entries());
  }
}

/** Replaces each entry below the root. A directory is written again only if `change` gave another object for an entry in it. */
export async function mapEntries(
  blobs: BlobStore,
  root: DirectoryEntry,
  change: (entry: Entry, path: Bytes) => Entry,
): Promise<DirectoryEntry> {
  async function mapDirectory(directory: DirectoryEntry, path: Bytes): Promise<DirectoryEntry> {
    const listing = new Map(await readListing(blobs, directory));
    let isChanged = false;
    for (const [name, entry] of listing) {
      await yieldIfDue();
      const childPath = joinPath(path, name);
      const changed = change(entry, childPath);
      const mapped = isDirectory(changed) ? await mapDirectory(changed, childPath) : changed;
      listing.set(name, mapped);
      isChanged ||= mapped !== entry;
    }
    await yieldIfDue();
    return isChanged ? writeDirectory(blobs, directory, listing) : directory;
  }
  return mapDirectory(root, '');
}
