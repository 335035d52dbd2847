// Changes a directory from one tree to another, and touches only what differs between them. Directories keep their inodes,
// so mounts of them stay valid. They are removed by rmdir alone, so that new and excluded files survive.
import * as fs from 'node:fs';
import { codeOf } from '../../model/errors.js';
import { readListing } from '../trees/blobs.js';
import {
  isDirectory,
  isSame,
  storedSizeOf,
  type BlobId,
  type Bytes,
  type DirectoryEntry,
  type Entry,
  type Listing,
} from '../trees/entry.js';
import { joinPath } from '../trees/paths.js';
import { setAttributes } from './attributes.js';
import { createEntry } from './create-entry.js';
import { lstat, nameArgument } from './cursor.js';
import { withPath, type Walk } from './local-tree.js';
import type { WriteOptions } from './protocol.js';
import { replaceEntry, stageFile, type Replacement } from './replace-entry.js';
import { batchSmallFiles } from './small-files.js';

const MIN_STAGED_BYTES = 8 * 1024 * 1024;

const listingIdOf = (entry: Entry | undefined): string | undefined =>
  isDirectory(entry) ? entry.listing : undefined;

export class Write {
  readonly #skipped: Bytes[] = [];
  /** The listings that were read one directory ahead. */
  readonly #listingsAhead = new Map<BlobId, Listing>();

  constructor(
    readonly walk: Walk,
    readonly options: WriteOptions,
  ) {}

  /** Returns the paths that could not be restored. */
  async run(): Promise<Bytes[]> {
    const { from, to } = this.options;
    // All removals come first, since the disk may need the room.
    await this.#removeIn(from, to);
    await this.#createIn(from, to);
    this.walk.staged.clear();
    this.walk.flusher.finish(this.walk.cursor.rootFd);
    return this.#skipped;
  }

  /** Writes the large files in advance, and changes nothing that can be seen. */
  async stage(
    from: Entry | undefined = this.options.from,
    to: Entry | undefined = this.options.to,
  ): Promise<void> {
    for (const change of await this.#listChanges(from, to, 'to')) {
      const entry = change.to;
      if (!entry || storedSizeOf(entry) < MIN_STAGED_BYTES || this.#isMountPoint(change)) continue;
      if (entry.type === 'file' && entry.link === undefined) await stageFile(this.walk, change, entry);
      else if (isDirectory(entry) && isDirectory(change.from))
        await this.walk.cursor.enter(change.name, () => this.stage(change.from, entry));
    }
  }

  async #removeIn(from: DirectoryEntry, to: Entry | undefined): Promise<void> {
    const changes = await this.#listChanges(from, to, 'from');
    const mode = changes.length > 0 ? this.#makeWritable() : null;
    for (const change of changes) {
      try {
        await this.#remove(change);
      } catch (error) {
        throw withPath(error, this.walk, change.name);
      }
    }
    if (mode !== null) fs.fchmodSync(this.walk.cursor.fd, mode);
  }

  async #remove(change: Replacement): Promise<void> {
    const { name, from, to } = change;
    if (this.#isMountPoint(change)) return;
    if (!isDirectory(from)) {
      // A socket is listed, but is of no use without its process.
      if (!to || isDirectory(to) || to.type === 'socket') await this.#replace({ ...change, to: undefined });
      return;
    }
    await this.walk.cursor.enter(name, () => this.#removeIn(from, to));
    try {
      if (!isDirectory(to)) fs.rmdirSync(nameArgument(name));
    } catch (error) {
      if (!['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
    }
  }

  /** `nextIds` are what the next directory needs first. */
  async #createIn(
    from: Entry | undefined,
    to: DirectoryEntry,
    nextIds: readonly BlobId[] = [],
  ): Promise<void> {
    const { cursor, server, idMap } = this.walk;
    const changes = await this.#listChanges(from, to, 'to');
    if (changes.length > 0) this.#makeWritable();
    const batches = batchSmallFiles(changes.map((each) => each.to));
    let fetched = 0;
    for (const [index, change] of changes.entries()) {
      const batch = batches[fetched];
      if (batch?.start === index) await server.prefetch(batch.ids, batches[++fetched]?.ids ?? nextIds);
      try {
        if (!(await this.#create(change, changes[index + 1])))
          this.#skipped.push(joinPath(cursor.path, change.name));
      } catch (error) {
        throw withPath(error, this.walk, change.name);
      }
    }
    setAttributes('.', cursor.fd, to, idMap);
    this.walk.flusher.add(cursor.fd);
  }

  /** False if something else has the name, and has to stay. */
  async #create(change: Replacement, next: Replacement | undefined): Promise<boolean> {
    const { name, from, to } = change;
    if (!to || to.type === 'socket' || to.type === 'mount') return true;
    if (this.#isMountPoint(change)) return false;
    if (!isDirectory(to) && !from && this.options.isNew)
      return createEntry(this.walk, name, to).then(() => true);
    if (!isDirectory(to)) return this.#replace(change);
    if (!lstat(name)?.isDirectory()) {
      await this.#replace({ ...change, to: undefined });
      if (!lstat(name)) fs.mkdirSync(nameArgument(name), 0o700);
    }
    const nextIds = await this.#readFirstIds(next);
    return (
      (await this.walk.cursor.enter(name, () => this.#createIn(from, to, nextIds).then(() => true))) ?? false
    );
  }

  /** Of a new directory's small files. The server checks those while the directory before it is written. */
  async #readFirstIds(change: Replacement | undefined): Promise<BlobId[]> {
    if (!change || change.from || !isDirectory(change.to)) return [];
    const listing = await readListing(this.walk.server, change.to);
    this.#listingsAhead.set(change.to.listing, listing);
    return batchSmallFiles([...listing.values()])[0]?.ids ?? [];
  }

  async #readListing(entry: Entry | undefined): Promise<Listing> {
    const id = listingIdOf(entry) ?? '';
    const listing = this.#listingsAhead.get(id);
    this.#listingsAhead.delete(id);
    return listing ?? readListing(this.walk.server, entry);
  }

  #isMountPoint({ name, from, to }: Replacement): boolean {
    return from?.type === 'mount' || to?.type === 'mount' || this.walk.isMountPoint(name);
  }

  #replace(change: Replacement): Promise<boolean> {
    return replaceEntry(this.walk, change, this.options.onUnknown);
  }

  /** The entries of the working directory that differ, among those that one side has. */
  async #listChanges(
    from: Entry | undefined,
    to: Entry | undefined,
    side: 'from' | 'to',
  ): Promise<Replacement[]> {
    if (listingIdOf(from) === listingIdOf(to)) return [];
    const { cursor, cache } = this.walk;
    const [before, after] = [await this.#readListing(from), await this.#readListing(to)];
    const cached = cache.get(String(fs.fstatSync(cursor.fd, { bigint: true }).ino));
    const stamps = cached?.listing === listingIdOf(from) ? cached?.stamps : undefined;
    const positions = new Map([...before.keys()].map((name, index) => [name, index]));
    return [...(side === 'from' ? before : after).keys()]
      .map((name) => ({
        name,
        from: before.get(name),
        to: after.get(name),
        isUnchanged: (stats: fs.BigIntStats) => stamps?.matches(positions.get(name) ?? -1, stats) ?? false,
      }))
      .filter((each) => !isSame(each.from, each.to) || listingIdOf(each.from) !== listingIdOf(each.to));
  }

  /** Only root can change a read-only directory, such as those of Go's module cache. Returns its mode if it was one. */
  #makeWritable(): number | null {
    const { fd } = this.walk.cursor;
    const { mode, uid } = fs.fstatSync(fd);
    if ((mode & 0o700) === 0o700 || uid !== process.geteuid?.()) return null;
    fs.fchmodSync(fd, mode | 0o700);
    return mode;
  }
}
