// Reads from an entry's raw headers what tar-stream loses: it decodes text as UTF-8, and ignores PAX times and owners.

/** Text has one character for each byte. */
export interface ExactFields {
  readonly name: string;
  readonly linkname: string;
  readonly mtime: readonly [seconds: number, nanoseconds: number];
  readonly xattrs: ReadonlyMap<string, Buffer>;
}

export const TAR_BLOCK_BYTES = 512;
export const PAX_XATTR_PREFIX = 'SCHILY.xattr.';

export const paddingAfter = (size: number): number =>
  (TAR_BLOCK_BYTES - (size % TAR_BLOCK_BYTES)) % TAR_BLOCK_BYTES;

function textOf(field: Buffer): string {
  const end = field.indexOf(0);
  return field.toString('latin1', 0, end < 0 ? field.length : end);
}

function sizeOf(block: Buffer): number {
  if (block[124] === 0x80) return block.readUIntBE(130, 6);
  return Math.max(0, Number.parseInt(block.toString('latin1', 124, 136).replace(/^[ \0]+/, ''), 8) || 0);
}

/** Each record is `LENGTH KEY=VALUE\n`, and its length counts all of that. */
function parsePax(body: Buffer): Map<string, string> {
  const records = new Map<string, string>();
  for (let rest = body.toString('latin1'); ;) {
    const [start, length, key] = /^(\d+) ([^=]*)=/.exec(rest) ?? [];
    if (start === undefined || key === undefined || Number(length) <= start.length) return records;
    records.set(key, rest.slice(start.length, Number(length) - 1));
    rest = rest.slice(Number(length));
  }
}

function parseTime(text: string | undefined): ExactFields['mtime'] | undefined {
  const [, sign, whole, fraction = ''] = /^(-?)(\d{1,15})(?:\.(\d*))?$/.exec(text ?? '') ?? [];
  if (whole === undefined) return undefined;
  const [seconds, nanoseconds] = [Number(whole), Number(fraction.slice(0, 9).padEnd(9, '0'))];
  if (!sign) return [seconds, nanoseconds];
  return nanoseconds === 0 ? [0 - seconds, 0] : [-seconds - 1, 1e9 - nanoseconds];
}

const parseId = (text = ''): number | undefined => (/^\d{1,10}$/.test(text) ? Number(text) : undefined);

export const wholeSecondsOf = (time: Date): ExactFields['mtime'] => [
  Math.floor(time.getTime() / 1000) || 0,
  0,
];

/** `headerBytes` ends with the entry's own header block, whose time is `blockTime`. */
export function parseExactFields(
  headerBytes: Buffer,
  blockTime: Date,
): ExactFields & { uid?: number; gid?: number } {
  const ownOffset = headerBytes.length - TAR_BLOCK_BYTES;
  const own = headerBytes.subarray(ownOffset);
  const prefix = own.toString('latin1', 257, 263) === 'ustar\0' ? textOf(own.subarray(345, 500)) : '';
  let name = (prefix && `${prefix}/`) + textOf(own.subarray(0, 100));
  let linkname = textOf(own.subarray(157, 257));
  let pax = new Map<string, string>();

  // The bytes start with the padding of the previous content.
  for (let offset = ownOffset % TAR_BLOCK_BYTES; offset < ownOffset;) {
    const block = headerBytes.subarray(offset, (offset += TAR_BLOCK_BYTES));
    const [type, size] = [block.toString('latin1', 156, 157), sizeOf(block)];
    const body = headerBytes.subarray(offset, offset + size);
    if (type === 'x') pax = parsePax(body);
    else if (type === 'L') name = textOf(body);
    else if (type === 'K') linkname = textOf(body);
    offset += size + paddingAfter(size);
  }

  const xattrs = new Map<string, Buffer>();
  for (const [key, value] of pax) {
    if (!key.startsWith(PAX_XATTR_PREFIX)) continue;
    // GNU tar escapes these two, since a key ends at `=`.
    const xattr = key.slice(PAX_XATTR_PREFIX.length).replaceAll(/%3D|%25/g, decodeURIComponent);
    xattrs.set(xattr, Buffer.from(value, 'latin1'));
  }
  return {
    name: pax.get('path') || name,
    linkname: pax.get('linkpath') || linkname,
    mtime: parseTime(pax.get('mtime')) ?? wholeSecondsOf(blockTime),
    xattrs,
    uid: parseId(pax.get('uid')),
    gid: parseId(pax.get('gid')),
  };
}
