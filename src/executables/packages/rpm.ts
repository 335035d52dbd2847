// rpm keeps one header for each package, in SQLite or in Berkeley DB.
import { largeValuesIn } from './berkeley-db.js';
import type { Installed } from './installed.js';
import type { PackageIndex } from './package-index.js';
import { rowsOf } from './sqlite-file.js';

const TAGS = {
  name: 1000,
  version: 1001,
  release: 1002,
  epoch: 1003,
  architecture: 1022,
  digests: 1035,
  sourceFile: 1044,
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

/** A corrupt database throws, after the entries before the corruption are added. */
export function readRpm(index: PackageIndex, database: Buffer): void {
  for (const header of headersIn(database)) {
    if (index.isFull) return;
    addHeader(index, header);
  }
}

export function* installedByRpm(database: Buffer): Generator<Installed, void> {
  for (const header of headersIn(database)) {
    const { text, number } = parseHeader(header);
    const [epoch, build] = [number(TAGS.epoch, 0), `${text(TAGS.version)}-${text(TAGS.release)}`];
    const prefix = epoch ? `${epoch}:` : '';
    // `name-version-release.src.rpm`, which has no epoch.
    const source = text(TAGS.sourceFile)
      .replace(/\.(no)?src\.rpm$/, '')
      .split('-');
    const sourceBuild = source.splice(-2).join('-');
    yield {
      ecosystem: 'rpm',
      packageName: text(TAGS.name),
      version: prefix + build,
      architecture: text(TAGS.architecture) || null,
      sourceName: source.join('-') || null,
      sourceVersion: source.length > 0 && sourceBuild !== build ? sourceBuild : null,
    };
  }
}

/** Fedora, and RHEL from 9, use SQLite. */
function* headersIn(database: Buffer): Generator<Buffer, void> {
  if (database.toString('latin1', 0, 6) !== 'SQLite') return yield* largeValuesIn(database);
  for (const [, header] of rowsOf(database, 'Packages')) if (header) yield header;
}

interface Header {
  readonly text: (tag: number) => string;
  readonly strings: (tag: number) => string[];
  readonly number: (tag: number, position: number) => number | undefined;
}

function parseHeader(header: Buffer): Header {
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
  const text = (tag: number): string => {
    const data = entries.get(tag)?.data;
    return data?.toString('utf8', 0, data.indexOf(0)) ?? '';
  };
  return { text, strings, number };
}

function addHeader(index: PackageIndex, header: Buffer): void {
  const { text, strings, number } = parseHeader(header);
  const [packageName, version] = [text(TAGS.name), text(TAGS.version)];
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
