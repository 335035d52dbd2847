import { randomInt } from 'node:crypto';
import { monotonicFactory } from 'ulid';
import { badInput } from './errors.js';

const ULID = /^[0-9A-HJKMNP-TV-Z]{26}$/;

/** Ids ascend, so they sort in order of discovery. The library's default PRNG makes a system call for each character. */
export const newId: () => string = monotonicFactory(() => randomInt(256) / 256);

/** The text as an id, if it is a ULID in either letter case. */
export function asId(text: string): string | undefined {
  const id = text.trim().toUpperCase();
  return ULID.test(id) ? id : undefined;
}

export function parseId(text: string, field: string): string {
  const id = asId(text);
  if (!id)
    throw badInput(field, `${field} must be a ULID of 26 letters and digits, not ${JSON.stringify(text)}.`);
  return id;
}

/** A container's id as its engine shows it, without the namespace that makes it unique. */
export function engineIdOf(containerId: string): string {
  return containerId.slice(containerId.lastIndexOf('/') + 1);
}

export function hasIdPrefix(containerId: string | null, prefix: string): boolean {
  if (containerId === null) return false;
  const [own, start] = [engineIdOf(containerId).toLowerCase(), prefix.toLowerCase()];
  // An id that is a name is not abbreviated: `web` does not mean `web2`.
  return /^[\da-f-]{32,}$/.test(own) ? own.startsWith(start) : own === start;
}
