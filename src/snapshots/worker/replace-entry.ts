// Replaces or removes one entry that is not a directory. A file is never written in place, since it may be a hard link to
// one outside the tree. And people keep saving files meanwhile, so one is deleted only if that very version is stored.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { isSame, type Bytes, type Entry, type FileEntry } from '../trees/entry.js';
import { joinPath } from '../trees/paths.js';
import { createEntry, fillFile, type KnownFile } from './create-entry.js';
import { lstat, nameArgument, READ_FLAGS, unlessGone } from './cursor.js';
import { renameWithoutReplacing } from './libc.js';
import type { Walk } from './local-tree.js';
import type { WriteOptions } from './protocol.js';
import { hashOnly, readEntry } from './read-entry.js';

const TEMPORARY = `.portolan-${randomUUID().slice(0, 8)}`;
const [NEW_NAME, OLD_NAME] = [`${TEMPORARY}.new`, `${TEMPORARY}.old`];
const FREE_AFTER_MS = 500;
/** More than a disk can write in that time. */
const SPARE_BYTES = 4 * 1024 ** 3;

export interface Replacement {
  readonly name: Bytes;
  readonly from: Entry | undefined;
  /** Undefined to remove it. */
  readonly to: Entry | undefined;
  /** True if these stats prove that the file is still `from`. */
  isUnchanged(stats: fs.BigIntStats): boolean;
}

const unlinked = (entry: Entry | undefined): Entry | undefined =>
  entry?.type === 'file' ? { ...entry, link: undefined } : entry;

/** False if something else has the name, and stays: a directory, a socket that is in use, or a file that is to be left. */
export async function replaceEntry(
  walk: Walk,
  replacement: Replacement,
  onUnknown: WriteOptions['onUnknown'],
): Promise<boolean> {
  const { name, from, to } = replacement;
  const stats = lstat(name);
  if (stats?.isDirectory() || (stats?.isSocket() && walk.options.skipsSockets)) return false;
  if (stats && onUnknown === 'leave') {
    const found = await readEntry(walk, name, stats, hashOnly);
    if (!isSame(found, unlinked(from))) return to === undefined || isSame(found, unlinked(to));
  }
  const isStaged = to?.type === 'file' && walk.staged.has(to);
  try {
    if (to) await createNew(walk, replacement, to);
    const isAside = stats !== undefined && (await moveAside(walk, replacement));
    // If that fails, someone has just saved a newer file, which stays.
    const isPlaced = to !== undefined && renameWithoutReplacing(NEW_NAME, name);
    if (to && !isPlaced) fs.unlinkSync(NEW_NAME);
    if (isAside) removeOld(isStaged && stats.isFile());
    return true;
  } catch (error) {
    fs.rmSync(NEW_NAME, { force: true });
    if (lstat(OLD_NAME)) putBack(name);
    throw error;
  }
}

/**
 * Freeing a large file takes long, and each flush of the disk waits for it, the journal's and the engine's too. Its last
 * close frees it, so that is delayed to let the containers start first, unless the disk is short of room.
 */
function removeOld(freesLater: boolean): void {
  const fd = freesLater ? unlessGone(() => fs.openSync(OLD_NAME, READ_FLAGS)) : undefined;
  try {
    fs.unlinkSync(OLD_NAME);
  } finally {
    if (fd !== undefined && hasSpareRoom()) setTimeout(() => fs.close(fd, () => {}), FREE_AFTER_MS).unref();
    else if (fd !== undefined) fs.close(fd, () => {});
  }
}

function hasSpareRoom(): boolean {
  const { bavail, bsize } = fs.statfsSync('.');
  return bavail * bsize >= SPARE_BYTES;
}

async function createNew(walk: Walk, replacement: Replacement, to: Entry): Promise<void> {
  const { from } = replacement;
  const entry = to.xattrs === null && from?.type === to.type ? { ...to, xattrs: from.xattrs } : to;
  if (await withKnownFile(replacement, (known) => createEntry(walk, NEW_NAME, entry, known))) return;
  fs.unlinkSync(NEW_NAME);
  await createEntry(walk, NEW_NAME, entry);
}

export function stageFile(walk: Walk, replacement: Replacement, to: FileEntry): Promise<void> {
  return walk.staged.add(to, (fd) => withKnownFile(replacement, (known) => fillFile(walk, fd, to, known)));
}

/** Offers `copy` the file that is there, if its chunks are known. False if that changed meanwhile, which spoils the copy. */
async function withKnownFile(
  replacement: Replacement,
  copy: (known?: KnownFile) => Promise<void>,
): Promise<boolean> {
  const { name, from } = replacement;
  const isLarge = from?.type === 'file' && from.chunks.length > 1;
  const stats = isLarge && lstat(name);
  const fd =
    stats && replacement.isUnchanged(stats)
      ? unlessGone(() => fs.openSync(nameArgument(name), READ_FLAGS))
      : undefined;
  if (fd === undefined || !isLarge) return copy().then(() => true);
  try {
    await copy({ fd, entry: from });
    return replacement.isUnchanged(fs.fstatSync(fd, { bigint: true }));
  } finally {
    fs.closeSync(fd);
  }
}

/** Renames the file, so that no new writer finds it, and has it saved unless it is `from`. False if it is gone. */
async function moveAside(walk: Walk, replacement: Replacement): Promise<boolean> {
  const { name, from } = replacement;
  const before = lstat(name);
  unlessGone(() => fs.renameSync(nameArgument(name), OLD_NAME));
  const stats = lstat(OLD_NAME);
  if (!stats) return false;
  if (stats.isDirectory()) {
    putBack(name);
    return false;
  }
  // The rename has moved its ctime.
  if (
    before &&
    replacement.isUnchanged(before) &&
    replacement.isUnchanged({ ...stats, ctimeNs: before.ctimeNs })
  )
    return true;
  if (isSame(await readEntry(walk, OLD_NAME, stats, hashOnly), unlinked(from))) return true;
  const entry = await readEntry(walk, OLD_NAME, stats, (content) => walk.server.put(content));
  if (entry) await walk.server.addToUndo(joinPath(walk.cursor.path, name), entry);
  return true;
}

/** If the name has been taken meanwhile, the file stays beside it. */
function putBack(name: Bytes): void {
  if (!renameWithoutReplacing(OLD_NAME, name)) fs.renameSync(OLD_NAME, `.portolan-${randomUUID()}.old`);
}
