// Reads one entry that is not a directory.
import * as fs from 'node:fs';
import { blobIdOf } from '../trees/blobs.js';
import { CHUNK_BYTES, ChunkList, type PutChunk } from '../trees/chunks.js';
import type { Bytes, Entry, FileEntry } from '../trees/entry.js';
import { readAttributes } from './attributes.js';
import { nameArgument, READ_FLAGS, unlessGone } from './cursor.js';
import { findData, findHole, writeBackPages } from './libc.js';
import type { Walk } from './local-tree.js';

const buffer = Buffer.allocUnsafe(CHUNK_BYTES);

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

    const list = new ChunkList(put);
    for (let offset = 0; offset < size; offset += CHUNK_BYTES) {
      if (isSparse) {
        const data = findData(fd, offset);
        const next = data < 0 || data >= size ? size : data - (data % CHUNK_BYTES);
        list.addZeros(next - offset);
        if ((offset = next) === size) break;
      }
      const wanted = Math.min(CHUNK_BYTES, size - offset);
      const length = readFully(fd, wanted, offset);
      await list.add(buffer.subarray(0, length));
      await walk.server.countBytes(length);
      if (length < wanted) break;
    }
    return { ...attributes, type: 'file', chunks: list.chunks, ...(isSparse && { sparse: true }) };
  } finally {
    fs.closeSync(fd);
  }
}

/** Less than `length` only at the file's end. */
function readFully(fd: number, length: number, offset: number): number {
  let [done, read] = [0, 1];
  while (done < length && read > 0)
    done += read = fs.readSync(fd, buffer, done, length - done, offset + done);
  return done;
}
