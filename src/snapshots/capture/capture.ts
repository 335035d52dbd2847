// Copies a snapshot's domains in two passes: everything while the containers run, and then, while they are paused or
// stopped, only what has changed since.
import type { ContainerConfig, Rebuilder } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { newId } from '../../model/ids.js';
import { LiveTree } from '../access/live-tree.js';
import { layerSourceOf, storageSourceOf } from '../access/sources.js';
import type { Meter } from '../access/worker-client.js';
import type { Workers } from '../access/workers.js';
import { engineSnapshotName, snapshotDriverOf, volumeAccessOf, volumeSnapshotsOf } from '../context.js';
import type { Task } from '../operations/task.js';
import {
  CONTAINER_MECHANISMS,
  isContainer,
  isStorage,
  usesEngineSnapshot,
  type ContainerDomain,
  type Domain,
  type Plan,
  type Snapshot,
  type StorageDomain,
} from '../records.js';
import type { Manifest, Owners } from '../repository/manifests.js';
import { settleAll } from '../settle.js';
import type { Bytes, DirectoryEntry, Entry } from '../trees/entry.js';
import { withEntry } from '../trees/with-entry.js';
import { importTar } from '../trees/tar-import.js';
import { readMountedRoot } from '../worker/mounts.js';
import { saveBaseImage } from './base-image.js';

export function newSnapshot({ domains, warnings }: Plan, overrides: Partial<Snapshot> = {}): Snapshot {
  const createdAt = new Date().toISOString();
  return {
    kind: 'snapshot',
    id: newId(),
    label: null,
    createdAt,
    status: 'making',
    isUndo: false,
    sandboxId: null,
    sizeBytes: null,
    domains,
    warnings,
    ...overrides,
  };
}

/** The containers' configs, by boundary id. */
export type Configs = ReadonlyMap<string, ContainerConfig>;

/** The snapshot's record must be stored already, so that whatever a crash leaves can be garbage-collected. */
export class Capture {
  /** By boundary id. */
  readonly manifests = new Map<string, Manifest>();
  readonly liveTrees = new Map<string, LiveTree>();
  #engineBytes = 0;
  #meter: Meter | undefined;
  /** When the pass began whose result is kept. That can be long after the request, as when an image is saved first. */
  #takenAt: string | undefined;

  constructor(
    readonly workers: Workers,
    readonly task: Task,
    readonly snapshot: Snapshot,
  ) {}

  /** `owners` gives, by boundary id, the user ids that a tree must have to be compared with an earlier one. */
  async copyAll(
    configs: Configs,
    owners: ReadonlyMap<string, Owners | undefined> = new Map(),
  ): Promise<void> {
    const { domains, isUndo } = this.snapshot;
    const titles = domains.flatMap(({ kind, title }) => (kind === 'none' ? [] : title)).join(', ');
    this.#meter = this.task.startMeteredStep(
      `${isUndo ? 'Saving the present state of' : 'Copying'} ${titles}`,
      null,
    );
    await settleAll(
      domains.filter(isStorage).map((domain) => this.#openStorage(domain, owners.get(domain.boundaryId))),
    );
    for (const domain of domains.filter(isContainer))
      await this.#openContainer(domain, configOf(configs, domain));
    this.#takenAt = new Date().toISOString();
    await this.#copyTrees(() => true, true);
  }

  /** Nothing may write to the domains. `configs` were read just before that was so. */
  async copyChanges(configs: Configs, { isPaused = false, hadWriters = true } = {}): Promise<void> {
    const mayHaveChanged = (domain: Domain): boolean => {
      if (!isContainer(domain)) return hadWriters;
      const [before, now] = [this.#manifestOf(domain).config as ContainerConfig, configOf(configs, domain)];
      // An export reads everything again.
      return (
        this.liveTrees.has(domain.boundaryId) ||
        before.state !== 'stopped' ||
        before.startedAt !== now.startedAt
      );
    };
    if (hadWriters) this.#takenAt = new Date().toISOString();
    await settleAll([
      this.#copyTrees(mayHaveChanged, !isPaused),
      ...this.snapshot.domains.map((domain) => this.#takeEngineSnapshot(domain, configs)),
    ]);
    for (const domain of this.snapshot.domains.filter(isContainer))
      this.#update(domain, {
        config: { ...this.#manifestOf(domain).config, state: configOf(configs, domain).state },
      });
  }

  /** Flushes everything to disk. The caller stores the returned snapshot as ready. */
  async save(): Promise<Snapshot> {
    const { context, blobs } = this.workers;
    await blobs.flush();
    await settleAll(
      [...this.manifests].flatMap(([boundaryId, manifest]) => [
        context.repository.manifests.write(this.snapshot.id, boundaryId, manifest),
        (async () => manifest.tree && this.liveTrees.get(boundaryId)?.saveScanCache(manifest.tree))(),
      ]),
    );
    const domains = this.snapshot.domains.map((domain) => {
      const { tree, layer } = this.manifests.get(domain.boundaryId) ?? {};
      return isContainer(domain) && tree
        ? { ...domain, mechanism: CONTAINER_MECHANISMS[layer ? 'layer' : 'export'] }
        : domain;
    });
    const treeBytes = [...this.manifests.values()].reduce(
      (sum, { tree, memory }) => sum + (tree?.size ?? 0) + (memory?.size ?? 0),
      0,
    );
    const createdAt = this.#takenAt ?? this.snapshot.createdAt;
    return {
      ...this.snapshot,
      createdAt,
      domains,
      status: 'ready',
      sizeBytes: treeBytes + this.#engineBytes,
    };
  }

  /** After `save`: adds a file that someone has written since, and flushes it. */
  async addEntry(boundaryId: string, path: Bytes, entry: Entry): Promise<void> {
    const { context, blobs } = this.workers;
    const tree = await withEntry(blobs, this.treeOf(boundaryId), path, entry);
    await blobs.flush();
    await context.repository.manifests.write(
      this.snapshot.id,
      boundaryId,
      this.#update({ boundaryId }, { tree }),
    );
  }

  treeOf(boundaryId: string): DirectoryEntry {
    const { tree } = this.#manifestOf({ boundaryId });
    if (tree) return tree;
    throw new Error('The domain has no tree.');
  }

  async #openStorage(domain: StorageDomain, owners: Owners | undefined): Promise<void> {
    if (usesEngineSnapshot(domain)) return;
    const { context } = this.workers;
    const config =
      domain.kind === 'volume'
        ? await volumeAccessOf(context, domain.runtimeId).readVolumeConfig(domain.title)
        : {};
    if (!config) throw new PortolanError('NOT_FOUND', `The volume ${domain.title} is gone.`);
    const source = storageSourceOf(domain, this.snapshot.exclude, owners);
    const mountedRoot =
      domain.kind === 'directory' ? readMountedRoot(context.host.toLocalPath(domain.place.path)) : undefined;
    this.manifests.set(domain.boundaryId, { config, owners: source.owners, mountedRoot });
    this.liveTrees.set(domain.boundaryId, await LiveTree.open(this.workers, source));
  }

  async #openContainer(domain: ContainerDomain, config: ContainerConfig): Promise<void> {
    const { restorer } = snapshotDriverOf(this.workers.context, domain.runtimeId);
    const manifest =
      restorer.kind === 'rebuild' ? await this.#describe(restorer, domain, config) : { config };
    this.manifests.set(domain.boundaryId, manifest);
    if (manifest.layer)
      this.liveTrees.set(
        domain.boundaryId,
        await LiveTree.open(this.workers, layerSourceOf(domain.runtimeId, domain.title, manifest.layer)),
      );
  }

  /** Everything but its own files that it takes to recreate the container. */
  async #describe(
    rebuilder: Rebuilder,
    { runtimeId }: ContainerDomain,
    current: ContainerConfig,
  ): Promise<Manifest> {
    const { workers } = this;
    const { image } = current;
    const access = volumeAccessOf(workers.context, runtimeId);
    const [config, layer, tagged, definitions] = await Promise.all([
      rebuilder.readFullConfig(current),
      rebuilder.findLayer(current, () => workers.listMounts(runtimeId)),
      image?.tag ? rebuilder.images.inspect(image.tag) : null,
      Promise.all(current.volumes.map(async (name) => [name, await access.readVolumeConfig(name)] as const)),
    ]);
    const volumes = Object.fromEntries(
      definitions.flatMap(([name, definition]) => (definition ? [[name, definition]] : [])),
    );
    return layer && image && (await saveBaseImage(workers, runtimeId, image.id, layer))
      ? { config, volumes, layer, imageId: image.id, ownsTag: tagged?.id === image.id }
      : { config, volumes };
  }

  async #copyTrees(isWanted: (domain: Domain) => boolean, waitsForLargeFiles: boolean): Promise<void> {
    const { context, blobs } = this.workers;
    const copy = async (domain: Domain): Promise<void> => {
      const live = this.liveTrees.get(domain.boundaryId);
      const driver = isContainer(domain) ? snapshotDriverOf(context, domain.runtimeId) : undefined;
      if (live) this.#update(domain, { tree: await live.scan({ waitsForLargeFiles }, this.#meter) });
      else if (driver?.restorer.kind === 'rebuild')
        this.#update(domain, {
          tree: await importTar(
            blobs,
            driver.exportContainer(this.#manifestOf(domain).config as ContainerConfig),
          ),
        });
    };
    await settleAll(this.snapshot.domains.filter(isWanted).map(copy));
  }

  async #takeEngineSnapshot(domain: Domain, configs: Configs): Promise<void> {
    const [{ context }, name] = [this.workers, engineSnapshotName(this.snapshot.id, domain)];
    if (usesEngineSnapshot(domain))
      await volumeSnapshotsOf(context, domain.runtimeId).capture(domain.title, name);
    if (!isContainer(domain)) return;
    const [{ restorer }, config] = [snapshotDriverOf(context, domain.runtimeId), configOf(configs, domain)];
    if (restorer.kind !== 'rewind') return;
    const bytes = await restorer.capture(config, name);
    this.#engineBytes += bytes;
    this.#update(domain, { config });
  }

  #manifestOf({ boundaryId }: Pick<Domain, 'boundaryId'>): Manifest {
    return this.manifests.get(boundaryId) ?? { config: {} };
  }

  #update(domain: Pick<Domain, 'boundaryId'>, changes: Partial<Manifest>): Manifest {
    const manifest = { ...this.#manifestOf(domain), ...changes };
    this.manifests.set(domain.boundaryId, manifest);
    return manifest;
  }
}

function configOf(configs: Configs, { boundaryId, title }: ContainerDomain): ContainerConfig {
  const config = configs.get(boundaryId);
  if (config) return config;
  throw new PortolanError('NOT_FOUND', `The container ${title} is gone.`);
}
