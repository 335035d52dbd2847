// What a tree holds, in a form that can be compared whichever way it was read. Times are left out.
import { createReadStream } from 'node:fs';
import { readDigest } from '../../engines/files.js';
import { readTarEntries, type TarEntry } from '../../engines/tar.js';
import type { ChangeKind } from '../../model/vocabulary.js';
import { entryIn } from './archives.js';
import { asText, type Entry } from './entry.js';
import type { TreeCopy } from './tree-copy.js';
import { Pin, unlessGone, walk } from './walk.js';

/** For each path, all that counts about it as one text, which starts with its type. */
export type Listing = Map<string, string>;

export interface Difference {
  readonly kind: ChangeKind;
  readonly path: string;
  readonly isDirectory: boolean;
}

async function note(listing: Listing, entry: Entry, content: () => AsyncIterable<Buffer>): Promise<void> {
  const { path, type, mode, uid, gid, target = '' } = entry;
  const substance = type === 'file' ? (await readDigest(content())).contentHash : asText(target);
  // Which name of a file comes first depends on who packed it.
  const gist =
    type === 'hardlink'
      ? listing.get(substance)
      : [type, type === 'symlink' ? '' : mode, uid, gid, substance].join(' ');
  listing.set(asText(path), gist ?? type);
}

export function listArchive(archive: AsyncIterable<Buffer>): Promise<Listing> {
  return listEntries(readTarEntries(archive));
}

export async function listEntries(entries: AsyncIterable<TarEntry>): Promise<Listing> {
  const listing: Listing = new Map();
  for await (const { header, content } of entries) await note(listing, entryIn(header), () => content);
  return listing;
}

export async function listCopy(copy: TreeCopy): Promise<Listing> {
  const listing: Listing = new Map();
  for (const entry of copy.entries) await note(listing, entry, () => copy.contentOf(entry));
  return listing;
}

export async function listTree(root: string): Promise<Listing> {
  const listing: Listing = new Map();
  for await (const { entry, at } of walk(root)) {
    async function* content(): AsyncGenerator<Buffer, void> {
      const file = unlessGone(() => new Pin(at));
      if (file) yield* createReadStream('', { fd: file.fd });
    }
    await note(listing, entry, content);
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
