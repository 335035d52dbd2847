// The rows of a table, from the bytes of a SQLite file (sqlite.org/fileformat.html). The file is untrusted, so it is
// not handed to libsql, which aborts the process on text that is not UTF-8 and cannot be stopped once it runs.

const FILE_HEADER_BYTES = 100;
const [INTERIOR, LEAF] = [5, 13];
/** By a value's serial type. From 12 on, the type holds the length. */
const VALUE_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
/** As many as it takes to find a table's root in the schema. */
const COLUMNS = 4;

/** The bytes of each row's first columns. Throws on corruption, and never yields more bytes than the file has. */
export function* rowsOf(file: Buffer, table: string): Generator<Buffer[], void> {
  for (const [type, name, , root] of rowsBelow(file, 1)) {
    if (root && type?.toString() === 'table' && name?.toString() === table)
      return yield* rowsBelow(file, root.readUIntBE(0, root.length));
  }
}

function* rowsBelow(file: Buffer, root: number): Generator<Buffer[], void> {
  const pageSize = file.readUInt16BE(16) === 1 ? 65_536 : file.readUInt16BE(16);
  const usable = pageSize - file.readUInt8(20);
  if (usable < 480) throw new Error('Its pages are too small.');
  const pageAt = (number: number): Buffer => {
    if (number < 1 || number * pageSize > file.length) throw new Error('A page lies outside the file.');
    return file.subarray((number - 1) * pageSize).subarray(0, usable);
  };

  // A queue in which no page comes twice. All leaves are equally deep, so they come in order.
  const pages = new Map([[root, pageAt(root)]]);
  let bytesLeft = file.length;
  for (const [number, page] of pages) {
    const top = number === 1 ? FILE_HEADER_BYTES : 0;
    const kind = page[top];
    if (kind !== INTERIOR && kind !== LEAF) throw new Error('A page is not part of a table.');
    const cells = Array.from({ length: page.readUInt16BE(top + 3) }, (_, index) =>
      page.readUInt16BE(top + (kind === LEAF ? 8 : 12) + 2 * index),
    );
    if (kind === INTERIOR) {
      for (const child of [...cells, top + 8].map((at) => page.readUInt32BE(at)))
        pages.set(child, pageAt(child));
      continue;
    }
    for (const cell of cells) {
      const [size, rowIdAt] = varint(page, cell);
      if ((bytesLeft -= size) < 0) throw new Error('Its rows overlap.');
      yield columnsOf(payloadOf(page.subarray(varint(page, rowIdAt)[1]), size, usable, pageAt));
    }
  }
}

/** A payload that does not fit in its cell continues in a chain of overflow pages. */
function payloadOf(cell: Buffer, size: number, usable: number, pageAt: (number: number) => Buffer): Buffer {
  const [most, least] = [usable - 35, Math.floor(((usable - 12) * 32) / 255) - 23];
  if (size <= most) return cell.subarray(0, size);
  const filling = least + ((size - least) % (usable - 4));
  const local = filling <= most ? filling : least;
  const payload = Buffer.alloc(size);
  for (let [at, next] = [cell.copy(payload, 0, 0, local), cell.readUInt32BE(local)]; at < size;) {
    const page = pageAt(next);
    [at, next] = [at + page.copy(payload, at, 4), page.readUInt32BE(0)];
  }
  return payload;
}

function columnsOf(record: Buffer): Buffer[] {
  const [valuesAt, typesAt] = varint(record, 0);
  const columns: Buffer[] = [];
  for (let [at, start] = [typesAt, valuesAt]; at < valuesAt && columns.length < COLUMNS;) {
    const [type, next] = varint(record, at);
    const end = start + (VALUE_BYTES[type] ?? Math.floor((type - 12) / 2));
    columns.push(record.subarray(start, end));
    [at, start] = [next, end];
  }
  return columns;
}

/** Seven bits in each byte, and all eight in a ninth. */
function varint(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = bytes.readUInt8(at);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
  return [value * 256 + bytes.readUInt8(start + 8), start + 9];
}
