// Recreates containers: from the base image, with the saved files written into the new container's layer.
import type { ContainerConfig, ImageInfo } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { LiveTree } from '../access/live-tree.js';
import { layerSourceOf } from '../access/sources.js';
import type { Workers } from '../access/workers.js';
import { buildLayer } from '../container-files.js';
import { rebuilderOf } from '../context.js';
import type { Task } from '../operations/task.js';
import { writeImageArchive } from '../repository/image-archive.js';
import type { Manifest, SavedImage } from '../repository/manifests.js';
import type { DirectoryEntry } from '../trees/entry.js';
import { exportTar } from '../trees/tar-export.js';
import { waitUntilUnmounted } from './unmounted.js';

/** The containerd store gives a loaded image another id. */
export function isSavedImage({ layers, createdAt }: ImageInfo, { archive }: SavedImage): boolean {
  return archive?.info.createdAt === createdAt && archive.info.layers.join() === layers.join();
}

export interface Recreation {
  readonly runtimeId: string;
  readonly manifest: Manifest<ContainerConfig>;
  /** Its files, as it is to see them. */
  readonly merged: DirectoryEntry;
  /** True for a fork's container, which replaces nothing. */
  readonly isCopy?: boolean;
}

export class Recreator {
  readonly #newIds = new Map<string, string>();
  /** The id or tag of each image that has been looked for, loaded or imported. */
  readonly #images = new Map<string, string | null>();

  constructor(
    readonly workers: Workers,
    readonly task: Task,
  ) {}

  /** The slow part, which can be done before anything is stopped. */
  async prepare(recreation: Recreation): Promise<void> {
    await rebuilderOf(this.workers.context, recreation.runtimeId).createDependencies(
      recreation.manifest.config,
    );
    if (!(await this.#ensureBaseImage(recreation))) await this.#importImage(recreation);
  }

  /** Returns the id of the new container, which has never run. Later ones refer to it in place of `replacedIds`. */
  async create(recreation: Recreation, name: string, replacedIds: readonly string[]): Promise<string> {
    const { runtimeId, manifest, isCopy } = recreation;
    const rebuilder = rebuilderOf(this.workers.context, runtimeId);
    const build = (image: string) => rebuilder.build(manifest.config, { name, image, newIds: this.#newIds });
    await rebuilder.createDependencies(manifest.config);
    const baseImage = await this.#ensureBaseImage(recreation);
    let built = baseImage ? await build(baseImage) : null;
    if (!built || !(await this.#writeLayer(recreation, built.containerId))) {
      if (built) await rebuilder.remove(built.containerId);
      built = await build(await this.#importImage(recreation));
    }
    const { containerId } = built;
    // Podman reports the ports and the cgroup that it chose for a copy as if they had been asked for.
    const lostSettings = built.lostSettings.filter(
      (name) => !isCopy || !['PortBindings', 'CgroupParent'].includes(name),
    );
    const losses = [
      ...rebuilder.findRebuildLosses(manifest.config),
      ...(lostSettings.length > 0 ? [`its engine changed these settings: ${lostSettings.join(', ')}`] : []),
    ];
    for (const loss of losses)
      this.task.warn(
        'not_restored',
        `${manifest.config.name} was ${isCopy ? 'created' : 'recreated'}, but not exactly: ${loss}.`,
      );
    for (const id of isCopy ? [] : [manifest.config.containerId, ...replacedIds])
      this.#newIds.set(id, containerId);
    return containerId;
  }

  /** False if the new container's layer cannot be found. */
  async #writeLayer({ runtimeId, manifest, merged }: Recreation, containerId: string): Promise<boolean> {
    const { workers } = this;
    const { engine } = workers.context.watchers.connectionTo(runtimeId);
    const config = await engine.snapshotDriver?.readContainerConfig(containerId);
    const layer =
      config &&
      (await rebuilderOf(workers.context, runtimeId).findLayer(config, () => workers.listMounts(runtimeId)));
    if (!layer || !manifest.imageId) return false;
    const tree = await LiveTree.open(workers, layerSourceOf(runtimeId, manifest.config.name, layer));
    await waitUntilUnmounted(workers, [tree]);
    const to = await buildLayer(workers, manifest.imageId, layer, merged);
    await tree.write({ from: await tree.scan(), to, onUnknown: 'save' }, {});
    return true;
  }

  /** Null if the engine does not have it, and the repository has its files but not the image itself. */
  async #ensureBaseImage({ runtimeId, manifest }: Recreation): Promise<string | null> {
    const { imageId, ownsTag, config } = manifest;
    if (!imageId) return null;
    const { context, blobs } = this.workers;
    const [{ images }, tag] = [rebuilderOf(context, runtimeId), config.image?.tag];
    return this.#once(`${runtimeId} ${imageId} ${tag}`, async () => {
      const saved = await context.repository.manifests.requireImage(imageId);
      const tagged = tag ? await images.inspect(tag) : null;
      if (tag && tagged && (tagged.id === imageId || isSavedImage(tagged, saved))) return tag;
      const isPresent = (await images.inspect(imageId)) !== null;
      const id = isPresent
        ? imageId
        : saved.archive &&
          (await images.load(writeImageArchive(blobs, { ...saved.archive, root: saved.root })));
      // A user's tag is put back if it is gone, but never moved. One with a digest cannot be set.
      const newTag =
        tag && ownsTag && !tagged && !tag.includes('@') ? tag : !isPresent && context.helpers.newImageTag();
      if (id && newTag) await images.tag(id, newTag);
      return id && (newTag || id);
    });
  }

  async #importImage({ runtimeId, merged, manifest }: Recreation): Promise<string> {
    const { context, blobs } = this.workers;
    const image = await this.#once(`${runtimeId} ${merged.listing}`, async () => {
      const tag = context.helpers.newImageTag();
      await rebuilderOf(context, runtimeId).images.import(exportTar(blobs, merged), tag);
      return tag;
    });
    if (image) return image;
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      `The files of ${manifest.config.name} could not be imported.`,
    );
  }

  async #once(key: string, find: () => Promise<string | null>): Promise<string | null> {
    if (!this.#images.has(key)) this.#images.set(key, await find());
    return this.#images.get(key) ?? null;
  }
}
