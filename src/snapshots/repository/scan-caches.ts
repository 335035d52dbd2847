// Each tree's scan cache, after a line with its root and a checksum. Deleting one only makes the next snapshot slower.
import { hash } from 'node:crypto';
import { parseJson } from '../../engines/reply-schemas.js';
import { blobIdOf } from '../trees/blobs.js';
import type { BlobId, DirectoryEntry } from '../trees/entry.js';
import type { Packs } from './packs.js';
import { isComplete, type Usage } from './reachability.js';

const pathOf = (sourceKey: string): string => `cache/${hash('sha256', sourceKey)}`;

async function readCacheFile(
  packs: Packs,
  path: string,
): Promise<{ root: DirectoryEntry; cache: Buffer } | null> {
  const content = (await packs.files.read(path)) ?? Buffer.alloc(0);
  const end = content.indexOf('\n');
  const header = parseJson(content.toString('utf8', 0, end)) as
    { root: DirectoryEntry; checksum: BlobId } | undefined;
  const cache = content.subarray(end + 1);
  return header?.checksum === blobIdOf(cache) ? { root: header.root, cache } : null;
}

/** Empty unless the repository still has everything that the cache refers to. */
export async function readScanCache(packs: Packs, sourceKey: string): Promise<Buffer> {
  const found = await readCacheFile(packs, pathOf(sourceKey));
  return found && (await isComplete(packs, found.root)) ? found.cache : Buffer.alloc(0);
}

export function writeScanCache(
  packs: Packs,
  sourceKey: string,
  root: DirectoryEntry,
  cache: Buffer,
): Promise<void> {
  const header = `${JSON.stringify({ root, checksum: blobIdOf(cache) })}\n`;
  return packs.files.write(pathOf(sourceKey), Buffer.concat([Buffer.from(header), cache]));
}

export async function removeUnusedScanCaches(packs: Packs, usage: Usage): Promise<void> {
  for (const name of await packs.files.list('cache')) {
    const found = await readCacheFile(packs, `cache/${name}`);
    if (!found || !usage.has(found.root.listing)) await packs.files.remove(`cache/${name}`);
  }
}
