// Converts between a container's writable layer and its files as it sees them.
import type { WritableLayer } from '../engines/snapshot-driver.js';
import type { Workers } from './access/workers.js';
import type { Manifest } from './repository/manifests.js';
import type { DirectoryEntry } from './trees/entry.js';
import { applyLayer, layerBetween } from './trees/overlay.js';
import { mapOwners } from './trees/owners.js';

/** `tree` is of the kind that the manifest describes. */
export async function readMergedTree(
  { context, blobs }: Workers,
  { layer, imageId }: Pick<Manifest, 'layer' | 'imageId'>,
  tree: DirectoryEntry,
): Promise<DirectoryEntry> {
  if (!layer || !imageId) return tree;
  const { root } = await context.repository.manifests.requireImage(imageId);
  return applyLayer(blobs, root, await mapOwners(blobs, tree, layer.idMap, 'inward'), layer.xattrPrefix);
}

/** A layer that gives any container of this image these files. It has none of the overlay's own attributes. */
export async function buildLayer(
  { context, blobs }: Workers,
  imageId: string,
  { idMap }: WritableLayer,
  merged: DirectoryEntry,
): Promise<DirectoryEntry> {
  const { root } = await context.repository.manifests.requireImage(imageId);
  return mapOwners(blobs, await layerBetween(blobs, root, merged), idMap, 'outward');
}
