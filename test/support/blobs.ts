import { buffer } from 'node:stream/consumers';
import { PortolanError } from '../../src/model/errors.js';
import { blobIdOf, writeDirectory, type BlobStore } from '../../src/snapshots/trees/blobs.js';
import { streamChunks, writeChunks } from '../../src/snapshots/trees/chunks.js';
import type { DirectoryEntry, Entry, FileEntry } from '../../src/snapshots/trees/entry.js';
import { TreeBuilder } from '../../src/snapshots/trees/tar-import.js';
import { readEntries } from '../../src/snapshots/trees/traverse.js';

export class MemoryBlobs implements BlobStore {
  readonly stored = new Map<string, Buffer>();
  /** The id of each `get`. */
  reads: string[] = [];

  async get(id: string) {
    this.reads.push(id);
    const content = this.stored.get(id);
    if (!content) throw new PortolanError('NOT_FOUND', `The blob ${id} is missing.`);
    return content;
  }

  async put(content: Buffer) {
    const id = blobIdOf(content);
    this.stored.set(id, Buffer.from(content));
    return id;
  }
}

export const ATTRIBUTES = { uid: 0, gid: 0, mode: 0o755, mtime: [0, 0] } as const;

export async function writeFileEntry(blobs: BlobStore, content: string | Buffer): Promise<FileEntry> {
  const chunks = await writeChunks((bytes) => blobs.put(bytes), [Buffer.from(content)]);
  return { type: 'file', ...ATTRIBUTES, chunks };
}

/** Text is a file's content, or `=> path` a hard link. An object gives the fields of any entry, and a file's `content`. */
export type TreeSpec = Record<string, string | Record<string, unknown>>;

export async function writeTree(blobs: BlobStore, spec: TreeSpec) {
  const tree = new TreeBuilder(blobs);
  for (const [path, value] of Object.entries(spec)) {
    const { content, ...fields }: any = typeof value === 'string' ? { content: value } : value;
    if (content?.startsWith('=> ')) tree.addHardLink(path, content.slice(3));
    else
      tree.add(path, {
        ...(content === undefined ? ATTRIBUTES : await writeFileEntry(blobs, content)),
        ...fields,
      });
  }
  return tree.finish();
}

/** The file `d/d/.../file`, below that many directories. */
export async function writeDeepTree(blobs: BlobStore, depth: number, content: string) {
  let root = await writeDirectory(
    blobs,
    ATTRIBUTES,
    new Map([['file', await writeFileEntry(blobs, content)]]),
  );
  for (let level = 0; level < depth; level++)
    root = await writeDirectory(blobs, ATTRIBUTES, new Map([['d', root]]));
  return root;
}

/** Each entry by its path, without the ids of listings. */
export async function readAllEntries(blobs: BlobStore, root: DirectoryEntry) {
  const entries: Record<string, Partial<Entry>> = {};
  for await (const { entry, pathOf } of readEntries(blobs, root))
    entries[pathOf()] = { ...entry, listing: undefined } as any;
  return entries;
}

/** The content of each file, followed by its `link` if it has one. */
export async function readFiles(blobs: BlobStore, root: DirectoryEntry) {
  const files: Record<string, string> = {};
  for await (const { entry, pathOf } of readEntries(blobs, root)) {
    if (entry.type !== 'file') continue;
    const content = (await buffer(streamChunks(blobs, entry.chunks))).toString();
    files[pathOf()] = entry.link === undefined ? content : `${content} => ${entry.link}`;
  }
  return files;
}
