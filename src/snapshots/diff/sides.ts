// The two trees that a diff compares: a domain as a snapshot has it, and as it is now.
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import type { TarEntry } from '../../engines/tar.js';
import { LiveTree } from '../access/live-tree.js';
import { layerSourceOf, storageSourceOf } from '../access/sources.js';
import type { Workers } from '../access/workers.js';
import { volumeOf } from '../affected-resources.js';
import { findCurrentContainer } from '../container-configs.js';
import { readMergedTree } from '../container-files.js';
import { snapshotDriverOf, volumeSnapshotsOf } from '../context.js';
import { readEngineSnapshot } from '../engine-snapshots.js';
import { usesEngineSnapshot, type ContainerDomain, type Snapshot, type StorageDomain } from '../records.js';
import { readManifest } from '../repository/read-manifest.js';
import { blobIdOf } from '../trees/blobs.js';
import type { BlobId, DirectoryEntry } from '../trees/entry.js';
import { MAX_PATCH_BYTES } from '../trees/patch.js';
import { importTar } from '../trees/tar-import.js';

export interface Side {
  /** Undefined if it is gone. */
  readonly root: DirectoryEntry | undefined;
  /** For a container: where something else is mounted. */
  readonly mountTargets: readonly string[];
}

/** Content is only hashed, unless it is among the `wanted` chunks. */
export class SideReader {
  constructor(
    readonly workers: Workers,
    readonly wanted: ReadonlySet<BlobId>,
  ) {}

  async readSaved({ id }: Snapshot, domain: ContainerDomain | StorageDomain): Promise<Side> {
    const { context } = this.workers;
    const manifest = usesEngineSnapshot(domain)
      ? null
      : await readManifest<Partial<ContainerConfig>>(context, id, domain);
    const root = manifest?.tree
      ? await readMergedTree(this.workers, manifest, manifest.tree)
      : domain.kind === 'directory'
        ? undefined
        : await readEngineSnapshot(context, id, domain, (entries) => this.#import(entries));
    return { root, mountTargets: manifest?.config.mountTargets ?? [] };
  }

  /** In two steps, so that all domains can share a worker. */
  async openPresent(
    snapshot: Snapshot,
    domain: ContainerDomain | StorageDomain,
  ): Promise<() => Promise<Side>> {
    if (domain.kind === 'container') return this.#openContainer(snapshot, domain);
    const { context } = this.workers;
    const exists =
      domain.kind === 'volume' ? volumeOf(context, domain) : await context.host.files.stat(domain.place.path);
    if (!exists) return async () => ({ root: undefined, mountTargets: [] });
    if (usesEngineSnapshot(domain))
      return async () => ({
        root: await this.#import(volumeSnapshotsOf(context, domain.runtimeId).exportVolume(domain.title)),
        mountTargets: [],
      });
    const { owners } = await readManifest(context, snapshot.id, domain);
    const live = await LiveTree.open(this.workers, storageSourceOf(domain, snapshot.exclude, owners));
    return async () => ({ root: await this.#scan(live), mountTargets: [] });
  }

  async #openContainer({ id }: Snapshot, domain: ContainerDomain): Promise<() => Promise<Side>> {
    const [{ workers }, { runtimeId, title }] = [this, domain];
    const { config, imageId } = await readManifest<ContainerConfig>(workers.context, id, domain);
    const current = await findCurrentContainer(workers.context, domain, config);
    if (!current) return async () => ({ root: undefined, mountTargets: [] });
    const [driver, { mountTargets }] = [snapshotDriverOf(workers.context, runtimeId), current];
    // A layer says nothing without the image below it.
    const layer =
      driver.restorer.kind === 'rebuild' &&
      current.image?.id === imageId &&
      (await driver.restorer.findLayer(current, () => workers.listMounts(runtimeId)));
    if (!layer)
      return async () => ({ root: await this.#import(driver.exportContainer(current)), mountTargets });
    const live = await LiveTree.open(workers, layerSourceOf(runtimeId, title, layer));
    return async () => ({
      root: await readMergedTree(workers, { layer, imageId }, await this.#scan(live)),
      mountTargets,
    });
  }

  #scan(live: LiveTree): Promise<DirectoryEntry> {
    return live.scan({
      maxSentFileBytes: this.wanted.size > 0 ? MAX_PATCH_BYTES : 0,
      waitsForLargeFiles: false,
    });
  }

  #import(entries: AsyncIterable<TarEntry>): Promise<DirectoryEntry> {
    const { blobs } = this.workers;
    return importTar(blobs, entries, async (content) => {
      const id = blobIdOf(content);
      return this.wanted.has(id) ? blobs.put(content, id) : id;
    });
  }
}
