// Reading a file system, a container's or a host's alike.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { MAX_PATH_LENGTH } from '../derive/paths.js';

export type FileKind = 'file' | 'directory' | 'link' | 'other';

export interface FileStat {
  readonly kind: FileKind;
  readonly size: number;
  /** The permission bits. */
  readonly mode: number;
  /** Changes on a write, as far as the source can detect one. */
  readonly stamp: string;
  /** For a link: absolute, or relative to its directory. Null where it is part of a loop. */
  readonly linkTarget: string | null;
  readonly inode?: string;
  readonly bornAtMs?: number;
  readonly modifiedAtMs?: number;
  readonly changedAtMs?: number;
  /** Left out by a reader that has `readOwner`. */
  readonly owner?: FileOwner;
}

export interface FileOwner {
  readonly uid: number;
  readonly gid: number;
}

export interface DirectoryEntry {
  readonly name: string;
  readonly kind: FileKind;
  /** Set if the listing included it. Its stamp may be coarser than that of `stat`. */
  readonly stat?: FileStat;
}

export interface NameRange {
  readonly after?: string;
  readonly limit?: number;
}

/**
 * Paths are absolute. `stat` follows the symbolic links before a path's last part, and the other calls take paths
 * without any, as `resolveLinks` gives them. Each gives null where the path holds nothing of the kind that it reads.
 */
export interface FileReader {
  stat(path: string): Promise<FileStat | null>;
  /** For a reader to which that is another call. */
  readOwner?(path: string): Promise<FileOwner | null>;
  /** One level, in the order of `compareNames`. */
  list(directory: string, range?: NameRange): Promise<DirectoryEntry[] | null>;
  /** `consume` may stop early. It must not use the reader, because an engine locks the container meanwhile. */
  read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null>;
  /**
   * Reads the small files below a directory whose names match `levels`, one pattern for each level, in one pass.
   * Ends early if it would have to skip too much other data.
   */
  readMatching(
    directory: string,
    levels: readonly RegExp[],
    visit: (path: string, text: string) => void,
  ): Promise<void>;
}

/** A reader that makes each call through `wrap`. */
export function wrapCalls(files: FileReader, wrap: <T>(call: () => Promise<T>) => Promise<T>): FileReader {
  return {
    stat: (path) => wrap(() => files.stat(path)),
    readOwner: (path) => wrap(async () => files.readOwner?.(path) ?? null),
    list: (directory, range) => wrap(() => files.list(directory, range)),
    read: (path, consume) => wrap(() => files.read(path, consume)),
    readMatching: (directory, levels, visit) => wrap(() => files.readMatching(directory, levels, visit)),
  };
}

export const MAX_MATCHED_FILE_BYTES = 16 * 1024 * 1024;

/** Null where it is not there, or is larger than `maxBytes`. */
export function readWhole(files: FileReader, path: string, maxBytes: number): Promise<Buffer | null> {
  return files.read(path, (content) => bufferUpTo(content, maxBytes));
}

export async function bufferUpTo(content: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of content) {
    if ((size += chunk.length) > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The same limit as Linux's. */
const MAX_LINKS = 40;

/** Byte order, in which engines archive a directory. */
export function compareNames(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export function pageOf(
  entries: readonly DirectoryEntry[],
  { after = '', limit = Infinity }: NameRange = {},
): DirectoryEntry[] {
  const later = entries.filter(({ name }) => after === '' || compareNames(name, after) > 0);
  return later.toSorted((a, b) => compareNames(a.name, b.name)).slice(0, limit);
}

/** The fallback for a reader with no bulk read. */
export async function readMatchingOneByOne(
  files: FileReader,
  directory: string,
  [level, ...deeper]: readonly RegExp[],
  visit: (path: string, text: string) => void,
): Promise<void> {
  for (const { name } of (await files.list(directory)) ?? []) {
    if (!level?.test(name)) continue;
    const path = posix.join(directory, name);
    if (deeper.length > 0) await readMatchingOneByOne(files, path, deeper, visit);
    else visit(path, (await readWhole(files, path, MAX_MATCHED_FILE_BYTES))?.toString() ?? '');
  }
}

/** Keyed by the file type bits of a mode. */
const KINDS: Readonly<Record<number, FileKind>> = { 4: 'directory', 8: 'file', 10: 'link' };

export function kindOfMode(mode: number): FileKind {
  return KINDS[mode >> 12] ?? 'other';
}

export interface Resolution {
  /** With every link followed, as far as the path exists. */
  readonly path: string;
  /** Null where nothing is there. */
  readonly stat: FileStat | null;
  readonly loops?: true;
}

/** Follows symbolic links as the kernel would with the reader's root as `/`, so no link can escape it. */
export async function resolveLinks(files: Pick<FileReader, 'stat'>, path: string): Promise<Resolution> {
  const remaining = path.split('/');
  let [reached, links] = ['/', 0];
  let last: Resolution | undefined;
  const withRemaining = (place: string): string => posix.resolve([place, ...remaining].join('/'));
  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    const next = posix.join(reached, name);
    if (name === '' || name === '.' || name === '..') {
      reached = next;
      continue;
    }
    const stat = await files.stat(next);
    if (stat?.kind === 'link') {
      if (stat.linkTarget === null || stat.linkTarget.length > MAX_PATH_LENGTH || ++links > MAX_LINKS)
        return { path: withRemaining(next), stat: null, loops: true };
      if (stat.linkTarget.startsWith('/')) reached = '/';
      remaining.unshift(...stat.linkTarget.split('/'));
    } else if (!stat || (stat.kind !== 'directory' && remaining.some(Boolean))) {
      return { path: withRemaining(next), stat: null };
    } else {
      last = { path: (reached = next), stat };
    }
  }
  return last?.path === reached ? last : { path: reached, stat: await files.stat(reached) };
}

export interface Digest {
  readonly sizeBytes: number;
  readonly contentHash: string;
}

/** In constant memory. */
export async function readDigest(content: AsyncIterable<Buffer>): Promise<Digest> {
  const hash = createHash('sha256');
  let sizeBytes = 0;
  for await (const chunk of content) {
    hash.update(chunk);
    sizeBytes += chunk.length;
  }
  return { sizeBytes, contentHash: hash.digest('hex') };
}
