// The rows of directories and files. Each lies in one tree: a mount's, a volume's or a host's.
import { posix } from 'node:path';
import { parentsOf } from '../derive/paths.js';
import {
  hostSpace,
  intact,
  storageBehind,
  mountMappingOf,
  type MountMapping,
} from '../derive/mount-mappings.js';
import type { GraphReader, Lookup } from '../graph/graph.js';
import { enclosing } from '../graph/inherited-state.js';
import { retainedOfType } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import type { Content, PathFacts } from '../model/facts.js';
import { containedIn } from '../model/link.js';
import {
  isFsEntry,
  naturalKey,
  type Directory,
  type FsEntry,
  type Mount,
  type Resource,
  type Volume,
} from '../model/resource.js';

export type EntryType = FsEntry['type'];
export type Details = Partial<Content & Pick<PathFacts, 'listed'>>;

export const UNREAD: Content = { sizeBytes: null, contentHash: null, stamp: null };

export function findEntry(
  graph: GraphReader,
  treeId: string,
  type: EntryType,
  path: string,
): FsEntry | undefined {
  const found = graph.byKey(naturalKey(treeId, type, path));
  return isFsEntry(found) ? found : undefined;
}

/** The mount or volume whose tree it is in. */
export function ownerOf(graph: Lookup, entry: FsEntry): Mount | Volume | undefined {
  return enclosing(graph, entry, 'container-mount') ?? enclosing(graph, entry, 'container-volume');
}

/** A host path that a user has registered, and that is there. */
export function isAnchor(resource: Resource | null | undefined): resource is FsEntry {
  return (
    isFsEntry(resource) &&
    resource.runtimeId === null &&
    resource.origin === 'registered' &&
    !resource.missing
  );
}

export function anchorsOf(graph: GraphReader): FsEntry[] {
  return [...retainedOfType(graph, 'fs-directory'), ...retainedOfType(graph, 'fs-file')].filter(isAnchor);
}

/** The nearest registered directory above a host's path. */
export function anchorAbove(graph: GraphReader, space: string, path: string): Directory | undefined {
  return parentsOf(path)
    .map((parent) => findEntry(graph, space, 'fs-directory', parent))
    .find(isAnchor) as Directory | undefined;
}

/** Writes the row at a path that the window shows, with the directories that lead to it. */
export function putInMount(
  draft: Draft,
  window: MountMapping,
  type: EntryType,
  path: string,
  details: Details = {},
): FsEntry {
  const { owner } = window;
  const storage = storageBehind(window, path);
  if (!storage) throw new Error(`${owner.id} does not show ${path}.`);
  const parent =
    path === window.path ? owner : putInMount(draft, window, 'fs-directory', posix.dirname(path));
  return put(draft, owner.id, type, parent, { path, host: null, storage }, details);
}

/** Writes a host's row, with the directories that lead to it from a registered one. */
export function putOnHost(
  draft: Draft,
  host: string,
  type: EntryType,
  path: string,
  details: Details = {},
): FsEntry {
  const space = hostSpace(host);
  const parent =
    anchorAbove(draft, space, path) && putOnHost(draft, host, 'fs-directory', posix.dirname(path));
  return put(draft, space, type, parent, { path, host, storage: intact({ space, path }) }, details);
}

/** Writes a row into the tree that `neighbour` is in, if that shows the path. */
export function putBeside(
  draft: Draft,
  neighbour: FsEntry,
  type: EntryType,
  path: string,
  details: Details,
): FsEntry | undefined {
  if (neighbour.facts.host !== null) return putOnHost(draft, neighbour.facts.host, type, path, details);
  const owner = ownerOf(draft, neighbour);
  const window = owner && mountMappingOf(draft, owner);
  return window && storageBehind(window, path) ? putInMount(draft, window, type, path, details) : undefined;
}

function put(
  draft: Draft,
  treeId: string,
  type: EntryType,
  parent: Resource | undefined,
  whereabouts: Omit<PathFacts, 'listed'>,
  details: Details,
): FsEntry {
  const known = findEntry(draft, treeId, type, whereabouts.path);
  return draft.observe({
    type,
    key: naturalKey(treeId, type, whereabouts.path),
    runtimeId: parent?.runtimeId ?? null,
    facts: { listed: false, ...(type === 'fs-file' && UNREAD), ...known?.facts, ...whereabouts, ...details },
    edges: [
      ...(parent ? [containedIn(parent.id)] : []),
      ...(known?.edges.filter(({ kind }) => kind !== 'contains') ?? []),
    ],
  });
}
