// Asks the server which parts of a snapshot some paths stand for. A container's path may lie in one of its mounts.
import type { Request } from './tool.js';

/** The API's `RestoreSelection`. Without `paths` it is the whole domain. */
export interface Selection {
  readonly boundaryId: string;
  readonly paths?: readonly string[];
}

export interface Location {
  readonly boundaryId: string;
  /** Null or empty for the whole domain. */
  readonly path: string | null;
}

const LOCATE = `query ($id: ID!, $boundaryId: ID!, $path: String!) {
  node(id: $id) { ... on Snapshot { locate(boundaryId: $boundaryId, path: $path) { boundaryId path } } }
}`;

export async function locate(request: Request, id: string, location: Location): Promise<Location[]> {
  if (!location.path) return [location];
  return (await request<{ node: { locate: Location[] } }>(LOCATE, { id, ...location })).node.locate;
}

/** One for each domain. */
export function selectionsOf(locations: readonly Location[]): Selection[] {
  return [...new Set(locations.map(({ boundaryId }) => boundaryId))].map((boundaryId) => {
    const paths = locations.filter((each) => each.boundaryId === boundaryId).map(({ path }) => path ?? '');
    return paths.includes('') ? { boundaryId } : { boundaryId, paths: [...new Set(paths)] };
  });
}
