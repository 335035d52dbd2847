// Groups a directory's small files, so that each group is fetched from the server in one round trip.
import type { BlobId, Entry } from '../trees/entry.js';

const BATCH = { bytes: 1024 * 1024, files: 256 };

export interface Batch {
  /** The index of its first entry. */
  readonly start: number;
  readonly ids: BlobId[];
  bytes: number;
}

/** A directory or a large file ends a batch, since it fetches its own. */
export function batchSmallFiles(entries: readonly (Entry | undefined)[]): Batch[] {
  const batches: Batch[] = [];
  let open: Batch | undefined;
  for (const [start, entry] of entries.entries()) {
    const chunks = entry?.type === 'file' ? entry.chunks : [];
    if (entry?.type === 'directory' || chunks.length > 1) open = undefined;
    const [size = 0, id] = (chunks.length === 1 && chunks[0]) || [];
    if (!id) continue;
    if (!open || open.bytes + size > BATCH.bytes || open.ids.length === BATCH.files)
      batches.push((open = { start, ids: [], bytes: 0 }));
    open.ids.push(id);
    open.bytes += size;
  }
  return batches;
}
