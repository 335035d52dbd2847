// Computes the changes that bring a subscriber from an earlier revision to the current one.
import { inheritedFilterKey, type Matcher } from '../graph/filters.js';
import type { GraphReader, Lookup } from '../graph/graph.js';
import { inheritedStateKey } from '../graph/inherited-state.js';
import { byId, descendantsOf, linkedResourcesOf } from '../graph/traversal.js';
import { ownLinks, type Link } from '../model/link.js';
import { subjectOf, type LogEntry } from '../model/log.js';
import { CONTAINER_PARTS } from '../model/resource-types.js';
import type { Resource } from '../model/resource.js';
import type { ChangeKind } from '../model/vocabulary.js';
import type { FieldChange } from './field-changes.js';

export interface Change {
  readonly kind: ChangeKind;
  /** As it is now or, once it is gone, as the subscriber last had it. */
  readonly resource: Resource;
  readonly gone: boolean;
  /** Only in a net difference. */
  readonly fields?: () => FieldChange[];
}

export interface LinkChange {
  readonly kind: ChangeKind;
  readonly link: Link;
}

export interface Diff {
  readonly changes: readonly Change[];
  readonly linkChanges: readonly LinkChange[];
}

/** `entries` are those from the subscriber's revision up to the graph's. */
export function diff(graph: GraphReader, entries: readonly LogEntry[], matches: Matcher): Diff {
  const { past, touched, candidates } = affectedResourcesOf(graph, entries);
  const [matchedThen, matchesNow] = [membership(past, matches), membership(graph, matches)];
  const changes: Change[] = [];
  const links = new Map<string, { earlier?: Link; now?: Link }>();
  const addLink = (when: 'earlier' | 'now', link: Link): void => {
    const inside = when === 'earlier' ? matchedThen : matchesNow;
    if (inside(link.fromId) && inside(link.toId)) links.set(link.id, { ...links.get(link.id), [when]: link });
  };

  for (const [id, looksDifferent] of candidates) {
    const [earlier, now] = [past.get(id), graph.get(id)];
    const [was, is] = [matchedThen(id), matchesNow(id)];
    const resource = now ?? earlier;
    if (!resource || !(was || is)) continue;
    if (was !== is) changes.push({ kind: is ? 'added' : 'removed', resource, gone: !now });
    else if (looksDifferent) changes.push({ kind: 'updated', resource, gone: false });

    for (const link of earlier ? ownLinks(earlier) : []) addLink('earlier', link);
    for (const link of now ? ownLinks(now) : []) addLink('now', link);
    if (was === is) continue;
    // Entering or leaving the filter also adds or removes links that others own. A touched owner is a candidate itself.
    for (const owner of graph.dependentsOf(id).filter((dependent) => !touched.has(dependent.id))) {
      for (const link of ownLinks(owner)) {
        addLink('earlier', link);
        addLink('now', link);
      }
    }
  }

  const linkChanges = [...links.values()].flatMap(({ earlier, now }): LinkChange[] => {
    if (!now) return earlier ? [{ kind: 'removed', link: earlier }] : [];
    if (!earlier) return [{ kind: 'added', link: now }];
    return earlier.coherence === now.coherence ? [] : [{ kind: 'updated', link: now }];
  });
  return { changes: changes.toSorted((a, b) => byId(a.resource, b.resource)), linkChanges };
}

interface AffectedResources {
  /** The graph as it was: the first before-image of each touched row, laid over the present. */
  readonly past: Lookup;
  readonly touched: ReadonlyMap<string, unknown>;
  /** The resources that may have entered or left the filter, and whether each may also look different. */
  readonly candidates: ReadonlyMap<string, boolean>;
}

function affectedResourcesOf(graph: GraphReader, entries: readonly LogEntry[]): AffectedResources {
  const beforeImages = new Map<string, Resource | null>();
  const candidates = new Map<string, boolean>();
  const changedAncestors = new Map<string, boolean>();

  for (const entry of entries) {
    if (entry.kind !== 'change') continue;
    const { before, after } = entry;
    const subject = subjectOf(entry);
    if (!beforeImages.has(subject.id)) beforeImages.set(subject.id, before);
    candidates.set(subject.id, true);
    // Clients select ports and mounts through their container, so it changes with them.
    if (CONTAINER_PARTS.includes(subject.type)) {
      for (const container of linkedResourcesOf(graph, subject, 'contains'))
        candidates.set(container.id, true);
    }
    if (!before || !after) continue;
    if (inheritedStateKey(before) !== inheritedStateKey(after)) changedAncestors.set(after.id, true);
    else if (inheritedFilterKey(before) !== inheritedFilterKey(after) && !changedAncestors.has(after.id)) {
      changedAncestors.set(after.id, false);
    }
  }
  for (const [id, looksDifferent] of changedAncestors) {
    const resource = graph.get(id);
    for (const descendant of resource ? descendantsOf(graph, resource) : []) {
      if (!candidates.get(descendant.id)) candidates.set(descendant.id, looksDifferent);
    }
  }

  const past: Lookup = {
    get: (id) => (beforeImages.has(id) ? (beforeImages.get(id) ?? undefined) : graph.get(id)),
  };
  return { past, touched: beforeImages, candidates };
}

function membership(graph: Lookup, matches: Matcher): (id: string) => boolean {
  const known = new Map<string, boolean>();
  return (id) => {
    const resource = graph.get(id);
    const inside = known.get(id) ?? (resource !== undefined && matches(graph, resource));
    known.set(id, inside);
    return inside;
  };
}
