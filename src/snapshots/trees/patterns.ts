// Patterns as in .gitignore.
import ignore from 'ignore';
import { badInput, PortolanError } from '../../model/errors.js';
import type { Bytes } from './entry.js';

const MAX_PATTERNS = 200;
const MAX_CHARACTERS = 500;
const MAX_WILDCARDS = 10;
/** Each `**` before a slash multiplies the time of a match by the depth of the path. */
const MAX_GLOBSTARS = 2;
const MAX_PATTERNS_WITH_TWO_GLOBSTARS = 20;
/** The library remembers every path that it is asked about, so it is replaced after this many characters. */
const CACHED_CHARACTERS = 1_000_000;
const NAMES_AT_EACH_END = 64;

export function parsePatterns(patterns: readonly string[] | null | undefined, field: string): string[] {
  const parsed = (patterns ?? []).map((each) => each.replace(/\r$/, '')).filter((each) => each.trim() !== '');
  if (parsed.length > MAX_PATTERNS)
    throw new PortolanError('LIMIT_EXCEEDED', `${field} takes at most ${MAX_PATTERNS} patterns.`, { field });
  let withTwoGlobstars = 0;
  for (const pattern of parsed) {
    if (pattern.length > MAX_CHARACTERS)
      throw badInput(field, `A pattern in ${field} is longer than ${MAX_CHARACTERS} characters.`);
    const subject = `The pattern ${JSON.stringify(pattern)} in ${field}`;
    if (pattern.includes('\n'))
      throw badInput(field, `${subject} has several lines. Give each as a pattern.`);
    if (pattern.startsWith('#')) continue;
    const unescaped = pattern.replaceAll(/\\(.)/gs, (_, escaped) => (escaped === '/' ? '/' : '_'));
    const count = (wildcard: RegExp): number => unescaped.match(wildcard)?.length ?? 0;
    if (count(/\*+/g) > MAX_WILDCARDS || count(/\*\*\//g) > MAX_GLOBSTARS)
      throw badInput(
        field,
        `${subject} has too many wildcards: at most ${MAX_WILDCARDS} "*" and ${MAX_GLOBSTARS} "**/".`,
      );
    if (count(/\*\*\//g) === 2 && ++withTwoGlobstars > MAX_PATTERNS_WITH_TWO_GLOBSTARS)
      throw new PortolanError(
        'LIMIT_EXCEEDED',
        `${field} takes at most ${MAX_PATTERNS_WITH_TWO_GLOBSTARS} patterns that have "**/" twice.`,
        { field },
      );
  }
  return parsed;
}

/** A very deep path is matched by its first and last names, since the library recurses once for each name. */
export function shortenForMatching(path: Bytes): Bytes {
  let [headEnd, tailStart] = [-1, path.length];
  for (let names = 0; names < NAMES_AT_EACH_END; names++) {
    headEnd = path.indexOf('/', headEnd + 1);
    tailStart = path.lastIndexOf('/', tailStart - 1);
    if (headEnd < 0 || headEnd >= tailStart) return path;
  }
  return path.slice(0, headEnd) + path.slice(tailStart);
}

/** As in git, patterns match bytes, and what is below a matching directory matches too. The root never matches. */
export function createMatcher(
  patterns: readonly string[],
): ((path: Bytes, isDirectory: boolean) => boolean) | null {
  if (patterns.length === 0) return null;
  const options = { ignoreCase: false, allowRelativePaths: true };
  const rules = ignore(options).add(patterns.map((each) => Buffer.from(each).toString('latin1')));
  let [matcher, cached] = [ignore(options).add(rules), 0];
  return (path, isDirectory) => {
    if (path === '') return false;
    const short = shortenForMatching(path);
    cached += short.length;
    if (cached > CACHED_CHARACTERS) [matcher, cached] = [ignore(options).add(rules), 0];
    return matcher.ignores(isDirectory ? `${short}/` : short);
  };
}
