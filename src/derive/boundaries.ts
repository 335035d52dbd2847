// Boundaries: the containers, volumes and host directories whose snapshots restore a resource.
import type { GraphReader } from '../graph/graph.js';
import { containerOf, enclosing, hostOf, strategyOf } from '../graph/inherited-state.js';
import { linkedResourceOfType, retainedOfType } from '../graph/traversal.js';
import type { Place } from '../model/facts.js';
import { isA, isFsEntry, type Directory, type Mount, type Resource } from '../model/resource.js';
import type { SandboxStrategy } from '../model/vocabulary.js';
import { isWithin } from './paths.js';
import { hostSpace, isEngineOnly, isOnHost, mountMappingOf } from './mount-mappings.js';

export function contains(outer: Place, inner: Place): boolean {
  return outer.space === inner.space && isWithin(outer.path, inner.path);
}

export function overlap(a: Place, b: Place): boolean {
  return contains(a, b) || contains(b, a);
}

export function isKeptDirectoryStrategy(strategy: SandboxStrategy | null): boolean {
  return strategy === 'copy_on_write' || strategy === 'git_worktree';
}

/** The host directories that a user has registered with such a strategy. No other is ever written. */
export function writableDirectories(graph: GraphReader): Directory[] {
  return retainedOfType(graph, 'fs-directory').filter(
    (directory) =>
      directory.runtimeId === null &&
      !directory.missing &&
      isKeptDirectoryStrategy(directory.sandboxStrategyOverride),
  );
}

/** Where its data is stored, unless that is the container's own file system. */
export function placeOf(graph: GraphReader, resource: Resource): Place | undefined {
  if (isFsEntry(resource))
    return resource.facts.storage.coherence === 'transparent' ? resource.facts.storage : undefined;
  if (isA(resource, 'executable') && resource.facts.host !== null)
    return { space: hostSpace(resource.facts.host), path: resource.facts.path };
  if (!isA(resource, 'container-mount') && !isA(resource, 'container-volume')) return undefined;
  const storage = mountMappingOf(graph, resource)?.storage;
  // A container that has a subpath which was replaced still uses the volume, and gets the new one at its next start.
  if (isA(resource, 'container-mount') && volumePlaceOf(graph, resource)) return storage;
  return storage?.coherence === 'transparent' ? storage : undefined;
}

/** Of the whole volume, for a mount of one. An engine follows no link out of that to a subpath. */
export function volumePlaceOf(graph: GraphReader, mount: Mount): Place | undefined {
  const volume = linkedResourceOfType(graph, mount, 'container-volume');
  return volume && placeOf(graph, volume);
}

/** For a mount whose source is not confirmed to be on the host: the host path that it may still be. */
export function unconfirmedPlaceOf(graph: GraphReader, mount: Mount): Place | undefined {
  const storage = placeOf(graph, mount);
  return storage && isEngineOnly(storage)
    ? { space: hostSpace(hostOf(graph, mount) ?? ''), path: storage.path }
    : undefined;
}

/** The volume, or the nearest writable host directory, whose snapshot covers this place. */
export function storageBoundaryOf(graph: GraphReader, place: Place): Resource | undefined {
  if (isOnHost(place)) {
    const enclosingDirectories = writableDirectories(graph).filter(({ facts }) =>
      contains(facts.storage, place),
    );
    return enclosingDirectories.toSorted((a, b) => b.facts.path.length - a.facts.path.length)[0];
  }
  const volume = graph.get(place.space);
  return volume && strategyOf(graph, volume) !== 'none' ? volume : undefined;
}

/** The boundary that can restore the resource comes first. */
export function boundariesOf(graph: GraphReader, resource: Resource): Resource[] {
  const place = placeOf(graph, resource);
  const volume = enclosing(graph, resource, 'container-volume');
  return [
    ...new Set([place && storageBoundaryOf(graph, place), volume, containerOf(graph, resource)]),
  ].filter((each) => each !== undefined);
}
