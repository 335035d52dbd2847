import { badInput } from '../model/errors.js';

/** Enough for every safe integer, so that revisions sort as strings. */
const DIGITS = 16;
const REVISION = new RegExp(`^([0-9A-Z]{26})-(\\d{${DIGITS}})$`);

/** It holds the database's random id, so one from another database is not mistaken for a position in this. */
export function formatRevision(databaseId: string, sequence: number): string {
  return `${databaseId}-${String(sequence).padStart(DIGITS, '0')}`;
}

export function parseRevision(text: string, field: string): { databaseId: string; sequence: number } {
  const [, databaseId, digits] = REVISION.exec(text.trim().toUpperCase()) ?? [];
  if (!databaseId) throw badInput(field, `${field} is not a revision. Hand back one that the server gave.`);
  return { databaseId, sequence: Number(digits) };
}
