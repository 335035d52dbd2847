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
} from '../trees/entry.js';
import { joinPath } from '../trees/paths.js';
import { setAttributes } from './attributes.js';
import { createEntry } from './create-entry.js';
import { lstat, nameArgument } from './cursor.js';
import { withPath, type Walk } from './local-tree.js';
import type { WriteOptions } from './protocol.js';
import { replaceEntry, stageFile, type Replacement } from './replace-entry.js';

/** How many small files are fetched in one round trip. Each has one chunk. */
const PREFETCH_FILES = 32;
const MIN_STAGED_BYTES = 8 * 1024 * 1024;

const listingIdOf = (entry: Entry | undefined): string | undefined =>
  isDirectory(entry) ? entry.listing : undefined;

export class Write {
  readonly #skipped: Bytes[] = [];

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

  async #createIn(from: Entry | undefined, to: DirectoryEntry): Promise<void> {
    const { cursor, server, idMap } = this.walk;
    const changes = await this.#listChanges(from, to, 'to');
    if (changes.length > 0) this.#makeWritable();
    const batchAt = (start: number): BlobId[] =>
      changes
        .slice(start, start + PREFETCH_FILES)
        .flatMap(
          (each) => (each.to?.type === 'file' && each.to.chunks.length === 1 && each.to.chunks[0]?.[1]) || [],
        );
    for (const [index, change] of changes.entries()) {
      if (index % PREFETCH_FILES === 0)
        await server.prefetch(batchAt(index), batchAt(index + PREFETCH_FILES));
      try {
        if (!(await this.#create(change))) this.#skipped.push(joinPath(cursor.path, change.name));
      } catch (error) {
        throw withPath(error, this.walk, change.name);
      }
    }
    setAttributes('.', cursor.fd, to, idMap);
    this.walk.flusher.add(cursor.fd);
  }

  /** False if something else has the name, and has to stay. */
  async #create(change: Replacement): Promise<boolean> {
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
    return (await this.walk.cursor.enter(name, () => this.#createIn(from, to).then(() => true))) ?? false;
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
    const { server, cursor, cache } = this.walk;
    const [before, after] = [await readListing(server, from), await readListing(server, to)];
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
