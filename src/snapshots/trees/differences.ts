import { namesOf, readListing, type BlobReader } from './blobs.js';
import { isDirectory, isSame, type Entry } from './entry.js';

/** Visits each pair of entries that a write from one tree to the other would touch, with the directories above them. */
export async function visitDifferences(
  blobs: BlobReader,
  from: Entry,
  to: Entry,
  visit: (from: Entry | undefined, to: Entry | undefined) => void | Promise<void>,
): Promise<void> {
  const pending: [Entry | undefined, Entry | undefined][] = [[from, to]];
  for (let pair; (pair = pending.pop());) {
    const [a, b] = pair;
    const hasSameListing = (isDirectory(a) && a.listing) === (isDirectory(b) && b.listing);
    if (!hasSameListing || !isSame(a, b)) await visit(a, b);
    if (hasSameListing) continue;
    const [before, after] = [await readListing(blobs, a), await readListing(blobs, b)];
    for (const name of namesOf(before, after)) pending.push([before.get(name), after.get(name)]);
  }
}

/** Reads the content that a write would bring or destroy, and rejects if any of it is damaged. */
export function checkDifferences(blobs: BlobReader, from: Entry, to: Entry): Promise<void> {
  const idsOf = (entry: Entry | undefined): Set<string | undefined> =>
    new Set(entry?.type === 'file' ? entry.chunks.map(([, id]) => id) : []);
  return visitDifferences(blobs, from, to, async (a, b) => {
    const [before, after] = [idsOf(a), idsOf(b)];
    for (const id of [...before, ...after]) if (id && before.has(id) !== after.has(id)) await blobs.get(id);
  });
}
