// Reads a stored `.git` directory without running git, so that none of its configuration or hooks has an effect.
import { buffer } from 'node:stream/consumers';
import { lookUp, readListing, type BlobReader } from '../trees/blobs.js';
import { streamChunks } from '../trees/chunks.js';
import { lengthOf, type Bytes, type Entry } from '../trees/entry.js';

const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** As in git. */
const MAX_SYMBOLIC_REFS = 5;
const OBJECT_ID = /^([\da-f]{40}|[\da-f]{64})$/;

/** Undefined for anything but a regular file within the limit. */
export async function readGitFile(blobs: BlobReader, gitDir: Entry, path: Bytes): Promise<Bytes | undefined> {
  const file = await lookUp(blobs, gitDir, path);
  if (file?.type !== 'file' || lengthOf(file) > MAX_FILE_BYTES) return undefined;
  return (await buffer(streamChunks(blobs, file.chunks))).toString('latin1');
}

/** Those at the top of `refs/heads`, loose or packed. */
export async function listBranches(blobs: BlobReader, gitDir: Entry): Promise<Bytes[]> {
  const loose = (await readListing(blobs, await lookUp(blobs, gitDir, 'refs/heads'))).keys();
  const packed = ((await readGitFile(blobs, gitDir, 'packed-refs')) ?? '').matchAll(
    / refs\/heads\/([^/\n]+)$/gm,
  );
  return [...new Set([...loose, ...[...packed].map(([, name = '']) => name)])];
}

/** The id that a ref such as `HEAD` leads to. Undefined if there is none, as on a branch without commits. */
export async function resolveRef(
  blobs: BlobReader,
  gitDir: Entry,
  start: Bytes,
): Promise<string | undefined> {
  let name = start;
  for (let followed = 0; followed <= MAX_SYMBOLIC_REFS; followed++) {
    const readPacked = async (): Promise<string | undefined> =>
      (await readGitFile(blobs, gitDir, 'packed-refs'))
        ?.split('\n')
        .find((line) => line.endsWith(` ${name}`))
        ?.split(' ')[0];
    const value = ((await readGitFile(blobs, gitDir, name)) ?? (await readPacked()) ?? '').trim();
    if (!value.startsWith('ref: ')) return OBJECT_ID.test(value) ? value : undefined;
    name = value.slice('ref: '.length);
  }
  return undefined;
}
