// An engine follows links in a bind mount's source at each start, so a fork that can replace a source could mount any host
// path. It keeps a volume's subpath inside the volume, whoever starts the container. Such a source is mounted that way.
import { posix } from 'node:path';
import { relativeWithin } from '../../derive/paths.js';
import type { PlannedMount } from './plan-mounts.js';

/** The outermost of `all` through which a container could replace the mount's source, and that source relative to it. */
export function findOuterMount(
  mount: PlannedMount,
  all: readonly PlannedMount[],
): { outer: PlannedMount; subpath: string } | undefined {
  if (mount.type !== 'bind' || !mount.storage) return undefined;
  return all
    .filter(({ storage, isReadOnly }) => storage === mount.storage && !isReadOnly)
    .flatMap((outer) => {
      const subpath = relativeWithin(posix.join('/', outer.source), posix.join('/', mount.source));
      return subpath ? { outer, subpath } : [];
    })
    .toSorted((a, b) => b.subpath.length - a.subpath.length)[0];
}
