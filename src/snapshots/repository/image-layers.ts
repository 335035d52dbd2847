// Stores an image's layers, and merges them as the OCI image specification describes.
import { createHash } from 'node:crypto';
import { paddingAfter } from '../../engines/tar-fields.js';
import { InvalidArchive, readTarEntries } from '../../engines/tar.js';
import { readListing, writeDirectory, type BlobStore } from '../trees/blobs.js';
import { CHUNK_BYTES, streamChunks, writeChunks } from '../trees/chunks.js';
import { isDirectory, type Chunk, type DirectoryEntry, type Entry } from '../trees/entry.js';
import { isWhiteout } from '../trees/overlay.js';
import { addTarEntry, TreeBuilder } from '../trees/tar-import.js';
import { yieldIfDue } from '../trees/yield-if-due.js';

const WHITEOUT_PREFIX = '.wh.';
const OPAQUE_MARKER = '.wh..wh..opq';

/** `chunks` is the archive byte for byte, and shares the chunks of each file with `tree`, where whiteouts are plain files. */
export async function importLayer(
  blobs: BlobStore,
  archive: AsyncIterable<Buffer>,
  diffId: string,
): Promise<{ chunks: Chunk[]; tree: DirectoryEntry }> {
  const [tree, digest] = [new TreeBuilder(blobs), createHash('sha256')];
  const chunks: Chunk[] = [];
  let headers: Buffer[] = [];
  let [archiveBytes, hashedBytes, headersBytes] = [0, 0, 0];

  async function* padded(): AsyncGenerator<Buffer, void> {
    for await (const bytes of archive) {
      archiveBytes += bytes.length;
      yield bytes;
    }
    // Some builders end a layer at its last file's last byte, which engines accept.
    yield Buffer.alloc(paddingAfter(archiveBytes));
  }

  function hash(bytes: Buffer): Buffer {
    digest.update(bytes);
    hashedBytes += bytes.length;
    return bytes;
  }

  async function* hashed(content: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
    for await (const bytes of content) yield hash(bytes);
  }

  async function storeHeaders(): Promise<void> {
    chunks.push(...(await writeChunks((bytes) => blobs.put(bytes), headers)));
    [headers, headersBytes] = [[], 0];
  }

  for await (const entry of readTarEntries(padded())) {
    const { headerBytes = Buffer.alloc(0) } = entry;
    headers.push(hash(headerBytes));
    headersBytes += headerBytes.length;
    const content = await addTarEntry(blobs, tree, { ...entry, content: hashed(entry.content) });
    if (content.length > 0 || headersBytes >= CHUNK_BYTES) await storeHeaders();
    for (const chunk of content) chunks.push(chunk);
  }
  await storeHeaders();
  if (archiveBytes > hashedBytes) {
    const end: Chunk = [archiveBytes - hashedBytes];
    chunks.push(end);
    for await (const zeros of streamChunks(blobs, [end])) hash(zeros);
  }
  // What was hashed is what the chunks hold, so this also proves that they reproduce the layer.
  if (`sha256:${digest.digest('hex')}` !== diffId)
    throw new InvalidArchive('A layer does not match its digest.');
  return { chunks, tree: await tree.finish() };
}

export async function mergeLayer(
  blobs: BlobStore,
  lower: Entry | undefined,
  layer: DirectoryEntry,
): Promise<DirectoryEntry> {
  const upper = await readListing(blobs, layer);
  const merged = new Map(await readListing(blobs, upper.has(OPAQUE_MARKER) ? undefined : lower));
  // A whiteout hides only what is in lower layers, so they all go first.
  for (const name of upper.keys())
    if (name.startsWith(WHITEOUT_PREFIX)) merged.delete(name.slice(WHITEOUT_PREFIX.length));
  for (const [name, entry] of upper) {
    await yieldIfDue();
    if (name.startsWith(WHITEOUT_PREFIX)) continue;
    if (isWhiteout(entry)) merged.delete(name);
    else merged.set(name, isDirectory(entry) ? await mergeLayer(blobs, merged.get(name), entry) : entry);
  }
  await yieldIfDue();
  return writeDirectory(blobs, layer, merged);
}
