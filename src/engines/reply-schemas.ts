// Building blocks for engines' JSON replies. Go writes an empty value as null, "", or not at all.
import { z } from 'zod';
import type { Labels } from '../model/facts.js';

export const optionalText = z
  .string()
  .nullish()
  .transform((value) => value || null);

export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export function entriesOf<T>(value: z.ZodType<T>): z.ZodType<[string, T][]> {
  return z
    .record(z.string(), value)
    .nullish()
    .transform((record) => Object.entries(record ?? {}));
}

/** Not `z.record`, which drops a label named `__proto__`. */
export const labels: z.ZodType<Labels> = z
  .custom<Labels>(
    (value) => typeof value === 'object' && Object.values(value ?? {}).every((v) => typeof v === 'string'),
  )
  .nullish()
  .transform((value) => value ?? {});

const YEAR_10000 = Date.UTC(10_000, 0);

/** From milliseconds. Go's zero time, in the year 1, means "never", and RFC 3339 has no year of five digits. */
export function instantAt(time: number): string | null {
  return time > 0 && time < YEAR_10000 ? new Date(time).toISOString() : null;
}

export const instant = optionalText.transform((value) => instantAt(Date.parse(value ?? '')));

/** Podman leaves the algorithm out of some ids. */
export const imageId = z.string().transform((id) => (id === '' || id.includes(':') ? id : `sha256:${id}`));

export const scope = z.enum(['local', 'swarm', 'global']).catch('local');

export const health = z.enum(['starting', 'healthy', 'unhealthy']).nullable().catch(null);

export function byText<T>(pick: (item: T) => string): (a: T, b: T) => number {
  return (a, b) => (pick(a) < pick(b) ? -1 : Number(pick(a) > pick(b)));
}

/** No schema accepts it. Undefined would pass for an empty list, and so for an engine with no containers. */
const NOT_JSON = Symbol('not JSON');

/** It does not throw, since the parser's message would quote the text, which may hold a secret. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return NOT_JSON;
  }
}
