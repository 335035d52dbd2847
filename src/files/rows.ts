// The rows of directories and files. Each lies in one tree: a mount's, a volume's or a host's.
import { posix } from 'node:path';
import { parentsOf } from '../derive/paths.js';
import {
  hostSpace,
  transparentStorage,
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

/** A registered host path that exists. */
export function isRegisteredHostPath(resource: Resource | null | undefined): resource is FsEntry {
  return (
    isFsEntry(resource) &&
    resource.runtimeId === null &&
    resource.origin === 'registered' &&
    !resource.missing
  );
}

export function registeredHostPathsOf(graph: GraphReader): FsEntry[] {
  return [...retainedOfType(graph, 'fs-directory'), ...retainedOfType(graph, 'fs-file')].filter(
    isRegisteredHostPath,
  );
}

/** The nearest registered directory above a host's path. */
export function registeredDirectoryAbove(
  graph: GraphReader,
  space: string,
  path: string,
): Directory | undefined {
  return parentsOf(path)
    .map((parent) => findEntry(graph, space, 'fs-directory', parent))
    .find(isRegisteredHostPath) as Directory | undefined;
}

/** Writes the row for a path that the mapping exposes, and the rows of its parent directories. */
export function putInMount(
  draft: Draft,
  mapping: MountMapping,
  type: EntryType,
  path: string,
  details: Details = {},
): FsEntry {
  const { owner } = mapping;
  const storage = storageBehind(mapping, path);
  if (!storage) throw new Error(`${owner.id} does not show ${path}.`);
  const parent =
    path === mapping.path ? owner : putInMount(draft, mapping, 'fs-directory', posix.dirname(path));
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
    registeredDirectoryAbove(draft, space, path) &&
    putOnHost(draft, host, 'fs-directory', posix.dirname(path));
  return put(
    draft,
    space,
    type,
    parent,
    { path, host, storage: transparentStorage({ space, path }) },
    details,
  );
}

/** Writes a row into the tree that contains `relative`, if that tree exposes the path. */
export function putInSameTree(
  draft: Draft,
  relative: FsEntry,
  type: EntryType,
  path: string,
  details: Details,
): FsEntry | undefined {
  if (relative.facts.host !== null) return putOnHost(draft, relative.facts.host, type, path, details);
  const owner = ownerOf(draft, relative);
  const mapping = owner && mountMappingOf(draft, owner);
  return mapping && storageBehind(mapping, path)
    ? putInMount(draft, mapping, type, path, details)
    : undefined;
}

function put(
  draft: Draft,
  treeId: string,
  type: EntryType,
  parent: Resource | undefined,
  location: Omit<PathFacts, 'listed'>,
  details: Details,
): FsEntry {
  const known = findEntry(draft, treeId, type, location.path);
  return draft.upsert({
    type,
    key: naturalKey(treeId, type, location.path),
    runtimeId: parent?.runtimeId ?? null,
    facts: { listed: false, ...(type === 'fs-file' && UNREAD), ...known?.facts, ...location, ...details },
    edges: [
      ...(parent ? [containedIn(parent.id)] : []),
      ...(known?.edges.filter(({ kind }) => kind !== 'contains') ?? []),
    ],
  });
}
