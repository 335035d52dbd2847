// What the last scan saw of each file, so that the next one reads only those that changed.
import { statfsSync, type BigIntStats } from 'node:fs';
import type { BlobId } from '../trees/entry.js';
import { IS_LINUX } from './libc.js';

/** A file's inode, size, mtime and ctime, and a number for its hard link. All zeros mean "read it again". */
const STAMP_FIELDS = 5;
/** A file's times come from a clock that ticks every 10 ms at worst, so a second change so soon may not move them. */
const RACY_MS = 40;
/** For a file system that keeps whole seconds. */
const COARSE_RACY_MS = 2100;
/** ext4, XFS, Btrfs and F2FS. On others, such as tmpfs, NFS, FUSE and a VM's shares, a write may move no time. */
const RELIABLE_FILE_SYSTEMS = new Set([0xef53, 0x58465342, 0x9123683e, 0xf2f52010]);

export const hasReliableTimes = (path: string): boolean =>
  IS_LINUX && RELIABLE_FILE_SYSTEMS.has(statfsSync(path).type >>> 0);

/** How long until a further change is sure to move the file's ctime. Zero or less if that is so now. */
export function msUntilSettled({ ctimeNs, ctimeMs }: BigIntStats): number {
  return Number(ctimeMs) + (ctimeNs % 1_000_000_000n === 0n ? COARSE_RACY_MS : RACY_MS) - Date.now();
}

/** The stamps of one directory's entries, in the order of its listing. */
export class Stamps {
  constructor(readonly fields: BigInt64Array) {}

  static forEntries(count: number): Stamps {
    return new Stamps(new BigInt64Array(count * STAMP_FIELDS));
  }

  set(index: number, { ino, size, mtimeNs, ctimeNs }: BigIntStats, linkKey: bigint): void {
    this.fields.set([ino, size, mtimeNs, ctimeNs, linkKey], index * STAMP_FIELDS);
  }

  copy(index: number, source: Stamps, sourceIndex: number): void {
    const start = sourceIndex * STAMP_FIELDS;
    this.fields.set(source.fields.subarray(start, start + STAMP_FIELDS), index * STAMP_FIELDS);
  }

  matches(index: number, { ino, size, mtimeNs, ctimeNs }: BigIntStats, linkKey?: bigint): boolean {
    const [{ fields }, at] = [this, index * STAMP_FIELDS];
    return (
      ctimeNs !== 0n &&
      fields[at + 3] === ctimeNs &&
      fields[at] === ino &&
      fields[at + 1] === size &&
      fields[at + 2] === mtimeNs &&
      (linkKey === undefined || fields[at + 4] === linkKey)
    );
  }
}

export interface CachedDirectory {
  readonly listing: BlobId;
  readonly size: number;
  /** A hash of its names, and of its subdirectories' listings. */
  readonly digest: string;
  readonly stamps: Stamps;
}

/** By the directory's inode. */
export type ScanCache = ReadonlyMap<string, CachedDirectory>;

type Row = [inode: string, listing: BlobId, size: number, digest: string, stamps: string];

export function encodeCache(cache: ScanCache): Buffer[] {
  return [...cache].map(([inode, { listing, size, digest, stamps }]) => {
    const row: Row = [inode, listing, size, digest, Buffer.from(stamps.fields.buffer).toString('base64')];
    return Buffer.from(`${JSON.stringify(row)}\n`);
  });
}

export function decodeCache(encoded: Buffer): ScanCache {
  const cache = new Map<string, CachedDirectory>();
  for (let start = 0, end; (end = encoded.indexOf('\n', start)) >= 0; start = end + 1) {
    const [inode, listing, size, digest, stamps] = JSON.parse(encoded.toString('latin1', start, end)) as Row;
    const fields = new BigInt64Array(new Uint8Array(Buffer.from(stamps, 'base64')).buffer);
    cache.set(inode, { listing, size, digest, stamps: new Stamps(fields) });
  }
  return cache;
}
