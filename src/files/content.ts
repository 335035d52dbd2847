import { readDigest, type FileKind, type FileReader } from '../engines/files.js';
import { nullIfUnreadable } from '../model/errors.js';
import type { Content } from '../model/facts.js';
import { UNREAD, type EntryType } from './rows.js';

export function entryTypeOf({ kind }: { readonly kind: FileKind }): EntryType {
  return kind === 'directory' ? 'fs-directory' : 'fs-file';
}

/** The stamp is taken first, so a write during the read is detected by the next check. */
export async function readContent(files: FileReader, path: string, maxBytes = Infinity): Promise<Content> {
  const stat = await files.stat(path);
  if (stat?.kind !== 'file') return UNREAD;
  const digest = stat.size <= maxBytes ? await files.read(path, readDigest).catch(nullIfUnreadable) : null;
  return { sizeBytes: stat.size, contentHash: null, ...digest, stamp: stat.stamp };
}
