// The unified diff of a text file.
import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import type { StructuredPatchHunk } from 'diff';
import type { BlobReader } from './blobs.js';
import { streamChunks } from './chunks.js';
import { contentKeyOf, lengthOf, type Entry, type FileEntry } from './entry.js';
import { yieldIfDue } from './yield-if-due.js';

export const MAX_PATCH_BYTES = 256 * 1024;

/** The search for the shortest diff is synchronous and quadratic, so it gives up at either of these. */
const SEARCH_LIMITS = { maxEditLength: 1000, timeout: 200 };

const isSmallOrAbsent = (entry: Entry | undefined): entry is FileEntry | undefined =>
  !entry || (entry.type === 'file' && lengthOf(entry) <= MAX_PATCH_BYTES);

async function readText(blobs: BlobReader, file: FileEntry | undefined): Promise<string | null> {
  const content = await buffer(streamChunks(blobs, file?.chunks ?? []));
  return content.includes(0) || !isUtf8(content) ? null : content.toString();
}

function wholeFileHunk(before: string, after: string): StructuredPatchHunk {
  function sideOf(sign: string, text: string): [count: number, lines: string[]] {
    const lines = text.split('\n').map((line) => sign + line);
    if (lines.at(-1) === sign) return [lines.length - 1, lines.slice(0, -1)];
    return [lines.length, [...lines, '\\ No newline at end of file']];
  }
  const [[oldLines, removed], [newLines, added]] = [sideOf('-', before), sideOf('+', after)];
  return { oldStart: 1, oldLines, newStart: 1, newLines, lines: [...removed, ...added] };
}

/** Null unless each side is absent or a UTF-8 text file within the limit, and their content differs. */
export async function readPatch(
  blobs: BlobReader,
  path: string,
  before: Entry | undefined,
  after: Entry | undefined,
): Promise<string | null> {
  if (!isSmallOrAbsent(before) || !isSmallOrAbsent(after)) return null;
  if (before && after && contentKeyOf(before) === contentKeyOf(after)) return null;
  const [oldText, newText] = [await readText(blobs, before), await readText(blobs, after)];
  if (oldText === null || newText === null || oldText === newText) return null;
  const relative = path.replace(/^\//, '');
  const oldFileName = before ? `a/${relative}` : '/dev/null';
  const newFileName = after ? `b/${relative}` : '/dev/null';
  const { FILE_HEADERS_ONLY, formatPatch, structuredPatch } = await import('diff');
  await yieldIfDue();
  const shortest = structuredPatch('', '', oldText, newText, '', '', { context: 3, ...SEARCH_LIMITS });
  const hunks = shortest?.hunks ?? [wholeFileHunk(oldText, newText)];
  return formatPatch({ oldFileName, newFileName, oldHeader: '', newHeader: '', hunks }, FILE_HEADERS_ONLY);
}
