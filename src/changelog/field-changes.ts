// Computes the field-by-field difference between the two sides of a logged change.
import { isDeepStrictEqual } from 'node:util';
import { ownLinks } from '../model/link.js';
import type { RowChange } from '../model/log.js';
import type { Resource } from '../model/resource.js';

export interface FieldChange {
  readonly field: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** The fields that differ. For what was added or removed, that is all that have a value. */
export function fieldChangesOf(change: RowChange): FieldChange[] {
  const [before, after] = [fieldsOf(change.before), fieldsOf(change.after)];
  return Object.keys({ ...before, ...after })
    .map((field) => ({ field, before: before[field] ?? null, after: after[field] ?? null }))
    .filter((each) => !isDeepStrictEqual(each.before, each.after));
}

function fieldsOf(resource: Resource | null): Record<string, unknown> {
  if (!resource) return {};
  const { name, description, linkedProjects, sandboxStrategyOverride, origin, missing, facts } = resource;
  const links = ownLinks(resource);
  return { name, description, linkedProjects, sandboxStrategyOverride, origin, missing, ...facts, links };
}
