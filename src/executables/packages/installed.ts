import type { Ecosystem } from '../../derive/package-order.js';

export interface Installed {
  readonly ecosystem: Ecosystem;
  readonly packageName: string;
  /** As its package manager prints it, with any epoch and revision. */
  readonly version: string;
  readonly architecture: string | null;
  readonly sourceName: string | null;
  /** Set where it differs from `version`. */
  readonly sourceVersion: string | null;
}

/** Package databases are untrusted. Real ones have a few thousand packages, with names and versions of under 100 characters. */
const MAX_PACKAGES = 100_000;
const MAX_FIELDS = 6 * MAX_PACKAGES;
const MAX_FIELD_LENGTH = 256;

/** Throws where the database is not a plausible one, so that it is never taken for a complete list. */
export function collectInstalled(packages: Iterable<Installed>): Installed[] {
  const all: Installed[] = [];
  for (const each of packages) {
    const isTooLong = Object.values(each).some(
      (text: string | null) => (text?.length ?? 0) > MAX_FIELD_LENGTH,
    );
    if (!each.packageName || !each.version || isTooLong)
      throw new Error('A package has no proper name or version.');
    // Copied, since a slice of a string keeps the whole database in memory.
    if (all.push(structuredClone(each)) > MAX_PACKAGES) throw new Error('It has too many packages.');
  }
  return all;
}

/** The fields of each paragraph, of which `pattern` captures the name and the value, and matches the end. */
export function* paragraphsOf(
  text: string,
  pattern: RegExp,
): Generator<Record<string, string | undefined>, void> {
  let [fields, count]: [Record<string, string> | undefined, number] = [undefined, 0];
  for (const [, name, value = ''] of text.matchAll(pattern)) {
    if (++count > MAX_FIELDS) throw new Error('It has too many fields.');
    if (name) (fields ??= {})[name] ??= value.trim();
    else if (fields) {
      yield fields;
      fields = undefined;
    }
  }
  if (fields) yield fields;
}
