// Encodes entries in the PAX format. tar-stream writes all text as UTF-8, so it cannot write other names or binary xattrs.
import { paddingAfter, PAX_XATTR_PREFIX, TAR_BLOCK_BYTES } from '../../engines/tar-fields.js';
import type { BlobReader } from './blobs.js';
import { streamChunks } from './chunks.js';
import { lengthOf, type Attributes, type Bytes, type Entry } from './entry.js';
import { toBuffer } from './paths.js';
import { yieldIfDue } from './yield-if-due.js';

const TYPE_FLAGS = {
  file: '0',
  'hard-link': '1',
  symlink: '2',
  'character-device': '3',
  'block-device': '4',
  directory: '5',
  fifo: '6',
} as const;

export type ArchivedEntry = Entry | (Attributes & { readonly type: 'hard-link'; readonly target: Bytes });

const NAME_BYTES = 100;
const MAX_ID = 8 ** 7 - 1;
const MAX_NUMBER = 8 ** 11 - 1;

interface Block {
  readonly flag: string;
  readonly name: Bytes;
  readonly size: number;
  readonly target?: Bytes;
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
  readonly seconds?: number;
  readonly device?: readonly [number, number];
}

/** What does not fit is cut short or written as 0, and is in a PAX record. */
function encodeBlock({ flag, name, size, target = '', mode, uid, gid, seconds, device }: Block): Buffer {
  const block = Buffer.alloc(TAR_BLOCK_BYTES);
  const writeOctal = (offset: number, digits: number, value = 0): void => {
    block.write((value >= 0 && value < 8 ** digits ? value : 0).toString(8).padStart(digits, '0'), offset);
  };
  // Some readers take any name that ends in a slash for a directory's, even one that was cut short.
  const shortName = name.length > NAME_BYTES ? `${name.slice(0, NAME_BYTES - 1)}_` : name;
  block.write(shortName, 0, 'latin1');
  writeOctal(100, 7, mode);
  writeOctal(108, 7, uid);
  writeOctal(116, 7, gid);
  writeOctal(124, 11, size);
  writeOctal(136, 11, seconds);
  block.write(flag, 156);
  block.write(target, 157, NAME_BYTES, 'latin1');
  block.write('ustar\u000000', 257);
  writeOctal(329, 7, device?.[0]);
  writeOctal(337, 7, device?.[1]);
  const checksum = block.fill(' ', 148, 156).reduce((sum, byte) => sum + byte, 0);
  block.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  return block;
}

/** A record starts with its length, which counts its own digits. */
function encodeRecord(key: Bytes, value: Bytes | number): Bytes {
  const rest = ` ${key}=${value}\n`;
  const estimate = rest.length + String(rest.length).length;
  return `${rest.length + String(estimate).length}${rest}`;
}

function formatTime([seconds, nanoseconds]: Attributes['mtime']): string {
  if (nanoseconds === 0) return String(seconds);
  const [whole, fraction] = seconds < 0 ? [`-${-seconds - 1}`, 1e9 - nanoseconds] : [seconds, nanoseconds];
  return `${whole}.${String(fraction).padStart(9, '0')}`;
}

function encodeHeader(flag: string, name: Bytes, entry: ArchivedEntry, size: number): Buffer {
  const { uid, gid, mode, mtime, xattrs } = entry;
  const target = 'target' in entry ? entry.target : '';
  const device = 'device' in entry ? entry.device : undefined;
  const [seconds, nanoseconds] = mtime;
  let records = '';
  if (name.length > NAME_BYTES) records += encodeRecord('path', name);
  if (target.length > NAME_BYTES) records += encodeRecord('linkpath', target);
  if (size > MAX_NUMBER) records += encodeRecord('size', size);
  if (uid > MAX_ID) records += encodeRecord('uid', uid);
  if (gid > MAX_ID) records += encodeRecord('gid', gid);
  if (nanoseconds > 0 || seconds < 0 || seconds > MAX_NUMBER)
    records += encodeRecord('mtime', formatTime(mtime));
  for (const [xattr, value] of xattrs ?? []) {
    // A key ends at `=`, which GNU tar escapes like this. Go reads no escapes, so other percent signs stay.
    const key = PAX_XATTR_PREFIX + xattr.replaceAll(/=|%(?=3D|25)/g, encodeURIComponent);
    records += encodeRecord(key, Buffer.from(value, 'base64').toString('latin1'));
  }
  const own = encodeBlock({ flag, name, size, target, mode, uid, gid, seconds, device });
  if (records === '') return own;
  const pax = encodeBlock({ flag: 'x', name: 'PaxHeader', size: records.length });
  return Buffer.concat([pax, toBuffer(records), Buffer.alloc(paddingAfter(records.length)), own]);
}

/** Gives nothing for a socket or a mount, which tar has no type for. */
export async function* streamTarEntry(
  blobs: BlobReader,
  path: Bytes,
  entry: ArchivedEntry,
): AsyncGenerator<Buffer, void> {
  if (entry.type === 'socket' || entry.type === 'mount') return;
  const name = entry.type === 'directory' ? `${path || '.'}/` : path;
  const size = entry.type === 'file' ? lengthOf(entry) : 0;
  yield encodeHeader(TYPE_FLAGS[entry.type], name, entry, size);
  if (entry.type !== 'file') return;
  for await (const bytes of streamChunks(blobs, entry.chunks)) {
    yield bytes;
    await yieldIfDue();
  }
  if (paddingAfter(size) > 0) yield Buffer.alloc(paddingAfter(size));
}

export const endOfArchive = (): Buffer => Buffer.alloc(2 * TAR_BLOCK_BYTES);
