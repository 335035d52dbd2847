import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../model/errors.js';
import type { SnapshotContext } from './context.js';

/** What this server's snapshots take in its data directory. Many files' contents share a pack, so there are few files. */
export async function readStoredBytes({ repository, oldCopiesDir }: SnapshotContext): Promise<number> {
  return (await readTreeBytes(repository.files.directory)) + (await readTreeBytes(oldCopiesDir));
}

async function readTreeBytes(path: string): Promise<number> {
  try {
    const stat = await lstat(path);
    if (!stat.isDirectory()) return stat.size;
    let bytes = 0;
    for (const name of await readdir(path)) bytes += await readTreeBytes(join(path, name));
    return bytes;
  } catch (error) {
    // It was never made, or garbage collection has just deleted it.
    if (codeOf(error) === 'ENOENT') return 0;
    throw error;
  }
}
