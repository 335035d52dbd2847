// Cuts a file into chunks at fixed offsets, so that a changed page of a database adds one chunk.
import type { BlobReader } from './blobs.js';
import type { BlobId, Chunk } from './entry.js';

export const CHUNK_BYTES = 1024 * 1024;
/** An aligned block of zeros is not stored. That depends on content alone, so a file with holes equals its dense copy. */
export const BLOCK_BYTES = 64 * 1024;

const ZEROS = Buffer.alloc(CHUNK_BYTES);

export const isZero = (bytes: Buffer): boolean =>
  bytes[0] === 0 && bytes.equals(ZEROS.subarray(0, bytes.length));

export type PutChunk = (content: Buffer) => Promise<BlobId>;

export class ChunkList {
  readonly chunks: Chunk[] = [];

  constructor(readonly put: PutChunk) {}

  addZeros(size: number): void {
    const [lastSize = 0, lastId] = this.chunks.at(-1) ?? [];
    if (lastSize > 0 && lastId === undefined) this.chunks[this.chunks.length - 1] = [lastSize + size];
    else if (size > 0) this.chunks.push([size]);
  }

  /** `bytes` starts at a block's edge, and does not cross a multiple of CHUNK_BYTES. */
  async add(bytes: Buffer): Promise<void> {
    let start = 0;
    const addDataUpTo = async (end: number): Promise<void> => {
      if (end > start) this.chunks.push([end - start, await this.put(bytes.subarray(start, end))]);
    };
    for (let offset = 0; offset < bytes.length; offset += BLOCK_BYTES) {
      const block = bytes.subarray(offset, offset + BLOCK_BYTES);
      if (!isZero(block)) continue;
      await addDataUpTo(offset);
      this.addZeros(block.length);
      start = offset + block.length;
    }
    await addDataUpTo(bytes.length);
  }
}

export async function writeChunks(
  put: PutChunk,
  content: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<Chunk[]> {
  const list = new ChunkList(put);
  let [pending, size]: [Buffer[], number] = [[], 0];
  for await (const piece of content) {
    pending.push(piece);
    size += piece.length;
    if (size < CHUNK_BYTES) continue;
    let rest = Buffer.concat(pending);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES))
      await list.add(rest.subarray(0, CHUNK_BYTES));
    [pending, size] = [[rest], rest.length];
  }
  await list.add(Buffer.concat(pending));
  return list.chunks;
}

export async function* streamChunks(
  blobs: BlobReader,
  chunks: readonly Chunk[],
): AsyncGenerator<Buffer, void> {
  for (const [size, id] of chunks) {
    if (id) yield await blobs.get(id);
    else
      for (let left = size; left > 0; left -= CHUNK_BYTES)
        yield ZEROS.subarray(0, Math.min(left, CHUNK_BYTES));
  }
}
