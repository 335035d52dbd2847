// Reads one entry that is not a directory.
import * as fs from 'node:fs';
import { blobIdOf } from '../trees/blobs.js';
import type { PutChunk } from '../trees/chunks.js';
import type { Bytes, Entry, FileEntry } from '../trees/entry.js';
import { readAttributes } from './attributes.js';
import { nameArgument, READ_FLAGS, unlessGone } from './cursor.js';
import { findHole, writeBackPages } from './libc.js';
import type { Walk } from './local-tree.js';
import { readContent } from './read-content.js';

export const hashOnly: PutChunk = async (content) => blobIdOf(content);

/** Undefined if it is gone, or has become something else. */
export async function readEntry(
  walk: Walk,
  name: Bytes,
  stats: fs.BigIntStats,
  put: PutChunk,
): Promise<Entry | undefined> {
  if (stats.isFile()) return readFile(walk, name, put);
  return unlessGone((): Entry => {
    const attributes = readAttributes(name, stats, walk.idMap);
    if (stats.isSymbolicLink())
      return { ...attributes, type: 'symlink', target: fs.readlinkSync(nameArgument(name), 'latin1') };
    if (stats.isFIFO() || stats.isSocket())
      return { ...attributes, type: stats.isFIFO() ? 'fifo' : 'socket' };
    const rdev = Number(stats.rdev);
    const device = [(rdev >> 8) & 0xfff, (rdev & 0xff) | ((rdev >>> 12) & 0xfff00)] as const;
    return { ...attributes, type: stats.isBlockDevice() ? 'block-device' : 'character-device', device };
  });
}

async function readFile(walk: Walk, name: Bytes, put: PutChunk): Promise<FileEntry | undefined> {
  const fd = unlessGone(() => fs.openSync(nameArgument(name), READ_FLAGS));
  if (fd === undefined) return undefined;
  try {
    const stats = fs.fstatSync(fd, { bigint: true });
    const attributes = stats.isFile() && unlessGone(() => readAttributes(name, stats, walk.idMap));
    if (!attributes) return undefined;
    const size = Number(stats.size);
    // This also waits for a write that has moved the times, but is still copying its data.
    const firstHole = findHole(fd);
    const isSparse = firstHole >= 0 && firstHole < size;
    // A dirty page of a shared mapping moves no time when it is written again. A clean one does.
    if (walk.hasReliableTimes && size > 0) writeBackPages(fd);

    const chunks = await readContent({ fd, size, isSparse }, async (content) => {
      await walk.server.countBytes(content.length);
      return put(content);
    });
    return { ...attributes, type: 'file', chunks, ...(isSparse && { sparse: true }) };
  } finally {
    fs.closeSync(fd);
  }
}
