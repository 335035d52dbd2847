import type { GraphReader } from '../graph/graph.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import type { Storage } from '../model/facts.js';
import type { Container, Mount } from '../model/resource.js';
import type { Coherence } from '../model/vocabulary.js';
import {
  hostSpace,
  intact,
  isOnHost,
  mountAround,
  pathThrough,
  storageBehind,
  mountMappingOf,
} from './mount-mappings.js';

export interface PathView {
  readonly host: string;
  readonly container: Container | undefined;
  readonly mount: Mount | undefined;
  readonly path: string;
  readonly writable: boolean;
  /** Toward the view that was asked about. */
  readonly coherence: Coherence;
}

/** `path` has its symbolic links followed already. */
export function viewsOfHostPath(graph: GraphReader, host: string, path: string): PathView[] {
  return [
    hostView(host, path, 'transparent'),
    ...mountViews(graph, host, intact({ space: hostSpace(host), path })),
  ];
}

export function viewsOfContainerPath(graph: GraphReader, container: Container, path: string): PathView[] {
  const host = hostOf(graph, container) ?? '';
  const mount = mountAround(graph, container, path);
  const writable = !(mount?.facts.readOnly ?? container.facts.readOnlyRoot);
  const own: PathView = { host, container, mount, path, writable, coherence: 'transparent' };
  const window = mount && mountMappingOf(graph, mount);
  const storage = window && storageBehind(window, path);
  if (!storage) return [own];
  return [
    own,
    ...(isOnHost(storage) ? [hostView(host, storage.path, storage.coherence)] : []),
    ...mountViews(graph, host, storage).filter((view) => view.mount !== mount),
  ];
}

/** Two see the same bytes only where neither has been cut off from the source. */
export function jointCoherence(a: Coherence | null, b: Coherence | null): Coherence {
  return a === 'transparent' && b === 'transparent' ? 'transparent' : 'independent';
}

export function mountViews(
  graph: GraphReader,
  host: string,
  storage: Storage,
  mounts: readonly Mount[] = graph.ofType('container-mount'),
): PathView[] {
  return mounts.flatMap((mount) => {
    const window = mountMappingOf(graph, mount);
    const path = window && pathThrough(window, storage);
    if (!path) return [];
    const coherence = jointCoherence(storage.coherence, window.storage.coherence);
    return [
      { host, container: containerOf(graph, mount), mount, path, writable: !mount.facts.readOnly, coherence },
    ];
  });
}

export function hostView(host: string, path: string, coherence: Coherence): PathView {
  return { host, container: undefined, mount: undefined, path, writable: true, coherence };
}
