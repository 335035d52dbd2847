// Matches versions as tools print them against ranges as users type them.
import { posix } from 'node:path';
import semverSatisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { badInput, PortolanError } from '../model/errors.js';
import type { Requirement } from '../model/facts.js';
import { checkPath } from './paths.js';

const OPTIONS = { includePrerelease: true };
const NUMBERS = /^(?:\d+:)?(?:v|go)?(\d+)(?:\.(\d+))?(?:\.(\d+))?(.*)/is;
const PRERELEASE = /^[-~_.]?(alpha|beta|rc|pre|dev|nightly|ea|a(?=\d)|b(?=\d))/i;
/** Up to Java 8, `1.8.0_392` is what people call 8. */
const OLD_JAVA = /\b1\.(\d)\.\d+_(\d+)/;
/** The same as semver's limit for a version. Parsing a range takes quadratic time. */
const MAX_RANGE_LENGTH = 256;
const MAX_REQUIREMENTS = 100;

/** Strips what a distribution adds: `1:2.39.5+dfsg-0+deb12u2` is `2.39.5`. Null if it is not a version. */
export function upstreamOf(packageVersion: string): string | null {
  const version = packageVersion
    .replace(/^\d+:/, '')
    .replace(/-[^-]*$/, '')
    .replace(/^.*really[.+-]?/, '')
    .replace(/(\+|[~.-](dfsg|ds|deb|ubuntu|bpo|repack)|ubuntu).*/, '');
  return /^\d/.test(version) ? version : null;
}

export function checkCommand(input: string, field: string): string {
  const command = input.trim();
  if (/^\.{0,2}$|[/\p{Cc}]|[<>=]/u.test(command) || command.length > 255) {
    throw badInput(
      field,
      `${field} must be the bare name of a command, such as node, not ${JSON.stringify(input)}.`,
    );
  }
  return command;
}

/** A bare name, or an absolute path. */
export function checkCommandOrPath(input: string, field: string): string {
  return input.trim().startsWith('/') ? posix.resolve(checkPath(input, field)) : checkCommand(input, field);
}

export function checkRequirements(
  given: readonly { command: string; version?: string | null }[],
): Requirement[] {
  if (given.length === 0) throw badInput('requirements', 'Give at least one requirement.');
  if (given.length > MAX_REQUIREMENTS)
    throw new PortolanError('LIMIT_EXCEEDED', `There are more than ${MAX_REQUIREMENTS} requirements.`, {
      field: 'requirements',
    });
  return given.map((each) => {
    const version = each.version?.trim() || null;
    if (version !== null && semverRangeOf(version) === null) {
      throw badInput(
        'version',
        `${JSON.stringify(version)} is not a version range. Write it like >=18, 18+, ^20.1, 3.11 or >=3.10,<3.13.`,
      );
    }
    return { command: checkCommandOrPath(each.command, 'command'), version };
  });
}

export function isRange(text: string): boolean {
  return semverRangeOf(text) !== null;
}

/** An unknown version satisfies no range. */
export function satisfies(version: string | null, range: string | null): boolean {
  if (range === null) return true;
  const wanted = semverRangeOf(range);
  if (version === null || wanted === null) return false;
  const countsFromOne = /(^|[^\d.])1\.\d/.test(wanted);
  const comparable = semverOf(countsFromOne ? version : version.replace(OLD_JAVA, '$1.0.$2'));
  return comparable !== null && semverSatisfies(comparable, wanted, OPTIONS);
}

function semverOf(version: string): string | null {
  const [, major, minor = 0, patch = 0, rest = ''] = NUMBERS.exec(version.trim()) ?? [];
  return major ? [major, minor, patch].map(Number).join('.') + (PRERELEASE.test(rest) ? '-pre' : '') : null;
}

function semverRangeOf(range: string): string | null {
  if (range.length > MAX_RANGE_LENGTH) return null;
  const text = range
    .toLowerCase()
    .replace(new RegExp(OLD_JAVA, 'g'), '$1.0.$2')
    .replaceAll(/(?:v|go)(?=\d)/g, '')
    .replaceAll(/\b0+(?=\d)/g, '')
    .replaceAll(/([\d.]+)\+(?![\w.])/g, '>=$1')
    // Python's "compatible release".
    .replaceAll(/~=\s*((\d+(?:\.\d+)*)\.\d+)/g, '>=$1 $2.x')
    .replaceAll(/={2,3}/g, '=')
    .replaceAll(',', ' ');
  return /[\d*]/.test(text) ? validRange(text, OPTIONS) : null;
}
