import { posix } from 'node:path';
import type { FileReader } from '../../engines/files.js';
import type { PackageIndex } from './package-index.js';

const field = (stanza: string, name: string): string | undefined =>
  new RegExp(`^${name}: *(.*\\S)`, 'm').exec(stanza)?.[1];

/** `status` lists the packages, and `info` beside it has the sums of each one's files. */
export async function readDpkg(
  index: PackageIndex,
  files: FileReader,
  infoDirectory: string,
  status: string,
): Promise<void> {
  const versions = versionsIn(status);
  await files.gather(infoDirectory, [/\.md5sums$/], (path, sums) => addSums(index, versions, path, sums));
}

/** Distroless images have no dpkg, and keep one stanza and one file of sums for each package. */
export async function readStatusDirectory(
  index: PackageIndex,
  files: FileReader,
  directory: string,
): Promise<void> {
  const texts = new Map<string, string>();
  await files.gather(directory, [/./], (path, text) => texts.set(path, text));
  const versions = versionsIn(
    [...texts].flatMap(([path, text]) => (path.endsWith('.md5sums') ? [] : [text])).join('\n\n'),
  );
  for (const [path, sums] of texts) if (path.endsWith('.md5sums')) addSums(index, versions, path, sums);
}

function versionsIn(status: string): Map<string, string> {
  const installed = status
    .split(/\n{2,}/)
    .filter((stanza) => !/config-files|not-installed/.test(field(stanza, 'Status') ?? ''));
  return new Map(installed.map((stanza) => [field(stanza, 'Package') ?? '', field(stanza, 'Version') ?? '']));
}

function addSums(
  index: PackageIndex,
  versions: ReadonlyMap<string, string>,
  sumsPath: string,
  sums: string,
): void {
  const packageName = posix.basename(sumsPath, '.md5sums').replace(/:.*/, '');
  const version = versions.get(packageName) ?? '';
  for (const [, digest = '', path = ''] of sums.matchAll(/^([\da-f]{32}) +(.+)$/gm)) {
    index.add(path, { packageName, version, algorithm: 'md5', digest });
  }
}
