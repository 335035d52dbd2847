// Reads a file's content as chunks. While one is hashed, another thread reads the next.
import * as fs from 'node:fs';
import { promisify } from 'node:util';
import { CHUNK_BYTES, ChunkList, type PutChunk } from '../trees/chunks.js';
import type { Chunk } from '../trees/entry.js';
import { findData } from './libc.js';

const BUFFER_COUNT = 4;
const buffers = Buffer.allocUnsafeSlow(BUFFER_COUNT * CHUNK_BYTES);
const readOnThread = promisify(fs.read);

interface OpenFile {
  readonly fd: number;
  readonly size: number;
  readonly isSparse: boolean;
}

/** Up to one MiB of the file, and the hole before it. */
interface Part {
  readonly holeBytes: number;
  readonly wantedBytes: number;
  /** Shorter than wanted if the file has shrunk. */
  readonly content: Promise<Buffer>;
}

export async function readContent(file: OpenFile, put: PutChunk): Promise<Chunk[]> {
  const [list, parts, started] = [new ChunkList(put), startReads(file), [] as Part[]];
  try {
    for (;;) {
      for (let next; started.length < BUFFER_COUNT && (next = parts.next().value);) started.push(next);
      const part = started.shift();
      if (!part) return list.chunks;
      const content = await part.content;
      list.addZeros(part.holeBytes);
      await list.add(content);
      if (content.length < part.wantedBytes) return list.chunks;
    }
  } finally {
    // The caller closes the file, and the next one needs the buffers.
    if (started.length > 0) await Promise.allSettled(started.map(({ content }) => content));
  }
}

function* startReads(file: OpenFile): Generator<Part, undefined> {
  const { fd, size, isSparse } = file;
  for (let [offset, count] = [0, 0]; offset < size; count++) {
    const data = isSparse ? findData(fd, offset) : offset;
    const start = data < 0 || data >= size ? size : data - (data % CHUNK_BYTES);
    const wantedBytes = Math.min(CHUNK_BYTES, size - start);
    const at = (count % BUFFER_COUNT) * CHUNK_BYTES;
    const content = readFully(file, buffers.subarray(at, at + wantedBytes), start);
    // It may fail before it is awaited.
    content.catch(() => {});
    yield { holeBytes: start - offset, wantedBytes, content };
    offset = start + wantedBytes;
  }
}

async function readFully({ fd, size }: OpenFile, buffer: Buffer, offset: number): Promise<Buffer> {
  let [done, read] = [0, 1];
  for (; done < buffer.length && read > 0; done += read) {
    const rest = [fd, buffer, done, buffer.length - done, offset + done] as const;
    // Handing a small file to a thread would take longer than reading it.
    read = size > CHUNK_BYTES ? (await readOnThread(...rest)).bytesRead : fs.readSync(...rest);
  }
  return buffer.subarray(0, done);
}
