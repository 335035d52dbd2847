// Copies chosen paths from one tree into another.
import { readListing, writeDirectory, type BlobStore } from './blobs.js';
import { isDirectory, type Bytes, type DirectoryEntry, type Entry } from './entry.js';
import { repairLinks } from './hard-links.js';
import { yieldIfDue } from './yield-if-due.js';

interface Selection {
  isWhole: boolean;
  readonly children: Map<Bytes, Selection>;
}

function selectionOf(paths: readonly Bytes[]): Selection {
  const root: Selection = { isWhole: false, children: new Map() };
  for (const path of paths) {
    let selection = root;
    for (const name of path.split('/').filter(Boolean)) {
      const child = selection.children.get(name) ?? { isWhole: false, children: new Map() };
      selection.children.set(name, child);
      selection = child;
    }
    selection.isWhole = true;
  }
  return root;
}

async function replace(
  blobs: BlobStore,
  onto: Entry | undefined,
  from: Entry | undefined,
  { isWhole, children }: Selection,
): Promise<Entry | undefined> {
  // What a mount hides is unknown, which is not the same as absent.
  if (onto?.type === 'mount' || from?.type === 'mount') return onto;
  if (isWhole) return from;
  if (isDirectory(onto) && isDirectory(from) && onto.listing === from.listing) return onto;
  const [listing, source] = [new Map(await readListing(blobs, onto)), await readListing(blobs, from)];
  for (const [name, selection] of children) {
    await yieldIfDue();
    const entry = await replace(blobs, listing.get(name), source.get(name), selection);
    if (entry) listing.set(name, entry);
    else listing.delete(name);
  }
  await yieldIfDue();
  if (isDirectory(onto)) return writeDirectory(blobs, onto, listing);
  return from && listing.size > 0 ? writeDirectory(blobs, from, listing) : onto;
}

/**
 * `onto`, with each path as it is in `from`, or removed if it is not there. A parent that has to be created gets its
 * attributes from `from`. Names stay hard links of each other only if their content and attributes still agree.
 */
export async function graft(
  blobs: BlobStore,
  onto: DirectoryEntry,
  from: DirectoryEntry,
  paths: readonly Bytes[],
): Promise<DirectoryEntry> {
  const grafted = await replace(blobs, onto, from, selectionOf(paths));
  return isDirectory(grafted) && grafted !== onto ? repairLinks(blobs, grafted) : onto;
}
