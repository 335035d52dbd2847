import { posix } from 'node:path';
import type { FileReader } from '../../engines/files.js';
import type { PackageIndex } from './package-index.js';

/** By the package's name. */
type Versions = Map<string, string>;

/** More than Debian has. */
const MAX_PACKAGES = 100_000;
const SUMS = /\.md5sums$/;
const NOT_SUMS = /(?<!\.md5sums)$/;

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
function addVersions(versions: Versions, status: string): void {
  let stanza: Record<string, string> = {};
  const close = (): void => {
    const { Package, Version, Status = '' } = stanza;
    if (Package && Version && !/config-files|not-installed/.test(Status) && versions.size < MAX_PACKAGES)
      versions.set(Package, Version);
    stanza = {};
  };
  for (const [, name, value = ''] of status.matchAll(/^(Package|Version|Status):(.*)|\n\n+/gm)) {
    if (name) stanza[name] ??= value.trim();
    else close();
  }
  close();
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
