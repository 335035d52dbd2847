import { posix } from 'node:path';
import type { FileReader } from '../../engines/files.js';
import { paragraphsOf, type Installed } from './installed.js';
import type { PackageIndex } from './package-index.js';

/** By the package's name. */
type Versions = Map<string, string>;

/** More than Debian has. */
const MAX_PACKAGES = 100_000;
const SUMS = /\.md5sums$/;
export const NOT_SUMS = /(?<!\.md5sums)$/;

/** `status` lists the packages, and `info` beside it has the sums of each one's files. */
export function readDpkg(
  index: PackageIndex,
  files: FileReader,
  infoDirectory: string,
  status: string,
): Promise<void> {
  const versions: Versions = new Map();
  addVersions(versions, status);
  return addSums(index, files, infoDirectory, versions);
}

/** Distroless images have no dpkg, and keep one stanza and one file of sums for each package. */
export async function readStatusDirectory(
  index: PackageIndex,
  files: FileReader,
  directory: string,
): Promise<void> {
  const versions: Versions = new Map();
  await files.readMatching(directory, [NOT_SUMS], (_, stanza) => addVersions(versions, stanza));
  await addSums(index, files, directory, versions);
}

/** Field by field, since a list of the stanzas could be larger than an array may be. */
export function* installedByDpkg(status: string): Generator<Installed, void> {
  for (const stanza of paragraphsOf(status, /^(Package|Version|Status|Source|Architecture):(.*)|\n\n+/gm)) {
    const { Package = '', Version = '', Status = '', Source = Package, Architecture = null } = stanza;
    if (/config-files|not-installed/.test(Status)) continue;
    // `util-linux (2.38.1-5)` where the source's version differs.
    const [sourceName = Package, sourceVersion = null] = Source.split(/[ ()]+/, 2);
    yield {
      ecosystem: 'deb',
      packageName: Package,
      version: Version,
      architecture: Architecture,
      sourceName,
      sourceVersion,
    };
  }
}

function addVersions(versions: Versions, status: string): void {
  for (const { packageName, version } of installedByDpkg(status))
    if (packageName && version && versions.size < MAX_PACKAGES) versions.set(packageName, version);
}

function addSums(
  index: PackageIndex,
  files: FileReader,
  directory: string,
  versions: Versions,
): Promise<void> {
  return files.readMatching(directory, [SUMS], (sumsPath, sums) => {
    const packageName = posix.basename(sumsPath, '.md5sums').replace(/:.*/, '');
    const version = versions.get(packageName) ?? '';
    for (const [, digest = '', path = ''] of sums.matchAll(/^([\da-f]{32}) +(.+)$/gm)) {
      if (index.isFull) return;
      index.add(path, { packageName, version, algorithm: 'md5', digest });
    }
  });
}
