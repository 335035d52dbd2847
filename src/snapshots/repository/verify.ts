// Checks that snapshots can still be read whole.
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import { explainFailure } from '../operations/task.js';
import type { SnapshotContext } from '../context.js';
import { checkEngineSnapshot } from '../engine-snapshots.js';
import { usesEngineSnapshot, type Domain, type Snapshot } from '../records.js';
import type { BlobId } from '../trees/entry.js';
import type { Packs } from './packs.js';
import { visitImage, visitTree, type BlobVisitor } from './reachability.js';
import { readManifest } from './read-manifest.js';

export interface SnapshotCheck {
  readonly snapshot: Snapshot;
  readonly problems: readonly string[];
}

/** Reads each blob once, however many snapshots share it. */
export function verifySnapshots(
  context: SnapshotContext,
  snapshots: readonly Snapshot[],
): Promise<SnapshotCheck[]> {
  return context.repository.use(async ({ packs }) => {
    const verified = { listings: new Set<BlobId>(), chunks: new Set<BlobId>() };
    const checks: SnapshotCheck[] = [];
    for (const snapshot of snapshots) {
      const problems: string[] = [];
      for (const domain of snapshot.domains.filter(({ kind }) => kind !== 'none'))
        await verifyDomain(context, packs, snapshot.id, domain, verified).catch((error: unknown) => {
          const known = explainFailure(error);
          if (!known) throw error;
          problems.push(`${domain.title}: ${known.message}`);
        });
      checks.push({ snapshot, problems });
    }
    return checks;
  });
}

async function verifyDomain(
  context: SnapshotContext,
  packs: Packs,
  snapshotId: string,
  domain: Domain,
  { listings, chunks }: Record<'listings' | 'chunks', Set<BlobId>>,
): Promise<void> {
  if (usesEngineSnapshot(domain)) return checkEngineSnapshot(context, snapshotId, domain);
  const { tree, memory, imageId } = await readManifest<ContainerConfig>(context, snapshotId, domain);
  if (!tree) return checkEngineSnapshot(context, snapshotId, domain);
  const visited = new Set<BlobId>();
  const visitor: BlobVisitor = {
    listing: (id) => !listings.has(id) && !visited.has(id) && !!visited.add(id),
    async chunk(id) {
      if (!chunks.has(id)) await packs.get(id);
      chunks.add(id);
    },
  };
  await visitTree(packs, tree, visitor);
  if (memory) await visitTree(packs, memory, visitor);
  if (imageId) await visitImage(packs, await context.repository.manifests.requireImage(imageId), visitor);
  for (const id of visited) listings.add(id);
}
