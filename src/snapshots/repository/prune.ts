// Deletes the blobs that no snapshot needs. A pack goes only once its other blobs are on disk in a new one, so this can
// stop or be killed at any point.
import { hasCode } from '../../model/errors.js';
import type { Manifests } from './manifests.js';
import { PackWriter } from './pack-writer.js';
import type { Packs } from './packs.js';
import { Usage } from './reachability.js';
import { removeUnusedScanCaches } from './scan-caches.js';

/** How much is copied before the old packs are deleted. It needs that much free disk. */
const BATCH_BYTES = 32 * 1024 * 1024;

/** Nothing else may use the repository. False if it stopped because `mustStop` said so. */
export async function prune(packs: Packs, manifests: Manifests, mustStop: () => boolean): Promise<boolean> {
  await packs.files.remove('tmp');
  let wasStopped = false;
  const usage = await Usage.read(packs, manifests, () => (wasStopped ||= mustStop()));
  if (wasStopped) return false;
  await manifests.removeImagesExcept(usage.imageIds.keys());
  await removeUnusedScanCaches(packs, usage);

  const partlyUsed = new Map<string, string[]>();
  for (const name of await packs.files.list('packs')) {
    if (mustStop()) return false;
    const table = await packs.readTable(name);
    const used = [...(table?.keys() ?? [])].filter((id) => usage.has(id) && packs.packOf(id) === name);
    // A pack whose table is damaged may still be repaired by hand, so it stays while any snapshot does.
    if (used.length === 0 && (table || (await manifests.listSnapshots()).length === 0))
      await packs.remove(name);
    else if (used.length < (table?.size ?? 0)) partlyUsed.set(name, used);
  }

  const writer = new PackWriter(packs);
  let [copied, bytes]: [string[], number] = [[], 0];
  const removeCopied = async (): Promise<void> => {
    await writer.flush();
    for (const name of copied) await packs.remove(name);
    [copied, bytes] = [[], 0];
  };
  try {
    for (const [name, used] of partlyUsed) {
      if (mustStop()) return false;
      try {
        for (const id of used) {
          await writer.append(id, await packs.get(id));
          bytes += packs.sizeOf(id);
        }
        copied.push(name);
      } catch (error) {
        if (!hasCode(error, 'NOT_FOUND')) throw error;
      }
      if (bytes >= BATCH_BYTES) await removeCopied();
    }
    await removeCopied();
    return true;
  } finally {
    await writer.settle();
  }
}
