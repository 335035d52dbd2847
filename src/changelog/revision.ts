// Formats and parses revisions, the strings by which clients name a position in the log.
import { badInput } from '../model/errors.js';
import type { Position } from '../model/log.js';

/** Enough for every safe integer, so that revisions sort as strings. */
const DIGITS = 16;
const REVISION = new RegExp(`^([0-9A-Z]{26})-(\\d{${DIGITS}})-([0-9A-Z]{1,10})$`);

/** Includes the database's random id, so that another database's revision is not mistaken for a position in this one. */
export function formatRevision(databaseId: string, { sequence, loggedAt }: Position): string {
  const time = Date.parse(loggedAt).toString(36).toUpperCase();
  return `${databaseId}-${String(sequence).padStart(DIGITS, '0')}-${time}`;
}

export function parseRevision(text: string, field: string): Position & { databaseId: string } {
  const [, databaseId, digits, time = ''] = REVISION.exec(text.trim().toUpperCase()) ?? [];
  if (!databaseId || !Number.isSafeInteger(Number(digits)))
    throw badInput(field, `${field} is not a revision. Hand back one that the server gave.`);
  return { databaseId, sequence: Number(digits), loggedAt: new Date(parseInt(time, 36)).toISOString() };
}
