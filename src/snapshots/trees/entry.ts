/** One entry of a directory tree. Sockets are skipped. */
export interface Entry {
  /** Relative, and '' for the root. A name can be any bytes, so this and `target` are latin1: one character per byte. */
  readonly path: string;
  readonly type: 'directory' | 'file' | 'symlink' | 'hardlink' | 'fifo' | 'block-device' | 'character-device';
  readonly size: number;
  readonly uid: number;
  readonly gid: number;
  readonly mode: number;
  readonly mtimeMs: number;
  /** A symbolic link's target, the first path of a hard link's file, or a device's `major minor`. */
  readonly target?: string;
}

export const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1');
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
export const asText = (path: string): string => bytesOf(path).toString();
export const joinPath = (parent: string, name: string): string =>
  parent === '' ? name : `${parent}/${name}`;

/** Called with the size of each chunk that is copied. */
export type Meter = (bytes: number) => void;
