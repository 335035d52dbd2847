// A path in a container may lie in a volume or directory that is mounted there, and a snapshot then has it in that.
import { posix } from 'node:path';
import { relativeWithin } from '../derive/paths.js';
import type { Domain } from './sandboxes.js';
import type { Request } from './tool.js';

interface View {
  readonly container: { readonly id: string } | null;
  readonly path: string;
  readonly mount: {
    readonly target: string;
    readonly subpath: string | null;
    readonly volume: { readonly displayName: string } | null;
  } | null;
}

/** The path is empty for the whole domain. */
export interface Location {
  readonly boundaryId: string;
  readonly path: string;
}

export function locateHostPath(kept: readonly Domain[], hostPath: string): Location | undefined {
  return kept.flatMap(({ boundaryId, displayName }) => {
    const path = displayName.startsWith('/') ? relativeWithin(displayName, posix.resolve(hostPath)) : null;
    return path === null ? [] : { boundaryId, path };
  })[0];
}

/** `container.boundaryId` is its domain, and `container.id` the container as it is now. Undefined if none of `kept` has the path. */
export async function locateContainerPath(
  request: Request,
  kept: readonly Domain[],
  container: { readonly id: string; readonly boundaryId: string | undefined },
  path: string,
): Promise<Location | undefined> {
  const { pathViews } = await request<{ pathViews: View[] }>(
    'query ($path: String!, $container: String) { pathViews(path: $path, container: $container) { container { id } path mount { target subpath volume { displayName } } } }',
    { path, container: container.id },
  );
  const { id, boundaryId } = container;
  const [own, host] = [
    pathViews.find((view) => view.container?.id === id),
    pathViews.find((view) => !view.container),
  ];
  if (!own?.mount) return boundaryId ? { boundaryId, path: own?.path ?? path } : undefined;
  const { target, subpath } = own.mount;
  const volume = kept.find(({ displayName }) => displayName === own.mount?.volume?.displayName);
  if (!volume) return host && locateHostPath(kept, host.path);
  const inVolume = posix.join(subpath ?? '', relativeWithin(target, own.path) ?? '');
  return { boundaryId: volume.boundaryId, path: inVolume === '.' ? '' : inVolume };
}

/** The API's `RestoreSelection`. Without `paths` it is the whole domain. */
export interface Selection {
  readonly boundaryId: string;
  readonly paths?: readonly string[];
}

/** One for each domain. */
export function selectionsOf(locations: readonly Location[]): Selection[] {
  return [...new Set(locations.map(({ boundaryId }) => boundaryId))].map((boundaryId) => {
    const paths = locations.filter((each) => each.boundaryId === boundaryId).map(({ path }) => path);
    return paths.includes('') ? { boundaryId } : { boundaryId, paths: [...new Set(paths)] };
  });
}
