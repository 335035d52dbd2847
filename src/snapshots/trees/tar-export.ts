// Writes a tree as a tar archive.
import type { BlobReader } from './blobs.js';
import type { DirectoryEntry } from './entry.js';
import { findLinkTargets, inodeKeyOf } from './hard-links.js';
import { endOfArchive, streamTarEntry, type ArchivedEntry } from './tar-encoding.js';
import { readEntries } from './traverse.js';

/** Leaves out sockets and mounts. A file whose `link` names another file, or none, is written with its content. */
export async function* exportTar(blobs: BlobReader, root: DirectoryEntry): AsyncGenerator<Buffer, void> {
  const targets = await findLinkTargets(blobs, root);
  const written = new Set<string>();
  for await (const { entry, pathOf } of readEntries(blobs, root)) {
    const path = pathOf();
    let archived: ArchivedEntry = entry;
    if (entry.type === 'file') {
      if (entry.link !== undefined && written.has(inodeKeyOf(entry, path)))
        archived = { ...entry, type: 'hard-link', target: entry.link };
      else if (targets.has(path)) written.add(inodeKeyOf({ ...entry, link: undefined }, path));
    }
    yield* streamTarEntry(blobs, path, archived);
  }
  yield endOfArchive();
}
