// Makes a tree from entries that come by path, in any order.
import { InvalidArchive } from '../../engines/tar.js';
import { readListing, writeDirectory, type BlobStore } from './blobs.js';
import type { Attributes, Bytes, DirectoryEntry, Entry } from './entry.js';
import { formatPath, joinPath } from './paths.js';
import { yieldIfDue } from './yield-if-due.js';

type NewDirectory = Attributes & { readonly type: 'directory' };

interface Directory {
  attributes: NewDirectory | DirectoryEntry;
  readonly children: Map<Bytes, Node>;
}

/** The names of a hard link share one. */
interface Inode {
  readonly entry: Exclude<Entry, DirectoryEntry>;
  firstPath?: Bytes;
}

/** A hard link that came before its file. */
interface PendingLink {
  readonly target: Bytes;
}

type Node = Directory | Inode | PendingLink;

const IMPLIED: NewDirectory = { type: 'directory', uid: 0, gid: 0, mode: 0o755, mtime: [0, 0] };

const invalid = (path: Bytes, problem: string): InvalidArchive =>
  new InvalidArchive(`The archive's path ${JSON.stringify(formatPath(path.slice(0, 200)))} ${problem}.`);

function namesIn(path: Bytes): Bytes[] {
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  if (names.includes('..')) throw invalid(path, 'contains ".."');
  return names;
}

/** A later entry replaces an earlier one of the same path, but a directory that is added again keeps its entries. */
export class TreeBuilder {
  readonly #blobs: BlobStore;
  readonly #root: Directory = { attributes: IMPLIED, children: new Map() };

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
  }

  /** The root's path is ''. A directory that has a listing brings its entries. */
  add(path: Bytes, entry: Entry | NewDirectory): void {
    if (entry.type !== 'directory') return this.#set(path, { entry });
    const existing = this.#find(path);
    if (existing && 'children' in existing) existing.attributes = entry;
    else this.#set(path, { attributes: entry, children: new Map() });
  }

  addHardLink(path: Bytes, target: Bytes): void {
    const existing = this.#find(target);
    this.#set(path, existing && !('children' in existing) ? existing : { target });
  }

  finish(): Promise<DirectoryEntry> {
    return this.#write(this.#root, '');
  }

  #find(path: Bytes): Node | undefined {
    let node: Node | undefined = this.#root;
    for (const name of namesIn(path)) node = node && 'children' in node ? node.children.get(name) : undefined;
    return node;
  }

  #set(path: Bytes, node: Node): void {
    const names = namesIn(path);
    const last = names.pop();
    if (last === undefined) throw invalid(path, 'is the root, but is not a directory');
    let parent = this.#root;
    for (const name of names) {
      const child = parent.children.get(name) ?? { attributes: IMPLIED, children: new Map() };
      if (!('children' in child)) throw invalid(path, 'is below something that is not a directory');
      parent.children.set(name, child);
      parent = child;
    }
    parent.children.set(last, node);
  }

  #resolve(start: Inode | PendingLink, path: Bytes): Inode {
    const seen = new Set<Node>();
    let node: Node | undefined = start;
    for (; node && 'target' in node && !seen.has(node); node = this.#find(node.target)) seen.add(node);
    if (node && 'entry' in node) return node;
    throw invalid(path, 'is a hard link to no file');
  }

  async #write({ attributes, children }: Directory, path: Bytes): Promise<DirectoryEntry> {
    const listing = new Map(await readListing(this.#blobs, 'listing' in attributes ? attributes : undefined));
    for (const [name, node] of [...children].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
      await yieldIfDue();
      const childPath = joinPath(path, name);
      if ('children' in node) {
        listing.set(name, await this.#write(node, childPath));
        continue;
      }
      const inode = this.#resolve(node, childPath);
      const { entry, firstPath } = inode;
      listing.set(name, entry.type === 'file' && firstPath ? { ...entry, link: firstPath } : entry);
      inode.firstPath ??= childPath;
    }
    await yieldIfDue();
    return writeDirectory(this.#blobs, attributes, listing);
  }
}
