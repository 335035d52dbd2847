// An engine snapshot is a lease named `portolan-NAME`. It holds the container's layer, as a blob, and the image below it.
import { PortolanError } from '../../model/errors.js';
import type { Labels } from '../../model/facts.js';
import { newId } from '../../model/ids.js';
import { labelValue } from '../../model/resource.js';
import { nullIfNotFound, type Channel } from '../grpc.js';
import {
  LONG_TIMEOUT_MS,
  SNAPSHOT_LABEL,
  type ContainerConfig,
  type SnapshotDriver,
  type Rewinder,
  type RunState,
} from '../snapshot-driver.js';
import { containerGone } from '../failures.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import {
  listNamespaces,
  ContainerdClient,
  specOf,
  type ContainerRecord,
  type Descriptor,
  type Mount,
} from './client.js';
import { NAME_LABEL, nameOf, ownerOf } from './containers.js';
import { toReadOnlyMounts } from './files.js';
import { findClientStopBlocker, logUriOf, runStateOf, setRunState } from './lifecycle.js';

const LAYER_TYPE = 'application/vnd.oci.image.layer.v1.tar';

interface Details {
  readonly labels: Labels;
  readonly image: string;
  readonly specType: string;
  readonly spec: string;
  readonly snapshotter: string;
}

const leaseIdOf = (snapshotName: string): string => `portolan-${snapshotName}`;

export class ContainerdSnapshotDriver implements SnapshotDriver, Rewinder {
  readonly mechanism = 'containerd diff';
  readonly kind = 'rewind';
  readonly restorer: Rewinder = this;

  constructor(readonly channel: Channel) {}

  async readContainerConfig(containerId: string): Promise<ContainerConfig<Details> | null> {
    const [namespace, id] = ContainerdClient.of(this.channel, containerId);
    const [container, task] = await Promise.all([namespace.findContainer(id), namespace.findTask(id)]);
    if (!container) return null;
    const { labels, image, snapshotter, spec } = container;
    const [owner, { process, mounts }] = [ownerOf(namespace.name), specOf(container)];
    const stopBlockers = [
      owner && `${owner} owns it`,
      labelValue(labels, 'nerdctl/auto-remove') === 'true' &&
        'it was run with --rm, so stopping it would delete it',
      labelValue(labels, 'containerd.io/restart.status') === 'running' &&
        "containerd's restart monitor would start it again midway",
      process?.terminal &&
        !logUriOf(container, task) &&
        'it has a terminal, which only its own client can give it again',
      await findClientStopBlocker(this.channel.options.host, task),
    ];
    return {
      containerId,
      incarnation: `${container.createdAt?.seconds}.${container.createdAt?.nanos}`,
      name: nameOf(container),
      state: runStateOf(task),
      whyNotStopped: stopBlockers.find((each) => typeof each === 'string') ?? null,
      mountTargets: mounts.map(({ destination }) => destination),
      volumes: [],
      details: {
        labels,
        image,
        snapshotter,
        specType: spec?.typeUrl ?? '',
        spec: spec?.value.toString() ?? '',
      },
    };
  }

  async findRestoreBlockers(): Promise<string[]> {
    return [];
  }

  async capture({ containerId }: ContainerConfig, name: string): Promise<number> {
    const { namespace, container } = await this.#requireContainer(containerId);
    const { snapshotter } = container;
    const parent = await namespace.readParentSnapshot(container);
    await namespace.releaseLease(leaseIdOf(name));
    const snapshotLease = await namespace.createLease(leaseIdOf(name), { [SNAPSHOT_LABEL]: name });
    const scratch = await namespace.createScratchLease();
    try {
      const view = { snapshotter, key: scratch.lease, parent };
      const { mounts } = parent
        ? await scratch.call<{ mounts: Mount[] }>('Snapshots.View', view)
        : { mounts: [] };
      const layer = await createDiff(scratch, mounts, await namespace.readMounts(container));
      const resources = [
        ...(parent ? [{ type: `snapshots/${snapshotter}`, id: parent }] : []),
        { type: 'content', id: layer.digest },
      ];
      for (const resource of resources)
        await snapshotLease.call('Leases.AddResource', { id: snapshotLease.lease, resource });
      return layer.size;
    } finally {
      await scratch.releaseLease();
    }
  }

  async hasSnapshot({ containerId }: ContainerConfig, name: string): Promise<boolean> {
    return (await readEngineSnapshot(ContainerdClient.of(this.channel, containerId)[0], name)) !== null;
  }

  async deleteSnapshots(names: readonly string[]): Promise<string[]> {
    for (const namespace of await listNamespaces(this.channel))
      for (const name of names) await namespace.releaseLease(leaseIdOf(name));
    return [];
  }

  /** The new snapshot is complete before the container switches to it, so the container always has the old or the new. */
  async rewind(config: ContainerConfig, snapshotName: string): Promise<void> {
    const { labels: saved, image, specType, spec } = config.details as Details;
    const { namespace, container } = await this.#requireContainer(config.containerId);
    const { id, snapshotter } = container;
    const name = labelValue(container.labels, NAME_LABEL);
    const labels = { ...saved, ...(name && { [NAME_LABEL]: name }) };
    if (runStateOf(await namespace.findTask(id)) !== 'stopped')
      throw new PortolanError('CONFLICT', `${config.name} has been started meanwhile.`);
    const scratch = await namespace.createScratchLease();
    try {
      const snapshotKey = `${id}-portolan-${newId().toLowerCase()}`;
      await unpack(scratch, config, snapshotName, snapshotKey);
      await scratch.call('Containers.Update', {
        container: { id, labels, image, snapshotKey, spec: { typeUrl: specType, value: Buffer.from(spec) } },
        updateMask: { paths: ['labels', 'image', 'spec', 'snapshotkey'] },
      });
      await scratch
        .call('Snapshots.Remove', { snapshotter, key: container.snapshotKey })
        .catch(nullIfNotFound);
    } finally {
      await scratch.releaseLease();
    }
  }

  async *exportContainer({ containerId }: ContainerConfig): AsyncGenerator<TarEntry, void> {
    const { namespace, container } = await this.#requireContainer(containerId);
    yield* exportMounts(namespace, () => namespace.readMounts(container));
  }

  exportSnapshot(config: ContainerConfig, snapshotName: string, helper: string): AsyncIterable<TarEntry> {
    const [namespace] = ContainerdClient.of(this.channel, config.containerId);
    return exportMounts(namespace, (scratch) => unpack(scratch, config, snapshotName, helper));
  }

  async setRunState(containerId: string, state: RunState): Promise<void> {
    await setRunState(...ContainerdClient.of(this.channel, containerId), state);
  }

  async #requireContainer(
    containerId: string,
  ): Promise<{ namespace: ContainerdClient; container: ContainerRecord }> {
    const [namespace, id] = ContainerdClient.of(this.channel, containerId);
    const container = await namespace.findContainer(id);
    if (container) return { namespace, container };
    throw containerGone(id);
  }
}

async function createDiff(
  scratch: ContainerdClient,
  before: readonly Mount[],
  after: readonly Mount[],
): Promise<Descriptor> {
  const comparison = {
    left: before,
    right: toReadOnlyMounts(after),
    mediaType: LAYER_TYPE,
    ref: scratch.lease,
  };
  return (await scratch.call<{ diff: Descriptor }>('Diff.Diff', comparison, LONG_TIMEOUT_MS)).diff;
}

async function readEngineSnapshot(
  namespace: ContainerdClient,
  name: string,
): Promise<{ layer: Descriptor; parent: string } | null> {
  const lease = await namespace
    .call<{ resources: { type: string; id: string }[] }>('Leases.ListResources', { id: leaseIdOf(name) })
    .catch(nullIfNotFound);
  const resourceIdOf = (kind: string): string | undefined =>
    lease?.resources.find(({ type }) => type.startsWith(kind))?.id;
  const digest = resourceIdOf('content');
  const blob =
    digest &&
    (await namespace.call<{ info: { size: number } }>('Content.Info', { id: digest }).catch(nullIfNotFound));
  return blob
    ? {
        layer: { mediaType: LAYER_TYPE, digest, size: blob.info.size },
        parent: resourceIdOf('snapshots/') ?? '',
      }
    : null;
}

async function unpack(
  scratch: ContainerdClient,
  { name, details }: ContainerConfig,
  snapshotName: string,
  key: string,
): Promise<Mount[]> {
  const found = await readEngineSnapshot(scratch, snapshotName);
  if (!found)
    throw new PortolanError('NOT_FOUND', `This snapshot of ${name} has been removed from containerd.`);
  const request = { snapshotter: (details as Details).snapshotter, key, parent: found.parent };
  const { mounts } = await scratch.call<{ mounts: Mount[] }>('Snapshots.Prepare', request, LONG_TIMEOUT_MS);
  await scratch.call('Diff.Apply', { diff: found.layer, mounts }, LONG_TIMEOUT_MS);
  return mounts;
}

async function* exportMounts(
  namespace: ContainerdClient,
  prepareMounts: (scratch: ContainerdClient) => Promise<Mount[]>,
): AsyncGenerator<TarEntry, void> {
  const scratch = await namespace.createScratchLease();
  try {
    const { digest } = await createDiff(scratch, [], await prepareMounts(scratch));
    yield* readTarEntries(scratch.readContent(digest, LONG_TIMEOUT_MS));
  } finally {
    await scratch.releaseLease();
  }
}
