import { paragraphsOf, type Installed } from './installed.js';
import type { PackageIndex } from './package-index.js';

const ALGORITHMS: Readonly<Record<string, string>> = { Q1: 'sha1', Q2: 'sha256' };

/** Each line is a letter and a value: P a package, V its version, F a directory, R a file in it, Z that file's sum. */
export function readApk(index: PackageIndex, installed: string): void {
  const last: Record<string, string> = {};
  for (const [, letter = '', value = ''] of installed.matchAll(/^([PVFRZ]):(.*)$/gm)) {
    if (index.isFull) return;
    last[letter] = value;
    const algorithm = letter === 'Z' && ALGORITHMS[value.slice(0, 2)];
    if (!algorithm) continue;
    const digest = Buffer.from(value.slice(2), 'base64').toString('hex');
    index.add(`${last.F}/${last.R}`, { packageName: last.P ?? '', version: last.V ?? '', algorithm, digest });
  }
}

/** A is the architecture, and o the origin, which is the source package. */
export function* installedByApk(installed: string): Generator<Installed, void> {
  for (const { P = '', V = '', A = null, o = null } of paragraphsOf(installed, /^([PVAo]):(.*)|\n\n+/gm))
    yield {
      ecosystem: 'apk',
      packageName: P,
      version: V,
      architecture: A,
      sourceName: o,
      sourceVersion: null,
    };
}
