// Computes the net difference between two graphs.
import type { Matcher } from '../graph/filters.js';
import type { Graph } from '../graph/graph.js';
import { presenceOf } from '../graph/inherited-state.js';
import { byId } from '../graph/traversal.js';
import { displayNameOf } from '../model/presentation.js';
import { CONTAINER_PARTS } from '../model/resource-types.js';
import type { Resource } from '../model/resource.js';
import { fieldChangesOf, type FieldChange } from './field-changes.js';
import type { Change } from './subscriber-diff.js';

export type NetChange = Change & { readonly id: string };

/** Sorted by id. As for a subscriber, what enters or leaves the filter is added or removed. */
export function netChanges(earlier: Graph, later: Graph, matches: Matcher): NetChange[] {
  const resources = [...later.all(), ...earlier.all().filter(({ id }) => !later.get(id))];
  return resources
    .flatMap((resource): NetChange[] => {
      const { id } = resource;
      const [before, after] = [earlier.get(id), later.get(id)];
      const [was, is] = [!!before && matches(earlier, before), !!after && matches(later, after)];
      if (!was && !is) return [];
      const fields = (): FieldChange[] => {
        if (before && after) return differencesOf(earlier, before, later, after);
        return fieldChangesOf(after ? { before: null, after } : { before: resource, after: null });
      };
      if (was && is && fields().length === 0) return [];
      return [{ id, kind: was ? (is ? 'updated' : 'removed') : 'added', resource, gone: !after, fields }];
    })
    .toSorted(byId);
}

function differencesOf(earlier: Graph, before: Resource, later: Graph, after: Resource): FieldChange[] {
  const fields = before === after ? [] : fieldChangesOf({ before, after });
  const presence = {
    field: 'presence',
    before: presenceOf(earlier, before),
    after: presenceOf(later, after),
  };
  if (presence.before !== presence.after) fields.push(presence);
  if (after.type !== 'container-instance') return fields;

  // Clients select ports and mounts through their container, so it changes with them.
  const partsIn = (graph: Graph): Resource[] =>
    graph.dependentsOf(after.id).filter(({ type }) => CONTAINER_PARTS.includes(type));
  const namesOfChanged = (graph: Graph, other: Graph): string[] =>
    partsIn(graph).flatMap((part) => {
      const twin = other.get(part.id) ?? null;
      return twin === part || fieldChangesOf({ before: twin, after: part }).length === 0
        ? []
        : displayNameOf(part);
    });
  const parts = {
    field: 'parts',
    before: namesOfChanged(earlier, later),
    after: namesOfChanged(later, earlier),
  };
  return parts.before.length + parts.after.length > 0 ? [...fields, parts] : fields;
}
