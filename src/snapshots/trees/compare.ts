// Lists what differs between two trees.
import type { ChangeKind } from '../../model/vocabulary.js';
import { namesOf, readListing, type BlobReader } from './blobs.js';
import { isDirectory, looksSame, type Bytes, type Entry } from './entry.js';
import { joinPath } from './paths.js';
import { createMatcher, shortenForMatching } from './patterns.js';
import { yieldIfDue } from './yield-if-due.js';

export interface Change {
  readonly kind: ChangeKind;
  readonly path: Bytes;
  readonly before?: Entry;
  readonly after?: Entry;
}

const unlessSocket = (entry: Entry | undefined): Entry | undefined =>
  entry?.type === 'socket' ? undefined : entry;

function changeOf(path: Bytes, before: Entry | undefined, after: Entry | undefined): Change | undefined {
  if (before && after) return looksSame(before, after) ? undefined : { kind: 'updated', path, before, after };
  return before ? { kind: 'removed', path, before } : after && { kind: 'added', path, after };
}

/** In sorted depth-first order. The root's path is ''. Sockets count as absent, and mounts are skipped. */
export async function listChanges(
  blobs: BlobReader,
  before: Entry | undefined,
  after: Entry | undefined,
  options: { include?: readonly string[]; exclude?: readonly string[] } = {},
): Promise<Change[]> {
  const [include, exclude] = [createMatcher(options.include ?? []), createMatcher(options.exclude ?? [])];
  const changes: Change[] = [];

  // Only `shortPath` is ever read here. Reading `path` would make a copy of it at each level of a deep tree.
  async function compare(
    was: Entry | undefined,
    is: Entry | undefined,
    path: Bytes,
    shortPath: Bytes,
    isParentIncluded: boolean,
  ): Promise<void> {
    if (was?.type === 'mount' || is?.type === 'mount') return;
    const change = changeOf(path, was, is);
    const hasEntries = isDirectory(was) || isDirectory(is);
    const entriesDiffer = isDirectory(was) && isDirectory(is) ? was.listing !== is.listing : hasEntries;
    if ((!change && !entriesDiffer) || exclude?.(shortPath, hasEntries)) return;
    const isIncluded = isParentIncluded || !include || include(shortPath, hasEntries);
    if (change && isIncluded) changes.push(change);
    if (!entriesDiffer) return;
    const [old, current] = [await readListing(blobs, was), await readListing(blobs, is)];
    for (const name of namesOf(old, current)) {
      await yieldIfDue();
      const short = include || exclude ? shortenForMatching(joinPath(shortPath, name)) : '';
      await compare(
        unlessSocket(old.get(name)),
        unlessSocket(current.get(name)),
        joinPath(path, name),
        short,
        isIncluded,
      );
    }
  }

  await compare(unlessSocket(before), unlessSocket(after), '', '', false);
  return changes;
}
