// The host paths that an engine resolves anew, following links, each time it starts a container.
import { posix } from 'node:path';
import type { GraphReader } from '../graph/graph.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import type { Place } from '../model/facts.js';
import type { Container, Mount } from '../model/resource.js';
import { placeOf, volumePlaceOf } from './boundaries.js';
import { hostSpace, isOnHost } from './mount-mappings.js';
import { relativeWithin } from './paths.js';

export interface NestedSource {
  readonly container: Container;
  readonly mount: Mount;
  /** Relative to the directory. */
  readonly path: string;
}

/** The sources below a host directory, of stopped containers too. Each counts as it is written, and as where it leads. */
export function sourcesBelow(graph: GraphReader, directory: Place): NestedSource[] {
  if (!isOnHost(directory)) return [];
  return graph.ofType('container-mount').flatMap((mount) => {
    const container = containerOf(graph, mount);
    if (!container || container.missing || mount.missing) return [];
    const { mountType, source, subpath } = mount.facts;
    const whole = volumePlaceOf(graph, mount);
    const written =
      mountType === 'bind'
        ? { space: hostSpace(hostOf(graph, mount) ?? ''), path: source }
        : whole && { ...whole, path: posix.join(whole.path, subpath ?? '') };
    const paths = [written, placeOf(graph, mount)].flatMap(
      (place) =>
        (place && place.space === directory.space && relativeWithin(directory.path, place.path)) || [],
    );
    return [...new Set(paths)].map((path) => ({ container, mount, path }));
  });
}
