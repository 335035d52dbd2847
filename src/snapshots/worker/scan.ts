// Reads a tree into the repository. A file whose stamp is unchanged is not opened, and a directory in which nothing
// changed costs no message.
import { hash } from 'node:crypto';
import { fstatSync, type BigIntStats } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { blobIdOf, readListing, writeDirectory } from '../trees/blobs.js';
import { CHUNK_BYTES, type PutChunk } from '../trees/chunks.js';
import type { Bytes, DirectoryEntry, Entry } from '../trees/entry.js';
import { joinPath } from '../trees/paths.js';
import { createMatcher } from '../trees/patterns.js';
import { readAttributes } from './attributes.js';
import { lstat } from './cursor.js';
import { withPath, type Walk } from './local-tree.js';
import type { ScanOptions } from './protocol.js';
import { hashOnly, readEntry } from './read-entry.js';
import { msUntilSettled, Stamps, type CachedDirectory } from './scan-cache.js';

const MOUNT_POINT: Entry = { type: 'mount', uid: 0, gid: 0, mode: 0, mtime: [0, 0] };
const MAX_WAIT_MS = 100;

/** A name in a directory, before its content is read. */
interface Found {
  readonly name: Bytes;
  /** Undefined for a mount point. */
  readonly stats?: BigIntStats;
  readonly link?: Bytes;
  readonly directory?: DirectoryEntry;
}

const linkKeyOf = ({ link }: Found): bigint =>
  link === undefined ? 0n : hash('sha256', link, 'buffer').readBigInt64BE();

export class Scan {
  /** What this scan saw, for the next one. */
  readonly cache = new Map<string, CachedDirectory>();
  readonly #firstPaths = new Map<string, Bytes>();
  readonly #isExcluded: ReturnType<typeof createMatcher>;

  constructor(
    readonly walk: Walk,
    readonly options: ScanOptions,
  ) {
    this.#isExcluded = createMatcher(walk.options.exclude);
  }

  /** The working directory. */
  async readDirectory(): Promise<DirectoryEntry> {
    const { cursor, idMap, cache } = this.walk;
    const stats = fstatSync(cursor.fd, { bigint: true });
    const directory = { ...readAttributes('.', stats, idMap), type: 'directory' } as const;
    const key = String(stats.ino);
    const [all, cached] = [await this.#findEntries(), cache.get(key)];

    const digest = digestOf(all);
    const isUnchanged = (found: Found, index: number): boolean =>
      !found.stats || !!cached?.stamps.matches(index, found.stats, linkKeyOf(found));
    if (cached?.digest === digest && all.every(isUnchanged)) {
      this.cache.set(key, cached);
      return { ...directory, listing: cached.listing, size: cached.size };
    }

    const previous = await readListing(this.walk.server, cached && { ...directory, ...cached });
    const positions = new Map([...previous.keys()].map((name, index) => [name, index]));
    const [listing, stamps] = [new Map<Bytes, Entry>(), Stamps.forEntries(all.length)];
    for (const found of all) {
      const [before, position = -1] = [previous.get(found.name), positions.get(found.name)];
      if (!found.stats) listing.set(found.name, MOUNT_POINT);
      else if (cached && before && isUnchanged(found, position)) {
        stamps.copy(listing.size, cached.stamps, position);
        listing.set(found.name, found.directory ?? before);
      } else {
        const isSettled = await this.#waitUntilSettled(found.stats);
        const entry = found.directory ?? (await this.#readEntry(found, found.stats, before));
        if (!entry) continue;
        if (isSettled) stamps.set(listing.size, found.stats, linkKeyOf(found));
        listing.set(found.name, entry);
      }
    }
    const entry = await writeDirectory(this.walk.server, directory, listing);
    const listed = all.filter(({ name }) => listing.has(name));
    this.cache.set(key, { listing: entry.listing, size: entry.size, digest: digestOf(listed), stamps });
    return entry;
  }

  /** Stats each name, and scans the subdirectories. */
  async #findEntries(): Promise<Found[]> {
    const { cursor, options } = this.walk;
    const all: Found[] = [];
    for (const name of cursor.listNames()) {
      try {
        if (this.walk.isMountPoint(name)) {
          if (!this.#isExcluded?.(joinPath(cursor.path, name), true)) all.push({ name });
          continue;
        }
        const stats = lstat(name);
        if (!stats || (options.skipsSockets && stats.isSocket())) continue;
        const isDirectory = stats.isDirectory();
        if (this.#isExcluded?.(joinPath(cursor.path, name), isDirectory)) continue;
        const directory = isDirectory ? await cursor.enter(name, () => this.readDirectory()) : undefined;
        if (directory) all.push({ name, stats, directory });
        else if (!isDirectory) all.push({ name, stats, link: this.#linkOf(name, stats) });
      } catch (error) {
        throw withPath(error, this.walk, name);
      }
    }
    return all;
  }

  #linkOf(name: Bytes, stats: BigIntStats): Bytes | undefined {
    if (stats.nlink === 1n || !stats.isFile()) return undefined;
    const inode = `${stats.dev}:${stats.ino}`;
    const first = this.#firstPaths.get(inode);
    if (first === undefined) this.#firstPaths.set(inode, joinPath(this.walk.cursor.path, name));
    return first;
  }

  /** False if a further change might leave the file's stamp as it is. */
  async #waitUntilSettled(stats: BigIntStats): Promise<boolean> {
    const remaining = msUntilSettled(stats);
    if (remaining <= 0) return true;
    if (!this.options.waitsForLargeFiles || stats.size <= CHUNK_BYTES || remaining > MAX_WAIT_MS)
      return false;
    await sleep(remaining + 1);
    return true;
  }

  async #readEntry(
    { name, link }: Found,
    stats: BigIntStats,
    before: Entry | undefined,
  ): Promise<Entry | undefined> {
    const stored = new Set(before?.type === 'file' ? before.chunks.map(([, id]) => id) : []);
    const sendIfNew: PutChunk = async (content) => {
      const id = blobIdOf(content);
      return stored.has(id) ? id : this.walk.server.put(content, id);
    };
    const isSent = stats.size <= (this.options.maxSentFileBytes ?? Infinity);
    const entry = await readEntry(this.walk, name, stats, isSent ? sendIfNew : hashOnly).catch(
      (error: unknown) => {
        throw withPath(error, this.walk, name);
      },
    );
    return entry?.type === 'file' && link !== undefined ? { ...entry, link } : entry;
  }
}

function digestOf(all: readonly Found[]): string {
  const parts = all.map(
    ({ name, stats, directory }) => `${name}/${stats ? (directory?.listing ?? '') : 'mount'}`,
  );
  return hash('sha256', parts.join('/'), 'base64url');
}
