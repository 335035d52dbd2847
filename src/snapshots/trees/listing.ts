// A tree's contents, in a form that can be compared whichever way it was read. Times are left out.
import { createReadStream } from 'node:fs';
import { readDigest } from '../../engines/files.js';
import { readTarEntries, type TarEntry } from '../../engines/tar.js';
import type { ChangeKind } from '../../model/vocabulary.js';
import { entryFromHeader } from './archives.js';
import { asText, type Entry } from './entry.js';
import type { TreeCopy } from './tree-copy.js';
import { OpenFile, openIfExists, walk } from './walk.js';

/** Maps each path to a string of its compared attributes, which starts with its type. */
export type Listing = Map<string, string>;

export interface Difference {
  readonly kind: ChangeKind;
  readonly path: string;
  readonly isDirectory: boolean;
}

async function addToListing(
  listing: Listing,
  entry: Entry,
  content: () => AsyncIterable<Buffer>,
): Promise<void> {
  const { path, type, mode, uid, gid, target = '' } = entry;
  const hashOrTarget = type === 'file' ? (await readDigest(content())).contentHash : asText(target);
  // A hard link is listed like its file, because which of the names comes first depends on the archiver.
  const signature =
    type === 'hardlink'
      ? listing.get(hashOrTarget)
      : [type, type === 'symlink' ? '' : mode, uid, gid, hashOrTarget].join(' ');
  listing.set(asText(path), signature ?? type);
}

export function listArchive(archive: AsyncIterable<Buffer>): Promise<Listing> {
  return listEntries(readTarEntries(archive));
}

export async function listEntries(entries: AsyncIterable<TarEntry>): Promise<Listing> {
  const listing: Listing = new Map();
  for await (const { header, content } of entries)
    await addToListing(listing, entryFromHeader(header), () => content);
  return listing;
}

export async function listCopy(copy: TreeCopy): Promise<Listing> {
  const listing: Listing = new Map();
  for (const entry of copy.entries) await addToListing(listing, entry, () => copy.streamContent(entry));
  return listing;
}

export async function listTree(root: string): Promise<Listing> {
  const listing: Listing = new Map();
  for await (const { entry, accessPath } of walk(root)) {
    async function* content(): AsyncGenerator<Buffer, void> {
      const file = openIfExists(() => new OpenFile(accessPath));
      if (file) yield* createReadStream('', { fd: file.fd });
    }
    await addToListing(listing, entry, content);
  }
  return listing;
}

export function differences(before: Listing, after: Listing): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])].toSorted().flatMap((path): Difference[] => {
    const [was, is] = [before.get(path), after.get(path)];
    const kind = was === undefined ? 'added' : is === undefined ? 'removed' : 'updated';
    return was === is ? [] : [{ kind, path, isDirectory: (is ?? was)?.startsWith('directory') ?? false }];
  });
}
