import { upstreamOf } from '../../derive/versions.js';

/** A package's record that it installed a file with this content. */
export interface Claim {
  readonly packageName: string;
  readonly version: string;
  readonly algorithm: string;
  /** In lower-case hex. */
  readonly digest: string;
}

/** Files that are never commands, which is most of a system's files. */
const NEVER_RUN =
  /^(include|src|lib\/modules|share\/(doc|man|locale|icons|fonts|zoneinfo))\/|\.(h|a|gz|mo|pm|pyc|png|svg|html|json|map|md|ts|txt|xml)$/;

/** With a merged /usr, a package lists /bin for files in /usr/bin. */
const keyOf = (path: string): string => path.replace(/^\.?\/?(usr\/)?/, '');

/** Package databases are untrusted. These limits are far above real values, and cap the index at about 500,000 files. */
const MAX_PATH_LENGTH = 1024;
const MAX_FIELD_LENGTH = 128;
const MAX_CLAIMS_ON_PATH = 16;
const MAX_INDEX_BYTES = 128 * 1024 * 1024;
const BYTES_PER_CLAIM = 200;

/** Which package installed which file. */
export class PackageIndex {
  readonly #claims = new Map<string, Claim[]>();
  #bytes = 0;

  /** Further additions are ignored, so a reader may stop. */
  get isFull(): boolean {
    return this.#bytes >= MAX_INDEX_BYTES;
  }

  /** `version` has its distribution's revision after the last hyphen, if it has one. */
  add(path: string, { version, ...claim }: Claim): void {
    const longest = Math.max(version.length, claim.packageName.length, claim.digest.length);
    if (this.isFull || path.length > MAX_PATH_LENGTH || longest > MAX_FIELD_LENGTH) return;
    // Skipped paths count too, so that reading any database ends soon.
    this.#bytes += path.length;
    const key = keyOf(path);
    const upstream = !NEVER_RUN.test(key) && upstreamOf(version);
    if (!upstream) return;
    this.#bytes += BYTES_PER_CLAIM;
    const others = this.#claims.get(key) ?? [];
    if (others.length < MAX_CLAIMS_ON_PATH)
      this.#claims.set(key, [...others, { ...claim, version: upstream }]);
  }

  /** There are several where one package has diverted another's file. */
  claimsOn(path: string): readonly Claim[] {
    return this.#claims.get(keyOf(path)) ?? [];
  }
}
