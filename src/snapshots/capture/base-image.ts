// Saves the image below a writable layer, so that a prune or a rebuild cannot take it away.
import type { WritableLayer } from '../../engines/snapshot-driver.js';
import { nullIfPortolanError } from '../../model/errors.js';
import { LiveTree } from '../access/live-tree.js';
import { layerSourceOf } from '../access/sources.js';
import type { Workers } from '../access/workers.js';
import { rebuilderOf } from '../context.js';
import { readImageArchive } from '../repository/image-archive.js';
import type { SavedImage } from '../repository/manifests.js';
import { isComplete } from '../repository/reachability.js';
import { writeDirectory } from '../trees/blobs.js';
import { applyLayer } from '../trees/overlay.js';
import { mapOwners } from '../trees/owners.js';

/** Does nothing if it is saved already. False if neither the engine nor the layer's lower directories give it. */
export async function saveBaseImage(
  workers: Workers,
  runtimeId: string,
  imageId: string,
  layer: WritableLayer,
): Promise<boolean> {
  const { context, blobs } = workers;
  const saved = await context.repository.manifests.readImage(imageId);
  if (saved && (await isComplete(blobs.packs, saved.root))) return true;
  const image =
    (await readFromEngine(workers, runtimeId, imageId)) ?? (await readLowerLayers(workers, runtimeId, layer));
  if (!image) return false;
  await blobs.flush();
  await context.repository.manifests.writeImage(imageId, image);
  return true;
}

async function readFromEngine(
  { context, blobs }: Workers,
  runtimeId: string,
  imageId: string,
): Promise<SavedImage | null> {
  const { images } = rebuilderOf(context, runtimeId);
  try {
    const info = await images.inspect(imageId);
    const image =
      info &&
      (await readImageArchive(
        blobs,
        images.save(imageId),
        await context.repository.files.createDirectory('tmp'),
      ));
    return image && { root: image.root, archive: { info, config: image.config, layers: image.layers } };
  } catch (error) {
    return nullIfPortolanError(error);
  }
}

/** With the containerd store, a rebuild deletes the image under a running container, but not its unpacked layers. */
async function readLowerLayers(
  workers: Workers,
  runtimeId: string,
  layer: WritableLayer,
): Promise<SavedImage | null> {
  const { blobs } = workers;
  if (layer.lowerPaths.length === 0) return null;
  const lowers = await Promise.all(
    layer.lowerPaths
      .toReversed()
      .map((path) => LiveTree.open(workers, layerSourceOf(runtimeId, path, { ...layer, path }))),
  );
  let root = await writeDirectory(blobs, { uid: 0, gid: 0, mode: 0o755, mtime: [0, 0] }, new Map());
  for (const lower of lowers)
    root = await applyLayer(
      blobs,
      root,
      await mapOwners(blobs, await lower.scan(), layer.idMap, 'inward'),
      layer.xattrPrefix,
    );
  return { root, archive: null };
}
