// Stores the archive of `docker save`, and writes one that loads as the same image.
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { z } from 'zod';
import { InvalidArchive, readTarEntries } from '../../engines/tar.js';
import { messageOf } from '../../model/errors.js';
import { blobIdOf, type BlobReader, type BlobStore } from '../trees/blobs.js';
import { CHUNK_BYTES, streamChunks, writeChunks } from '../trees/chunks.js';
import type { Chunk, DirectoryEntry, FileEntry } from '../trees/entry.js';
import { repairLinks } from '../trees/hard-links.js';
import { endOfArchive, streamTarEntry } from '../trees/tar-encoding.js';
import { TreeBuilder } from '../trees/tree-builder.js';
import { importLayer, mergeLayer } from './image-layers.js';

export interface ArchivedImage {
  readonly config: readonly Chunk[];
  /** Each layer's uncompressed archive, the lowest first. */
  readonly layers: readonly (readonly Chunk[])[];
  /** The files that a container of it starts with. */
  readonly root: DirectoryEntry;
}

const Manifest = z.tuple(
  [z.object({ Config: z.string(), Layers: z.array(z.string()).nullish() })],
  z.unknown(),
);
const Config = z.object({ rootfs: z.object({ diff_ids: z.array(z.string()).nullish() }) });

const MAX_JSON_BYTES = 32 * 1024 * 1024;
const MAX_LINKS = 40;
const GZIP_MAGIC = '1f8b08';
const ZSTD_MAGIC = '28b52ffd';

/** Writes the members to numbered files, since the manifest comes last. Returns what finds a member's file. */
async function spool(archive: AsyncIterable<Buffer>, directory: string): Promise<(name: string) => string> {
  const [files, links] = [new Map<string, string>(), new Map<string, string>()];
  let count = 0;
  for await (const { header, content } of readTarEntries(archive)) {
    const name = posix.resolve('/', header.name);
    if (header.type === 'symlink') links.set(name, posix.resolve(name, '..', header.linkname));
    else if (header.type === 'link') links.set(name, posix.resolve('/', header.linkname));
    else if (header.type === 'file') {
      const file = join(directory, String(count++));
      await writeFile(file, content, { mode: 0o600 });
      files.set(name, file);
    }
  }
  return (member) => {
    let name = posix.resolve('/', member);
    for (let followed = 0; followed < MAX_LINKS; followed++) name = links.get(name) ?? name;
    const file = files.get(name);
    if (!file) throw new InvalidArchive(`The archive lacks ${member}.`);
    return file;
  };
}

async function readJsonFile(file: string): Promise<Buffer> {
  if ((await stat(file)).size > MAX_JSON_BYTES) throw new InvalidArchive('A JSON file is too large.');
  return readFile(file);
}

function parse<T>(schema: z.ZodType<T>, json: Buffer): T {
  try {
    return schema.parse(JSON.parse(json.toString()));
  } catch (error) {
    throw new InvalidArchive(messageOf(error));
  }
}

function createDecompressor(magic: string): Transform | null {
  if (magic.startsWith(GZIP_MAGIC)) return zlib.createGunzip({ chunkSize: CHUNK_BYTES / 4 });
  if (magic !== ZSTD_MAGIC) return null;
  const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };
  if (!createZstdDecompress) throw new InvalidArchive('This version of Node cannot read zstd.');
  return createZstdDecompress();
}

async function* readUncompressed(file: string): AsyncGenerator<Buffer, void> {
  const decompressor = createDecompressor((await buffer(createReadStream(file, { end: 3 }))).toString('hex'));
  const source = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  try {
    yield* decompressor ? pipeline(source, decompressor, () => {}) : source;
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? error : new InvalidArchive(messageOf(error));
  }
}

async function importImage(blobs: BlobStore, fileOf: (name: string) => string): Promise<ArchivedImage> {
  const [manifest] = parse(Manifest, await readJsonFile(fileOf('manifest.json')));
  const config = await readJsonFile(fileOf(manifest.Config));
  const diffIds = parse(Config, config).rootfs.diff_ids ?? [];
  const files = (manifest.Layers ?? []).map(fileOf);
  if (files.length !== diffIds.length)
    throw new InvalidArchive('The manifest and the config list other layers.');
  const layers: Chunk[][] = [];
  let root = await new TreeBuilder(blobs).finish();
  for (const [index, file] of files.entries()) {
    const { chunks, tree } = await importLayer(blobs, readUncompressed(file), diffIds[index] ?? '');
    layers.push(chunks);
    root = await mergeLayer(blobs, root, tree);
  }
  return {
    config: await writeChunks((bytes) => blobs.put(bytes), [config]),
    layers,
    root: await repairLinks(blobs, root),
  };
}

/** Null if the archive is incomplete or cannot be reproduced. A failure of `archive`, `blobs` or the disk is thrown. */
export async function readImageArchive(
  blobs: BlobStore,
  archive: AsyncIterable<Buffer>,
  tempDirectory: string,
): Promise<ArchivedImage | null> {
  await mkdir(tempDirectory, { recursive: true, mode: 0o700 });
  const directory = await mkdtemp(join(tempDirectory, 'image-'));
  try {
    return await importImage(blobs, await spool(archive, directory));
  } catch (error) {
    if (error instanceof InvalidArchive) return null;
    throw error;
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

const memberOf = (chunks: readonly Chunk[]): FileEntry => ({
  type: 'file',
  uid: 0,
  gid: 0,
  mode: 0o644,
  mtime: [0, 0],
  chunks,
});

/** In Docker's format from before OCI layouts, which every engine loads. It has no tags. */
export async function* writeImageArchive(
  blobs: BlobReader,
  image: ArchivedImage,
): AsyncGenerator<Buffer, void> {
  const config = await buffer(streamChunks(blobs, image.config));
  const configName = `${hash('sha256', config)}.json`;
  const layerNames = (parse(Config, config).rootfs.diff_ids ?? []).map(
    (id) => `${id.replace('sha256:', '')}.tar`,
  );
  const manifest = Buffer.from(JSON.stringify([{ Config: configName, RepoTags: [], Layers: layerNames }]));
  yield* streamTarEntry(
    { get: async () => manifest },
    'manifest.json',
    memberOf([[manifest.length, blobIdOf(manifest)]]),
  );
  yield* streamTarEntry(blobs, configName, memberOf(image.config));
  // An image can have the same layer twice.
  for (const [name, chunks] of new Map(layerNames.map((each, index) => [each, image.layers[index] ?? []])))
    yield* streamTarEntry(blobs, name, memberOf(chunks));
  yield endOfArchive();
}
