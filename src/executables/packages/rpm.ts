// rpm keeps one header for each package, in SQLite or in Berkeley DB.
import { largeValuesIn } from './berkeley-db.js';
import type { PackageIndex } from './package-index.js';
import { rowsOf } from './sqlite-file.js';

const TAGS = {
  name: 1000,
  version: 1001,
  digests: 1035,
  dirIndexes: 1116,
  baseNames: 1117,
  dirNames: 1118,
  algorithm: 5011,
};
const ALGORITHMS: Readonly<Record<number, string>> = {
  1: 'md5',
  2: 'sha1',
  8: 'sha256',
  9: 'sha384',
  10: 'sha512',
};
const ENTRY_BYTES = 16;
/** rpm's own limit. */
const MAX_ENTRIES = 0xffff;
/** The largest real packages have about 100,000 files. */
const MAX_STRINGS = 1_000_000;

/** Fedora, and RHEL from 9, use SQLite. A corrupt database throws, after the entries before the corruption are added. */
export function readRpm(index: PackageIndex, database: Buffer): void {
  const isSqlite = database.toString('latin1', 0, 6) === 'SQLite';
  for (const header of isSqlite ? inSqlite(database) : largeValuesIn(database)) {
    if (index.isFull) return;
    addHeader(index, header);
  }
}

function* inSqlite(database: Buffer): Generator<Buffer, void> {
  for (const [, header] of rowsOf(database, 'Packages')) if (header) yield header;
}

function addHeader(index: PackageIndex, header: Buffer): void {
  const dataStart = 8 + Math.min(header.readUInt32BE(0), MAX_ENTRIES) * ENTRY_BYTES;
  const entries = new Map<number, { data: Buffer; count: number }>();
  for (let at = 8; at < dataStart; at += ENTRY_BYTES) {
    entries.set(header.readUInt32BE(at), {
      data: header.subarray(dataStart + header.readUInt32BE(at + 8)),
      count: Math.min(header.readUInt32BE(at + 12), MAX_STRINGS),
    });
  }
  const strings = (tag: number): string[] =>
    entries.get(tag)?.data.toString().split('\0', entries.get(tag)?.count) ?? [];
  const number = (tag: number, position: number): number | undefined =>
    entries.get(tag)?.data.readUInt32BE(position * 4);

  const [[packageName = ''], [version = '']] = [strings(TAGS.name), strings(TAGS.version)];
  const [digests, directories] = [strings(TAGS.digests), strings(TAGS.dirNames)];
  const algorithm = ALGORITHMS[number(TAGS.algorithm, 0) ?? 1];
  for (const [position, name] of strings(TAGS.baseNames).entries()) {
    const digest = digests[position];
    if (algorithm && digest)
      index.add(`${directories[number(TAGS.dirIndexes, position) ?? 0]}${name}`, {
        packageName,
        version,
        algorithm,
        digest,
      });
  }
}
