// Where forks keep their copies of directories: `forks/ID/NAME` in the data directory.
import { posix } from 'node:path';
import { relativeWithin } from '../../derive/paths.js';
import type { SnapshotContext } from '../context.js';

type Paths = Pick<SnapshotContext, 'forksDir' | 'host'>;

/** Null for a server in a container whose data directory is not below the host's root. */
export function hostForksDirOf({ forksDir, host }: Paths): string | null {
  const rest = relativeWithin(host.root, forksDir);
  return rest === null ? null : posix.resolve('/', rest);
}

/** The id of the fork in one of whose copies this host path lies. The path must have no symbolic link in it. */
export function forkIdOfPath(context: Paths, hostPath: string): string | undefined {
  const root = hostForksDirOf(context);
  const [forkId, copy] = (root && relativeWithin(root, posix.resolve('/', hostPath))?.split('/')) || [];
  return copy ? forkId : undefined;
}

/** The path must have no symbolic link in it. */
export function isInForkCopies(context: Paths, forkId: string, hostPath: string): boolean {
  return forkIdOfPath(context, hostPath) === forkId;
}
