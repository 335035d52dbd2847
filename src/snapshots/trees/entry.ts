// What a tree is made of. docs/repository.md describes the stored form.

/** The SHA-256 of a blob, in base64url. */
export type BlobId = string;

/** A name, path or link target, with one character for each byte, since it need not be UTF-8. */
export type Bytes = string;

/** A run of a file's bytes. Without an id they are zeros. */
export type Chunk = readonly [size: number, id?: BlobId];

export type Xattr = readonly [name: Bytes, base64Value: string];

export interface Attributes {
  readonly uid: number;
  readonly gid: number;
  readonly mode: number;
  readonly mtime: readonly [seconds: number, nanoseconds: number];
  /** Sorted by name. Left out if there are none, and null if they are unknown. */
  readonly xattrs?: readonly Xattr[] | null;
}

export interface DirectoryEntry extends Attributes {
  readonly type: 'directory';
  readonly listing: BlobId;
  /** The bytes of all chunks with an id below it. */
  readonly size: number;
}

export interface FileEntry extends Attributes {
  readonly type: 'file';
  readonly chunks: readonly Chunk[];
  /** It had holes, so its zeros are not written back. */
  readonly sparse?: true;
  /** For a hard link: the path of the file's first name in the tree, which has no `link` itself. */
  readonly link?: Bytes;
}

export type Entry =
  | DirectoryEntry
  | FileEntry
  | (Attributes & { readonly type: 'symlink'; readonly target: Bytes })
  | (Attributes & {
      readonly type: 'block-device' | 'character-device';
      readonly device: readonly [major: number, minor: number];
    })
  /** A `mount` is a mount point. Nothing in it is saved or restored. */
  | (Attributes & { readonly type: 'fifo' | 'socket' | 'mount' });

/** A directory's entries by name. */
export type Listing = ReadonlyMap<Bytes, Entry>;

export const isDirectory = (entry: Entry | undefined): entry is DirectoryEntry => entry?.type === 'directory';

export function storedSizeOf(entry: Entry): number {
  if (entry.type === 'directory') return entry.size;
  return entry.type === 'file' ? entry.chunks.reduce((sum, [size, id]) => sum + (id ? size : 0), 0) : 0;
}

export const lengthOf = ({ chunks }: FileEntry): number => chunks.reduce((sum, [size]) => sum + size, 0);

/** A file's content, a link's target or a device's numbers, as text that can be compared. */
export function contentKeyOf(entry: Entry): string {
  if ('chunks' in entry) return entry.chunks.join(' ');
  return 'target' in entry ? entry.target : 'device' in entry ? entry.device.join() : '';
}

/** What a diff shows: type, content, owner, mode and extended attributes. A directory's entries are not compared. */
export function looksSame(a: Entry, b: Entry): boolean {
  return (
    a.type === b.type &&
    a.uid === b.uid &&
    a.gid === b.gid &&
    (a.mode === b.mode || a.type === 'symlink') &&
    (a.xattrs === null || b.xattrs === null || String(a.xattrs) === String(b.xattrs)) &&
    contentKeyOf(a) === contentKeyOf(b)
  );
}

/** What a restore brings back: also hard links, and times to the microsecond. */
export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  const microseconds = ({ mtime }: Entry): number => Math.floor(mtime[1] / 1000);
  const linkOf = (entry: Entry): Bytes | undefined => (entry.type === 'file' ? entry.link : undefined);
  return (
    a.mtime[0] === b.mtime[0] &&
    microseconds(a) === microseconds(b) &&
    linkOf(a) === linkOf(b) &&
    looksSame(a, b)
  );
}
