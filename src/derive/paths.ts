import { posix } from 'node:path';
import { badInput } from '../model/errors.js';

/** Linux's PATH_MAX. */
export const MAX_PATH_LENGTH = 4096;

/** `path` relative to `base`: '' for the base itself, and null where it lies outside. Both are normalised. */
export function relativeWithin(base: string, path: string): string | null {
  if (path === base) return '';
  const prefix = base === '/' ? base : `${base}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : null;
}

export function isWithin(base: string, path: string): boolean {
  return relativeWithin(base, path) !== null;
}

/** The directories above a path, nearest first. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let child = path; posix.dirname(child) !== child;) parents.push((child = posix.dirname(child)));
  return parents;
}

/** Validates and trims a user's path. `..` is left in, because its meaning depends on symbolic links. */
export function checkPath(input: string, field: string, base?: string | null): string {
  const path = input.trim();
  if (path.length > MAX_PATH_LENGTH)
    throw badInput(field, `${field} is longer than a path can be, which is ${MAX_PATH_LENGTH} characters.`);
  if (path === '' || path.includes('\0'))
    throw badInput(field, `${field} must be a path, not ${JSON.stringify(input)}.`);
  if (path.startsWith('/')) return path;
  if (base && !path.startsWith('~')) return `${base}/${path}`;
  throw badInput(field, `${field} must be absolute, and ${JSON.stringify(path)} is not.`);
}
