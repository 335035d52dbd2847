// A registered directory is kept whole, but a token has only the parts of it that its containers mount.
import { contains, placeOf } from '../derive/boundaries.js';
import { mountsOf } from '../derive/mount-mappings.js';
import { relativeWithin } from '../derive/paths.js';
import type { GraphReader } from '../graph/graph.js';
import { PortolanError } from '../model/errors.js';
import type { Container } from '../model/resource.js';
import type { Snapshot } from '../snapshots/records.js';
import { parseSelection, type RestoreSelection } from '../snapshots/restore/selection.js';
import { formatPath, toBytes } from '../snapshots/trees/paths.js';

/** By boundary id, paths as a diff writes them. A directory that is mounted whole, or not at all, is left out. */
export type MountedParts = ReadonlyMap<string, readonly string[]>;

export function mountedPartsOf(
  graph: GraphReader,
  containers: readonly Container[],
  { domains }: Snapshot,
): MountedParts {
  const places = containers
    .flatMap((each) => mountsOf(graph, each))
    .flatMap((mount) => placeOf(graph, mount) ?? []);
  return new Map(
    domains.flatMap((domain) => {
      if (domain.kind !== 'directory' || places.some((each) => contains(each, domain.place))) return [];
      const paths = places
        .filter((each) => contains(domain.place, each))
        .map(({ path }) => formatPath(toBytes(relativeWithin(domain.place.path, path) ?? '')));
      return paths.length > 0 ? [[domain.boundaryId, paths]] : [];
    }),
  );
}

const isAtOrBelow = (parent: string, path: string): boolean => `${path}/`.startsWith(`${parent}/`);

export function isInParts(parts: MountedParts, boundaryId: string, path: string): boolean {
  return parts.get(boundaryId)?.some((part) => isAtOrBelow(part, path)) ?? true;
}

/** What a restore of `only`, or of everything, may write. Null where that is all of the snapshot. */
export function limitSelection(
  parts: MountedParts,
  snapshot: Snapshot,
  only: readonly RestoreSelection[] | null | undefined,
): readonly RestoreSelection[] | null {
  if (parts.size === 0) return only ?? null;
  const selection =
    parseSelection(snapshot, only) ??
    new Map(
      snapshot.domains.flatMap(({ kind, boundaryId }) => (kind === 'none' ? [] : [[boundaryId, null]])),
    );
  return [...selection].map(([boundaryId, selected]) => {
    const [mounted, asked] = [parts.get(boundaryId), selected?.map(formatPath)];
    if (!mounted || !asked) return { boundaryId, paths: mounted ?? asked };
    const paths = asked.flatMap((path) => {
      const allowed = isInParts(parts, boundaryId, path)
        ? [path]
        : mounted.filter((part) => isAtOrBelow(path, part));
      if (allowed.length > 0) return allowed;
      throw new PortolanError('FORBIDDEN', `None of the sandbox's containers mounts ${path}.`);
    });
    return { boundaryId, paths };
  });
}
