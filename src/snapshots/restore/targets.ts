// Works out, from a restore's plan and the present state, the trees that each domain is to have.
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import type { Capture } from '../capture/capture.js';
import { buildLayer, readMergedTree } from '../container-files.js';
import type { Manifest } from '../repository/manifests.js';
import type { DirectoryEntry } from '../trees/entry.js';
import { graft } from '../trees/graft.js';
import type { ContainerRestore } from './plan-containers.js';
import type { RestorePlan } from './plan.js';
import type { Recreation } from './recreate.js';
import type { DomainWrite } from './writes.js';

export type TreeMerger = (
  workers: Workers,
  boundaryId: string,
  present: DirectoryEntry,
) => Promise<DirectoryEntry>;

/** What is restored in place. */
export async function buildWrites(
  { storage, containers }: RestorePlan,
  present: Capture,
  merge?: TreeMerger,
): Promise<DomainWrite[]> {
  const { workers } = present;
  const writes: DomainWrite[] = [];
  for (const { domain, saved, paths } of storage) {
    const presentId = domain.boundaryId;
    const tree = merge
      ? await merge(workers, presentId, present.treeOf(presentId))
      : paths && saved?.tree
        ? await graft(workers.blobs, present.treeOf(presentId), saved.tree, paths)
        : saved?.tree;
    const mayBeFilled =
      domain.kind === 'volume' &&
      containers.some(
        ({ swap, saved: own, present: now }) =>
          !swap.isInPlace && (own ?? now)?.config.volumes.includes(domain.title),
      );
    writes.push({ domain, presentId, tree, mayBeFilled });
  }
  for (const container of containers.filter(({ swap }) => swap.isInPlace)) {
    const { swap, saved, paths } = container;
    const presentId = swap.undoBoundaryId ?? '';
    const { layer, imageId } = present.manifests.get(presentId) ?? {};
    if (!saved?.tree) writes.push({ domain: swap.domain, presentId });
    else if (!layer || !imageId)
      throw new PortolanError('CONFLICT', `The files of ${swap.name} can no longer be reached. Try again.`);
    else {
      const tree = paths
        ? await buildLayer(workers, imageId, layer, (await buildRecreation(container, present)).merged)
        : saved.tree;
      writes.push({ domain: swap.domain, presentId, tree });
    }
  }
  return writes;
}

export async function buildRecreation(
  { swap, saved, paths }: ContainerRestore,
  present: Capture,
): Promise<Recreation> {
  const { workers } = present;
  const readMerged = (manifest: Manifest): Promise<DirectoryEntry> => {
    if (!manifest.tree) throw new PortolanError('NOT_FOUND', `The snapshot has no files of ${swap.name}.`);
    return readMergedTree(workers, manifest, manifest.tree);
  };
  const current = present.manifests.get(swap.undoBoundaryId ?? '') as Manifest<ContainerConfig>;
  const manifest = saved && !paths ? saved : current;
  const whole = await readMerged(manifest);
  const merged = saved && paths ? await graft(workers.blobs, whole, await readMerged(saved), paths) : whole;
  return { runtimeId: swap.domain.runtimeId, manifest, merged };
}
