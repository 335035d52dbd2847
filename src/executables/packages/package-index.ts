import { upstreamOf } from '../../derive/versions.js';

/** A package's word that it installed a file with this content. */
export interface Claim {
  readonly packageName: string;
  readonly version: string;
  readonly algorithm: string;
  /** In lower-case hex. */
  readonly digest: string;
}

/** Most of a system's files, and none that a PATH leads to. */
const NEVER_RUN =
  /^(include|src|lib\/modules|share\/(doc|man|locale|icons|fonts|zoneinfo))\/|\.(h|a|gz|mo|pm|pyc|png|svg|html|json|map|md|ts|txt|xml)$/;

/** With /usr merged, a package says /bin for what lies in /usr/bin. */
const keyOf = (path: string): string => path.replace(/^\.?\/?(usr\/)?/, '');

/** Which package installed which file. */
export class PackageIndex {
  readonly #claims = new Map<string, Claim[]>();

  /** `version` has its distribution's revision after the last hyphen, if it has one. */
  add(path: string, { version, ...claim }: Claim): void {
    const key = keyOf(path);
    const upstream = !NEVER_RUN.test(key) && upstreamOf(version);
    if (upstream) this.#claims.set(key, [...this.claimsOn(path), { ...claim, version: upstream }]);
  }

  /** There are several where one package has diverted another's file. */
  claimsOn(path: string): readonly Claim[] {
    return this.#claims.get(keyOf(path)) ?? [];
  }
}
