// Measures or empties a tree without reading its files.
import * as fs from 'node:fs';
import type { Bytes } from '../trees/entry.js';
import { lstat, nameArgument, unlessGone } from './cursor.js';
import type { Walk } from './local-tree.js';

const BLOCK_BYTES = 512;

/** The disk that the working directory's entries take. A file with several names counts once. */
export async function measureEntries(walk: Walk, seen = new Set<bigint>()): Promise<number> {
  let bytes = 0;
  for (const name of walk.cursor.listNames()) {
    const stats = walk.isMountPoint(name) ? undefined : lstat(name);
    if (!stats || seen.has(stats.ino)) continue;
    bytes += Number(stats.blocks) * BLOCK_BYTES;
    if (stats.isDirectory()) bytes += (await walk.cursor.enter(name, () => measureEntries(walk, seen))) ?? 0;
    else if (stats.nlink > 1n) seen.add(stats.ino);
  }
  return bytes;
}

/** Only for a tree that is Portolan's own: nothing is saved. It does not enter a mount. */
export async function removeEntries(walk: Walk, names?: readonly Bytes[]): Promise<void> {
  if (!names) fs.fchmodSync(walk.cursor.fd, 0o700);
  for (const name of names ?? walk.cursor.listNames()) {
    if (walk.isMountPoint(name)) continue;
    const isDirectory = lstat(name)?.isDirectory();
    if (isDirectory) await walk.cursor.enter(name, () => removeEntries(walk));
    unlessGone(() => (isDirectory ? fs.rmdirSync : fs.unlinkSync)(nameArgument(name)));
  }
}
