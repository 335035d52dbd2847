import { readListing, writeDirectory, type BlobStore } from './blobs.js';
import { isDirectory, type Attributes, type Bytes, type DirectoryEntry, type Entry } from './entry.js';

/** The tree with one more entry, or another version of one. A missing parent gets the attributes of the one above it. */
export function withEntry(
  blobs: BlobStore,
  root: DirectoryEntry,
  path: Bytes,
  entry: Entry,
): Promise<DirectoryEntry> {
  const names = path.split('/');
  const replaceIn = async (
    found: Entry | undefined,
    above: Attributes,
    depth: number,
  ): Promise<DirectoryEntry> => {
    const [listing, name] = [new Map(await readListing(blobs, found)), names[depth] ?? ''];
    const attributes = isDirectory(found) ? found : above;
    listing.set(
      name,
      depth === names.length - 1 ? entry : await replaceIn(listing.get(name), attributes, depth + 1),
    );
    return writeDirectory(blobs, attributes, listing);
  };
  return replaceIn(root, root, 0);
}
