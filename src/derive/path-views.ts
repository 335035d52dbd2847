import type { GraphReader } from '../graph/graph.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import type { Storage } from '../model/facts.js';
import type { Container, Mount } from '../model/resource.js';
import type { Coherence } from '../model/vocabulary.js';
import {
  hostSpace,
  transparentStorage,
  isOnHost,
  innermostMountAt,
  mappedPathOf,
  storageBehind,
  mountMappingOf,
} from './mount-mappings.js';

export interface PathView {
  readonly host: string;
  readonly container: Container | undefined;
  readonly mount: Mount | undefined;
  readonly path: string;
  readonly writable: boolean;
  /** Relative to the queried view. */
  readonly coherence: Coherence;
}

/** Symbolic links in `path` must already be resolved. */
export function viewsOfHostPath(graph: GraphReader, host: string, path: string): PathView[] {
  return [
    hostView(host, path, 'transparent'),
    ...mountViews(graph, host, transparentStorage({ space: hostSpace(host), path })),
  ];
}

export function viewsOfContainerPath(graph: GraphReader, container: Container, path: string): PathView[] {
  const host = hostOf(graph, container) ?? '';
  const mount = innermostMountAt(graph, container, path);
  const writable = !(mount?.facts.readOnly ?? container.facts.readOnlyRoot);
  const own: PathView = { host, container, mount, path, writable, coherence: 'transparent' };
  const mapping = mount && mountMappingOf(graph, mount);
  const storage = mapping && storageBehind(mapping, path);
  if (!storage) return [own];
  return [
    own,
    ...(isOnHost(storage) ? [hostView(host, storage.path, storage.coherence)] : []),
    ...mountViews(graph, host, storage).filter((view) => view.mount !== mount),
  ];
}

/** Two views have the same data only if neither one's source was replaced. */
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
    const mapping = mountMappingOf(graph, mount);
    const path = mapping && mappedPathOf(mapping, storage);
    if (!path) return [];
    const coherence = jointCoherence(storage.coherence, mapping.storage.coherence);
    return [
      { host, container: containerOf(graph, mount), mount, path, writable: !mount.facts.readOnly, coherence },
    ];
  });
}

export function hostView(host: string, path: string, coherence: Coherence): PathView {
  return { host, container: undefined, mount: undefined, path, writable: true, coherence };
}
