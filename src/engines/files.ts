// Reading a file system, a container's or a host's alike.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';

export type FileKind = 'file' | 'directory' | 'link' | 'other';

export interface FileStat {
  readonly kind: FileKind;
  readonly size: number;
  /** The permission bits. */
  readonly mode: number;
  /** Differs after a write, as far as the source can tell. */
  readonly stamp: string;
  /** For a link: absolute, or relative to its directory. Null where it is part of a loop. */
  readonly linkTarget: string | null;
  readonly inode?: string;
  readonly bornAtMs?: number;
}

export interface DirectoryEntry {
  readonly name: string;
  readonly kind: FileKind;
  /** Set where it came with the list. Its stamp may be coarser than that of `stat`. */
  readonly stat?: FileStat;
}

export interface NameRange {
  readonly after?: string;
  readonly limit?: number;
}

/**
 * Paths are absolute, and have no symbolic link before their last part: `resolveLinks` gives such paths. No call
 * follows a link. Each gives null where the path holds nothing of the kind that it reads.
 */
export interface FileReader {
  stat(path: string): Promise<FileStat | null>;
  /** One level, in the order of `compareNames`. */
  list(directory: string, range?: NameRange): Promise<DirectoryEntry[] | null>;
  /** `consume` may stop early. It must not use the reader, because an engine locks the container meanwhile. */
  read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null>;
}

/** Linux gives up after as many. */
const MAX_LINKS = 40;

/** By their bytes, which is the order in which engines pack a directory. */
export function compareNames(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export interface Resolution {
  /** With every link followed, as far as the path exists. */
  readonly path: string;
  /** Null where nothing is there. */
  readonly stat: FileStat | null;
  readonly loops?: true;
}

/** Follows symbolic links as the kernel would with the reader's root as `/`, so none leads out of that. */
export async function resolveLinks(files: Pick<FileReader, 'stat'>, path: string): Promise<Resolution> {
  const ahead = path.split('/');
  let [reached, links] = ['/', 0];
  let last: Resolution | undefined;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    const next = posix.join(reached, name);
    if (name === '' || name === '.' || name === '..') {
      reached = next;
      continue;
    }
    const stat = await files.stat(next);
    if (stat?.kind === 'link') {
      if (stat.linkTarget === null || ++links > MAX_LINKS)
        return { path: posix.resolve(next, ...ahead), stat: null, loops: true };
      if (stat.linkTarget.startsWith('/')) reached = '/';
      ahead.unshift(...stat.linkTarget.split('/'));
    } else if (!stat || (stat.kind !== 'directory' && ahead.some(Boolean))) {
      return { path: posix.resolve(next, ...ahead), stat: null };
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

/** In constant memory. `inspect` sees each chunk go by. */
export async function digestOf(
  content: AsyncIterable<Buffer>,
  inspect?: (chunk: Buffer) => void,
): Promise<Digest> {
  const hash = createHash('sha256');
  let sizeBytes = 0;
  for await (const chunk of content) {
    hash.update(chunk);
    inspect?.(chunk);
    sizeBytes += chunk.length;
  }
  return { sizeBytes, contentHash: hash.digest('hex') };
}
