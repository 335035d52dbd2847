// Merges one tree's changes since a common base into another, path by path.
import { namesOf, readListing, writeDirectory, type BlobStore } from './blobs.js';
import { isDirectory, looksSame, type Bytes, type DirectoryEntry, type Entry } from './entry.js';
import { joinPath, toBuffer } from './paths.js';
import { createMatcher } from './patterns.js';
import { yieldIfDue } from './yield-if-due.js';

type Side = Entry | undefined;

export interface MergeSides<T = DirectoryEntry> {
  readonly base: T;
  /** Whose changes are brought over. */
  readonly theirs: T;
  /** What they are merged into. */
  readonly ours: T;
  /** `theirs` at an earlier merge. What `ours` has from it does not count as a change of its own. */
  readonly merged?: T;
}

export interface MergeOptions {
  /** Patterns for what stays as `ours` has it. */
  readonly exclude?: readonly string[];
  /** Brings only what `theirs` has changed since `merged`, so that what `ours` has since made of the rest stays. */
  readonly onlyNewChanges?: boolean;
}

export interface Merge {
  /** Of no use if there are conflicts. */
  readonly tree: DirectoryEntry;
  readonly conflicts: readonly Bytes[];
  /** The devices that were left out, and the files that came without their set-id bits or capabilities. */
  readonly disarmed: readonly Bytes[];
}

/** Also the names that macOS and Windows take for `.git`, as git's own checks do. */
export function isGitName(name: Bytes): boolean {
  const text = toBuffer(name)
    .toString()
    .replaceAll(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '');
  return /^(\.git|git~1)[. ]*(:.*)?$/is.test(text);
}

const SET_ID_BITS = 0o6000;
const isPrivileged = ([name]: readonly [Bytes, string]): boolean => /^(security|trusted)\./.test(name);

/** Of the entry itself: times, and a directory's entries, do not count. */
const isAlike = (a: Side, b: Side): boolean => (a && b ? looksSame(a, b) : a === b);
const isEqual = (a: Side, b: Side): boolean =>
  isAlike(a, b) && (isDirectory(a) && a.listing) === (isDirectory(b) && b.listing);

/** An untrusted tree must not bring a file that gives its user more rights. A socket is of no use without its process. */
function disarm(entry: Side): Side {
  if (!entry || 'device' in entry || entry.type === 'socket') return undefined;
  const mode = entry.type === 'file' ? entry.mode & ~SET_ID_BITS : entry.mode;
  if (mode === entry.mode && !entry.xattrs?.some(isPrivileged)) return entry;
  const xattrs = entry.xattrs?.filter((xattr) => !isPrivileged(xattr));
  return { ...entry, mode, xattrs: xattrs?.length ? xattrs : undefined };
}

/** Whatever is named `.git` or is excluded stays as `ours` has it, with the directories above it. */
export async function mergeTrees(
  blobs: BlobStore,
  sides: MergeSides,
  { exclude = [], onlyNewChanges }: MergeOptions = {},
): Promise<Merge> {
  const [conflicts, disarmed]: [Bytes[], Bytes[]] = [[], []];
  const isExcluded = createMatcher(exclude);

  async function merge({ base, theirs, ours, merged }: MergeSides<Side>, path: Bytes): Promise<Side> {
    await yieldIfDue();
    const earlier = sides.merged ? merged : base;
    const hasDirectory = [base, theirs, ours].some(isDirectory);
    if (isExcluded?.(path, hasDirectory) || (onlyNewChanges && isEqual(earlier, theirs))) return ours;
    // What a mount hides is unknown, which is not the same as absent.
    if (
      (isEqual(base, theirs) && isEqual(base, earlier)) ||
      base?.type === 'mount' ||
      theirs?.type === 'mount'
    )
      return ours;
    const conflict = (): Side => {
      conflicts.push(path);
      return ours;
    };
    if (ours?.type === 'mount') return conflict();

    const start = !isAlike(base, earlier) && isAlike(ours, disarm(earlier)) ? earlier : base;
    const isChanged = !isAlike(start, theirs) && !isAlike(ours, theirs);
    const wanted = isChanged ? disarm(theirs) : ours;
    if (isChanged && start === base && !isAlike(ours, base) && !isAlike(ours, wanted)) return conflict();
    if (isChanged && wanted !== theirs && theirs?.type !== 'socket') disarmed.push(path);
    // A hard link could be to a file in a `.git`.
    const placed = isChanged && wanted?.type === 'file' ? { ...wanted, link: undefined } : wanted;
    if (!hasDirectory) return placed;

    const [before, after, present, last] = [
      await readListing(blobs, base),
      await readListing(blobs, theirs),
      await readListing(blobs, ours),
      await readListing(blobs, merged),
    ];
    const listing = new Map(present);
    for (const name of new Set([...namesOf(before, after), ...last.keys()])) {
      if (isGitName(name)) continue;
      const child = {
        base: before.get(name),
        theirs: after.get(name),
        ours: present.get(name),
        merged: last.get(name),
      };
      const entry = await merge(child, joinPath(path, name));
      if (entry) listing.set(name, entry);
      else listing.delete(name);
    }
    if (isDirectory(wanted)) return writeDirectory(blobs, wanted, listing);
    if (listing.size === 0) return placed;
    // One side has removed or replaced a directory that has to stay for what is in it.
    if (!wanted && isDirectory(ours) && (await hasOnlyUnmerged(listing, path)))
      return writeDirectory(blobs, ours, listing);
    return conflicts.at(-1)?.startsWith(`${path}/`) ? ours : conflict();
  }

  async function hasOnlyUnmerged(listing: ReadonlyMap<Bytes, Entry>, parent: Bytes): Promise<boolean> {
    for (const [name, entry] of listing) {
      const path = joinPath(parent, name);
      if (isGitName(name) || isExcluded?.(path, isDirectory(entry))) continue;
      if (!isDirectory(entry) || !(await hasOnlyUnmerged(await readListing(blobs, entry), path)))
        return false;
    }
    return listing.size > 0;
  }

  const root = await merge(sides, '');
  const tree = isDirectory(root) ? root : sides.ours;
  return { tree, conflicts, disarmed };
}
