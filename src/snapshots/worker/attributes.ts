// Reads and sets a file's owner, mode, time and extended attributes.
import * as fs from 'node:fs';
import type { IdMap, IdRange } from '../../engines/snapshot-driver.js';
import type { Attributes, Bytes, Entry, Xattr } from '../trees/entry.js';
import { mapAttributes } from '../trees/owners.js';
import { lstat, nameArgument } from './cursor.js';
import { getXattr, listXattrs, removeXattr, setMtime, setXattr } from './libc.js';

/** The system sets these by itself, for a file's place or inode. */
const SYSTEM_XATTRS = /^(security\.(selinux|ima|evm)|com\.apple\.(provenance|macl|decmpfs))$/;
const NANOSECONDS = 1_000_000_000n;

/** From this process's user namespace to the host's. Null where they are the same. */
export function readOwnIdMap(): IdMap | null {
  const read = (file: string): IdRange[] =>
    [...fs.readFileSync(`/proc/self/${file}`, 'utf8').matchAll(/(\d+) +(\d+) +(\d+)/g)].map(
      ([, inside, outside, length]) => [Number(inside), Number(outside), Number(length)],
    );
  const [uids, gids] = [read('uid_map'), read('gid_map')];
  return [...uids, ...gids].every(([inside, outside]) => inside === outside) ? null : { uids, gids };
}

function readXattrs(name: Bytes): Xattr[] {
  return listXattrs(name)
    .filter((key) => !SYSTEM_XATTRS.test(key))
    .toSorted()
    .flatMap((key) => {
      const value = getXattr(name, key);
      return value === null ? [] : [[key, value] as const];
    });
}

export function readAttributes(name: Bytes, stats: fs.BigIntStats, idMap: IdMap | null): Attributes {
  const nanoseconds = ((stats.mtimeNs % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
  const xattrs = readXattrs(name);
  const attributes: Attributes = {
    uid: Number(stats.uid),
    gid: Number(stats.gid),
    mode: Number(stats.mode) & 0o7777,
    mtime: [Number((stats.mtimeNs - nanoseconds) / NANOSECONDS), Number(nanoseconds)],
    xattrs: xattrs.length > 0 ? xattrs : undefined,
  };
  return idMap ? mapAttributes(attributes, idMap, 'outward') : attributes;
}

/** `fd` is given for a file or directory. Only what differs is set, which a user who is not root may not do otherwise. */
export function setAttributes(name: Bytes, fd: number | undefined, entry: Entry, idMap: IdMap | null): void {
  const { uid, gid, mode, mtime, xattrs } = idMap ? mapAttributes(entry, idMap, 'inward') : entry;
  const stat = (): fs.BigIntStats | undefined =>
    fd === undefined ? lstat(name) : fs.fstatSync(fd, { bigint: true });
  const before = stat();
  // The owner first, because changing that clears the setuid bit and the capabilities.
  const changesOwner = before?.uid !== BigInt(uid) || before.gid !== BigInt(gid);
  if (changesOwner) {
    if (fd === undefined) fs.lchownSync(nameArgument(name), uid, gid);
    else fs.fchownSync(fd, uid, gid);
  }
  const changesXattrs = xattrs !== null && setXattrs(name, xattrs ?? []);
  const present = changesOwner || changesXattrs ? stat() : before;
  if (entry.type !== 'symlink' && (Number(present?.mode) & 0o7777) !== mode) {
    if (fd === undefined) fs.chmodSync(nameArgument(name), mode);
    else fs.fchmodSync(fd, mode);
  }
  if (before?.mtimeNs !== BigInt(mtime[0]) * NANOSECONDS + BigInt(mtime[1])) setMtime(name, fd, mtime);
}

/** A new file may have inherited an ACL from its directory. False if it had none and gets none. */
function setXattrs(name: Bytes, xattrs: readonly Xattr[]): boolean {
  const [present, wanted] = [new Map(readXattrs(name)), new Map(xattrs)];
  for (const key of present.keys()) if (!wanted.has(key)) removeXattr(name, key);
  // `user.*` before `system.*`, since an ACL can take away the write permission that the former needs.
  for (const [key, value] of xattrs.toReversed()) if (present.get(key) !== value) setXattr(name, key, value);
  return present.size + wanted.size > 0;
}
