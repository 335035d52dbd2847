// Puts a snapshot's memory images back beside the containers that are restored in place.
import type { Workers } from '../access/workers.js';
import { openMemoryTree } from '../memory.js';
import type { Warning } from '../records.js';
import { readListing, writeDirectory } from '../trees/blobs.js';
import type { ContainerRestore } from './plan-containers.js';

/** Processes go on only with all the files of their moment. Adds a warning for each container that starts afresh. */
export function planMemory(
  containers: readonly ContainerRestore[],
  isWhole: boolean,
  warnings: Warning[],
): ContainerRestore[] {
  return containers.map((container) => {
    const { swap, saved } = container;
    if (!saved?.memory) return container;
    if (isWhole && swap.isInPlace) return { ...container, swap: { ...swap, resumesMemory: true } };
    const reason = isWhole ? 'it is recreated' : 'only a part of the snapshot is restored';
    const message = `${swap.name} starts afresh, without its saved memory, since ${reason}.`;
    warnings.push({ code: 'not_restored', message, resourceId: swap.domain.boundaryId });
    return container;
  });
}

/** It changes nothing that a container sees, so it needs no undo. */
export async function writeMemoryImages(
  workers: Workers,
  containers: readonly ContainerRestore[],
): Promise<void> {
  const { blobs } = workers;
  const opened = [];
  for (const { swap, saved } of containers)
    if (swap.resumesMemory && saved?.memory)
      opened.push({
        ...(await openMemoryTree(workers, swap.domain.runtimeId, swap.newId ?? '')),
        memory: saved.memory,
      });
  for (const { tree, files, memory } of opened) {
    await tree.removeEntries(files.names);
    const from = await tree.scan();
    const to = await writeDirectory(blobs, from, await readListing(blobs, memory));
    await tree.write({ from, to, onUnknown: 'leave' }, {});
  }
}
