// rpm keeps one header for each package, in SQLite or in Berkeley DB.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PackageIndex } from './package-index.js';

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

export async function readRpm(index: PackageIndex, database: Buffer): Promise<void> {
  const headers =
    database.toString('latin1', 0, 6) === 'SQLite' ? await inSqlite(database) : inBerkeleyDb(database);
  for (const header of headers) addHeader(index, header);
}

function addHeader(index: PackageIndex, header: Buffer): void {
  const dataStart = 8 + header.readUInt32BE(0) * ENTRY_BYTES;
  const entries = new Map<number, { data: Buffer; count: number }>();
  for (let at = 8; at < dataStart; at += ENTRY_BYTES) {
    entries.set(header.readUInt32BE(at), {
      data: header.subarray(dataStart + header.readUInt32BE(at + 8)),
      count: header.readUInt32BE(at + 12),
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

/** Fedora, and RHEL from 9. */
async function inSqlite(content: Buffer): Promise<Buffer[]> {
  const { default: Database } = await import('libsql');
  const directory = await mkdtemp(join(tmpdir(), 'portolan-rpm-'));
  try {
    await writeFile(join(directory, 'rpmdb'), content);
    const database = new Database(join(directory, 'rpmdb'));
    try {
      // The file is a stranger's, and a view or a computed column could run for ever.
      const table = database
        .prepare("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = 'Packages'")
        .get() as { sql?: string } | undefined;
      if (!/^CREATE TABLE [^(]*\([^()]*\)$/.test(table?.sql ?? '')) return [];
      return (database.prepare('SELECT blob FROM Packages').all() as { blob: ArrayBuffer }[]).map(
        ({ blob }) => Buffer.from(blob),
      );
    } finally {
      database.close();
    }
  } finally {
    await rm(directory, { recursive: true });
  }
}

/** RHEL up to 8. A header is too large for a page of the hash table, so each is a chain of overflow pages. */
function inBerkeleyDb(content: Buffer): Buffer[] {
  const [pageSize, OVERFLOW] = [Math.max(content.readUInt32LE(20), 512), 7];
  const pageAt = (number: number): Buffer => content.subarray(number * pageSize, (number + 1) * pageSize);
  const visited = new Set([0]);
  const headers: Buffer[] = [];
  for (let first = 1; first < content.length / pageSize; first++) {
    if (pageAt(first)[25] !== OVERFLOW || pageAt(first).readUInt32LE(12) !== 0) continue;
    const parts: Buffer[] = [];
    for (let number = first; !visited.has(number); number = pageAt(number).readUInt32LE(16)) {
      visited.add(number);
      parts.push(pageAt(number).subarray(26, 26 + pageAt(number).readUInt16LE(22)));
    }
    headers.push(Buffer.concat(parts));
  }
  return headers;
}
