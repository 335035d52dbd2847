// Path translation for mounts. A mount mapping exposes storage at a path: a mount does so in its container, and a
// volume at its own root.
import { posix } from 'node:path';
import type { GraphReader, Lookup } from '../graph/graph.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import { dependentsOfType, linkedResourceOfType } from '../graph/traversal.js';
import type { Place, MountSourceState, Storage } from '../model/facts.js';
import type { Container, Mount, Volume } from '../model/resource.js';
import { relativeWithin, isWithin } from './paths.js';

export interface MountMapping<Owner extends Mount | Volume = Mount | Volume> {
  readonly owner: Owner;
  readonly path: string;
  readonly isFile: boolean;
  readonly storage: Storage;
  /** The targets of nested mounts, which hide parts of this one. */
  readonly covered: readonly string[];
}

const HOST = 'host:';
const ENGINE = 'engine:';

export function hostSpace(host: string): string {
  return HOST + host.toLowerCase();
}

export function isOnHost({ space }: Place): boolean {
  return space.startsWith(HOST);
}

/** True for a path in an engine's own file system, such as its VM's. */
export function isEngineOnly({ space }: Place): boolean {
  return space.startsWith(ENGINE);
}

export function transparentStorage({ space, path }: Place): Storage {
  return { space, path, coherence: 'transparent', absent: false };
}

/** Null for a mount that shares no storage, such as a tmpfs. */
export function mountMappingOf<Owner extends Mount | Volume>(
  graph: GraphReader,
  owner: Owner,
): MountMapping<Owner> | null {
  const storage = owner.missing ? null : storageOf(graph, owner);
  if (!storage) return null;
  if (owner.type === 'container-volume') {
    return {
      owner,
      path: owner.facts.backingPath ?? owner.facts.mountPoint ?? '/',
      isFile: false,
      storage,
      covered: [],
    };
  }
  const { target, site } = owner.facts;
  const covered = mountsOf(graph, containerOf(graph, owner)).flatMap(({ facts }) =>
    relativeWithin(target, facts.target) ? [facts.target] : [],
  );
  return { owner, path: target, isFile: site?.isFile ?? false, storage, covered };
}

export function mountsOf(graph: GraphReader, container: Container | undefined): Mount[] {
  return dependentsOfType(graph, container?.id ?? '', 'container-mount').filter(({ missing }) => !missing);
}

/** The innermost mount at or above a container's path. */
export function innermostMountAt(graph: GraphReader, container: Container, path: string): Mount | undefined {
  return mountsOf(graph, container)
    .filter(({ facts }) => isWithin(facts.target, path))
    .toSorted((a, b) => b.facts.target.length - a.facts.target.length)[0];
}

/** The storage behind a path, or null if the mapping does not expose that path. */
export function storageBehind(mapping: MountMapping, path: string): Storage | null {
  const rest = relativeWithin(mapping.path, path);
  if (rest === null || (rest && mapping.isFile) || mapping.covered.some((target) => isWithin(target, path)))
    return null;
  return { ...mapping.storage, path: posix.resolve(mapping.storage.path, rest) };
}

/** The path at which the mapping exposes a place, or null. */
export function mappedPathOf(mapping: MountMapping, place: Place): string | null {
  const rest =
    mapping.storage.space === place.space ? relativeWithin(mapping.storage.path, place.path) : null;
  const path = rest === null ? null : posix.resolve(mapping.path, rest);
  return path !== null && storageBehind(mapping, path) ? path : null;
}

function storageOf(graph: Lookup, owner: Mount | Volume): Storage | null {
  const onHost = (source: string, site: MountSourceState | undefined): Storage => ({
    space: site?.isEngineOnly ? `${ENGINE}${owner.runtimeId}` : hostSpace(hostOf(graph, owner) ?? ''),
    path: site?.path ?? source,
    coherence: site?.replaced ? 'independent' : 'transparent',
    absent: site?.absent ?? false,
  });
  if (owner.type === 'container-volume') {
    const { backingPath, site } = owner.facts;
    return backingPath === null
      ? transparentStorage({ space: owner.id, path: '/' })
      : onHost(backingPath, site);
  }
  const { mountType, source, site, subpath } = owner.facts;
  if (mountType === 'bind') return source.startsWith('/') ? onHost(source, site) : null;
  const volume = linkedResourceOfType(graph, owner, 'container-volume');
  const whole = volume && storageOf(graph, volume);
  if (!volume || !whole) return null;
  const { dataPath } = volume.facts;
  const resolved = site && dataPath ? relativeWithin(dataPath, site.path) : null;
  return {
    ...whole,
    path: posix.resolve(whole.path, `./${resolved ?? subpath ?? ''}`),
    absent: whole.absent || (site?.absent ?? false),
    ...(site?.replaced && { coherence: 'independent' }),
  };
}
