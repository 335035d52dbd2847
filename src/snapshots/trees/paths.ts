// Converts between the bytes of a path and the text that users see and type.
import { isUtf8 } from 'node:buffer';
import type { Bytes } from './entry.js';

export const toBuffer = (path: Bytes): Buffer => Buffer.from(path, 'latin1');
export const toBytes = (text: string): Bytes => Buffer.from(text).toString('latin1');
export const joinPath = (parent: Bytes, name: Bytes): Bytes => (parent === '' ? name : `${parent}/${name}`);

const ESCAPE = /\\x([89a-f][\da-f]|5c)/g;
/** A byte that starts a sequence with as many bytes as it announces, or else any one byte outside ASCII. */
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

const inHex = (bytes: Bytes): string => toBuffer(bytes).toString('hex').replaceAll(/../g, '\\x$&');

/** A byte that is not UTF-8 becomes `\xfe`. A backslash becomes `\x5c` where it would be taken for such an escape. */
export function formatPath(path: Bytes): string {
  return path
    .replaceAll(ESCAPE, '\\x5cx$1')
    .replaceAll(SEQUENCE, (bytes) => (isUtf8(toBuffer(bytes)) ? toBuffer(bytes).toString() : inHex(bytes)));
}

/** The inverse of `formatPath`. */
export function parsePath(text: string): Bytes {
  return toBytes(text).replaceAll(ESCAPE, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

const MAX_NAMED_PATHS = 5;

/** The first few, for a message. */
export function formatPaths(paths: readonly Bytes[]): string {
  const names = paths.slice(0, MAX_NAMED_PATHS).map((path) => formatPath(path) || '.');
  return names.join(', ') + (paths.length > MAX_NAMED_PATHS ? ', …' : '');
}
