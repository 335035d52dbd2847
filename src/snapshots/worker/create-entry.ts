// Creates one entry that is not a directory, under a name that is free.
import * as fs from 'node:fs';
import { isZero, streamChunks } from '../trees/chunks.js';
import { lengthOf, type Bytes, type Entry, type FileEntry } from '../trees/entry.js';
import { toBuffer } from '../trees/paths.js';
import { setAttributes } from './attributes.js';
import { DIRECTORY_FLAGS, nameArgument, READ_FLAGS, unlessGone } from './cursor.js';
import { copyRange, linkFrom, makeDevice, makeFifo, openAt, releasePages } from './libc.js';
import type { Walk } from './local-tree.js';

const PAGE_BYTES = 4096;
const CHUNKS_PER_WRITE_BACK = 8;

/** An open file whose content is known. Its chunks need not come from the repository. */
export interface KnownFile {
  readonly fd: number;
  readonly entry: FileEntry;
}

export async function createEntry(walk: Walk, name: Bytes, entry: Entry, known?: KnownFile): Promise<void> {
  if (entry.type === 'file')
    return createLink(walk, name, entry) ? undefined : createFile(walk, name, entry, known);
  if ('target' in entry) fs.symlinkSync(toBuffer(entry.target), nameArgument(name));
  else if ('device' in entry) makeDevice(name, entry.type === 'block-device', entry.device);
  else makeFifo(name);
  setAttributes(name, undefined, entry, walk.idMap);
}

async function createFile(walk: Walk, name: Bytes, entry: FileEntry, known?: KnownFile): Promise<void> {
  const staged = walk.staged.take(entry, name);
  // Others may read it from the start if they may in the end, which mostly saves a chmod.
  const mode = (entry.mode & 0o044) === 0o044 && !entry.xattrs ? 0o644 : 0o600;
  const fd = staged ?? fs.openSync(nameArgument(name), 'wx', mode);
  try {
    if (staged === undefined) await fillFile(walk, fd, entry, known);
    setAttributes(name, fd, entry, walk.idMap);
    walk.flusher.add(fd);
  } finally {
    fs.closeSync(fd);
  }
}

export async function fillFile(walk: Walk, fd: number, entry: FileEntry, known?: KnownFile): Promise<void> {
  const knownChunks = new Map<number, string | undefined>();
  let offset = 0;
  for (const [size, id] of known?.entry.chunks ?? []) {
    knownChunks.set(offset, id);
    offset += size;
  }
  offset = 0;
  for (const [index, chunk] of entry.chunks.entries()) {
    const [size, id] = chunk;
    // With a known file, most chunks come from that. Otherwise the server reads the next while this one is written.
    const nextId = entry.chunks[index + 1]?.[1];
    if (id && !known && entry.chunks.length > 1) await walk.server.prefetch([id], nextId ? [nextId] : []);
    const isDone = entry.sparse
      ? !id
      : known && id && knownChunks.get(offset) === id && copyRange(known.fd, fd, offset, size);
    if (isDone) offset += size;
    else
      for await (const content of streamChunks(walk.server, [chunk])) {
        writeContent(fd, content, offset, entry.sparse ? PAGE_BYTES : null);
        offset += content.length;
      }
    if (id) await walk.server.countBytes(size);
    if ((index + 1) % CHUNKS_PER_WRITE_BACK === 0) releasePages(fd);
  }
  if (entry.sparse) fs.ftruncateSync(fd, offset);
}

/** With `holeBytes`, each piece of that size that is all zeros is left as a hole. */
function writeContent(fd: number, content: Buffer, offset: number, holeBytes: number | null): void {
  for (let done = 0; done < content.length;) {
    const piece = content.subarray(done, done + (holeBytes ?? content.length));
    done +=
      holeBytes && isZero(piece) ? piece.length : fs.writeSync(fd, piece, 0, piece.length, offset + done);
  }
}

/** False if the file's first name does not hold it, as when that was not restored. */
function createLink({ cursor }: Walk, name: Bytes, entry: FileEntry): boolean {
  const parents = entry.link?.split('/') ?? [];
  const source = parents.pop();
  if (source === undefined) return false;
  let directory = openAt(cursor.rootFd, '.', DIRECTORY_FLAGS);
  const link = (): boolean => {
    for (const parent of parents) {
      const next = openAt(directory, parent, DIRECTORY_FLAGS);
      fs.closeSync(directory);
      directory = next;
    }
    const fd = openAt(directory, source, READ_FLAGS);
    const stats = fs.fstatSync(fd);
    fs.closeSync(fd);
    const mtimeMs = entry.mtime[0] * 1000 + entry.mtime[1] / 1e6;
    if (!stats.isFile() || stats.size !== lengthOf(entry) || Math.abs(stats.mtimeMs - mtimeMs) > 0.01)
      return false;
    linkFrom(directory, source, name);
    return true;
  };
  try {
    return unlessGone(link) ?? false;
  } finally {
    fs.closeSync(directory);
  }
}
