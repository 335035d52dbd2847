// An overlay's upper directory may be changed only while it is not mounted. A `docker cp` or an export mounts it too.
import { setTimeout as sleep } from 'node:timers/promises';
import type { OverlayMount } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import type { LiveTree } from '../access/live-tree.js';
import type { Workers } from '../access/workers.js';

const TIMEOUT_MS = 30_000;
const POLL_MS = 100;

/**
 * After reading a running container's files, Podman's service can stay in that container's mount namespace for good, with
 * the overlay as its root. Whoever really uses the layer has it mounted in the engine's directory too.
 */
const isInUse = ({ mountPoint }: OverlayMount): boolean => mountPoint !== '/';

/** The first of these trees that is a mounted writable layer. */
export async function findMountedLayer(
  workers: Workers,
  trees: readonly LiveTree[],
): Promise<LiveTree | undefined> {
  const upperDirectories = new Map<string, string[]>();
  for (const tree of trees) {
    if (tree.source.kind !== 'layer') continue;
    const { runtimeId, path } = tree.source;
    const uppers =
      upperDirectories.get(runtimeId) ??
      (await workers.listMounts(runtimeId))
        .filter(isInUse)
        .flatMap(({ options }) => options.flatMap((each) => /^upperdir=(.+)/s.exec(each)?.[1] ?? []));
    upperDirectories.set(runtimeId, uppers);
    // An engine mounts with relative paths where the options would be too long.
    if (uppers.some((upper) => upper === path || path.endsWith(`/${upper}`))) return tree;
  }
  return undefined;
}

/** `stopAgain` is for a container that something has started since it was stopped. */
export async function waitUntilUnmounted(
  workers: Workers,
  trees: readonly LiveTree[],
  stopAgain?: () => Promise<void>,
): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  for (let mounted; (mounted = await findMountedLayer(workers, trees)); await sleep(POLL_MS)) {
    if (performance.now() > deadline)
      throw new PortolanError(
        'CONFLICT',
        `The files of ${mounted.source.title} are still mounted, as by a \`docker cp\` or an export. Try again when that has ended.`,
      );
    await stopAgain?.();
  }
}
