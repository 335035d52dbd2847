// A cursor holds a position for each container, so the server keeps nothing between calls.
import { createHash } from 'node:crypto';
import { badInput } from '../../model/errors.js';
import type { Container } from '../../model/resource.js';
import { isAfter, LOG_START, positionAt, type LogPosition } from './position.js';

/** Keeps a cursor within the limit on a string in a request. */
export const MAX_CURSOR_ENTRIES = 600;
/** By how much an engine's clock may be behind the server's. */
const CLOCK_DIFFERENCE_MS = 60_000;

export interface CursorEntry {
  readonly position: LogPosition;
  /** False once the container has ceased to match, and its lines up to then were delivered. */
  readonly isActive: boolean;
}

export interface Cursor {
  /** When the first call of the series began. */
  readonly beganAtMs: number;
  readonly entries: ReadonlyMap<string, CursorEntry>;
}

const keys = new WeakMap<Container, string>();

/** Not its resource's id, which passes to another container, with another log, in a restore. */
export function keyOf(container: Container): string {
  const key =
    keys.get(container) ??
    createHash('sha256')
      .update(`${container.runtimeId} ${container.facts.containerId}`)
      .digest('base64url')
      .slice(0, 8);
  keys.set(container, key);
  return key;
}

/** A container that the cursor does not know starts with its first line if it is new, and else at the time of the first call. */
export function startOf(
  container: Container,
  { beganAtMs, entries }: Cursor,
  since: LogPosition,
): LogPosition {
  const isNew =
    Date.parse(container.facts.engineCreatedAt ?? container.createdAt) >= beganAtMs - CLOCK_DIFFERENCE_MS;
  const position = entries.get(keyOf(container))?.position ?? (isNew ? LOG_START : positionAt(beganAtMs));
  return isAfter(since, position) ? since : position;
}

export function formatCursor({ beganAtMs, entries }: Cursor): string {
  const parts = [...entries].map(
    ([key, { position, isActive }]) =>
      `${key}${isActive ? '+' : '-'}${position.timeUs.toString(36)}:${position.count.toString(36)}`,
  );
  return [beganAtMs.toString(36), ...parts].join('.');
}

export function parseCursor(text: string): Cursor {
  const invalid = badInput(
    'after',
    'after is not a cursor of logs. Hand back the `cursor` of the last batch.',
  );
  const [began = '', ...parts] = text.trim().split('.');
  if (!/^[\da-z]{8,9}$/.test(began) || parts.length > MAX_CURSOR_ENTRIES) throw invalid;
  const entries = parts.map((part): [string, CursorEntry] => {
    const [, key, sign, time = '', count = ''] =
      /^([\w-]{8})([+-])([\da-z]{1,11}):([\da-z]{1,8})$/.exec(part) ?? [];
    if (!key) throw invalid;
    return [
      key,
      {
        position: { timeUs: Number.parseInt(time, 36), count: Number.parseInt(count, 36) },
        isActive: sign === '+',
      },
    ];
  });
  return { beganAtMs: Number.parseInt(began, 36), entries: new Map(entries) };
}
