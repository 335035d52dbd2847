// A capture is a lease named `portolan-NAME`. It holds the container's layer, as a blob, and the image below that.
import { PortolanError } from '../../model/errors.js';
import type { Labels } from '../../model/facts.js';
import { newId } from '../../model/ids.js';
import { labelValue } from '../../model/resource.js';
import { nullIfNotFound, type Channel } from '../grpc.js';
import {
  LONG_TIMEOUT_MS,
  SNAPSHOT_LABEL,
  transitionsOf,
  type ContainerConfig,
  type SnapshotDriver,
  type Rewinder,
  type RunState,
} from '../snapshot-driver.js';
import { containerGone } from '../failures.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import {
  listNamespaces,
  Namespace,
  specOf,
  type ContainerRecord,
  type Descriptor,
  type Mount,
} from './client.js';
import { NAME_LABEL, nameOf, ownerOf } from './containers.js';
import { readOnly } from './files.js';
import { findClientHazard, logOf, perform, runStateOf } from './lifecycle.js';

const LAYER_TYPE = 'application/vnd.oci.image.layer.v1.tar';

interface Details {
  readonly labels: Labels;
  readonly image: string;
  readonly specType: string;
  readonly spec: string;
  readonly snapshotter: string;
}

const leaseOf = (capture: string): string => `portolan-${capture}`;

export class ContainerdSnapshotDriver implements SnapshotDriver, Rewinder {
  readonly mechanism = 'containerd diff';
  readonly kind = 'rewind';
  readonly restorer: Rewinder = this;

  constructor(readonly channel: Channel) {}

  async readContainerConfig(containerId: string): Promise<ContainerConfig<Details> | null> {
    const [namespace, id] = Namespace.of(this.channel, containerId);
    const [container, task] = await Promise.all([namespace.container(id), namespace.task(id)]);
    if (!container) return null;
    const { labels, image, snapshotter, spec } = container;
    const [owner, { process, mounts }] = [ownerOf(namespace.name), specOf(container)];
    const hazards = [
      owner && `${owner} owns it`,
      labelValue(labels, 'nerdctl/auto-remove') === 'true' &&
        'it was run with --rm, so stopping it would delete it',
      labelValue(labels, 'containerd.io/restart.status') === 'running' &&
        "containerd's restart monitor would start it again midway",
      process?.terminal &&
        !logOf(container, task) &&
        'it has a terminal, which only its own client can give it again',
      await findClientHazard(this.channel.options.host, task),
    ];
    return {
      containerId,
      incarnation: `${container.createdAt?.seconds}.${container.createdAt?.nanos}`,
      name: nameOf(container),
      state: runStateOf(task),
      whyNotStopped: hazards.find((each) => typeof each === 'string') ?? null,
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
    const { namespace, container } = await this.#find(containerId);
    const { snapshotter } = container;
    const parent = await namespace.parentOf(container);
    await namespace.release(leaseOf(name));
    const held = await namespace.leased(leaseOf(name), { [SNAPSHOT_LABEL]: name });
    const scratch = await namespace.scratch();
    try {
      const view = { snapshotter, key: scratch.lease, parent };
      const { mounts } = parent
        ? await scratch.call<{ mounts: Mount[] }>('Snapshots.View', view)
        : { mounts: [] };
      const layer = await compare(scratch, mounts, await namespace.mountsOf(container));
      const resources = [
        ...(parent ? [{ type: `snapshots/${snapshotter}`, id: parent }] : []),
        { type: 'content', id: layer.digest },
      ];
      for (const resource of resources) await held.call('Leases.AddResource', { id: held.lease, resource });
      return layer.size;
    } finally {
      await scratch.release();
    }
  }

  async hasSnapshot({ containerId }: ContainerConfig, name: string): Promise<boolean> {
    return (await readCapture(Namespace.of(this.channel, containerId)[0], name)) !== null;
  }

  async deleteSnapshots(names: readonly string[]): Promise<string[]> {
    for (const namespace of await listNamespaces(this.channel))
      for (const name of names) await namespace.release(leaseOf(name));
    return [];
  }

  /** The new snapshot is whole before the container is pointed at it, so it has the one or the other at any time. */
  async rewind(blueprint: ContainerConfig, capture: string): Promise<void> {
    const { labels: saved, image, specType, spec } = blueprint.details as Details;
    const { namespace, container } = await this.#find(blueprint.containerId);
    const { id, snapshotter } = container;
    const name = labelValue(container.labels, NAME_LABEL);
    const labels = { ...saved, ...(name && { [NAME_LABEL]: name }) };
    if (runStateOf(await namespace.task(id)) !== 'stopped')
      throw new PortolanError('CONFLICT', `${blueprint.name} has been started meanwhile.`);
    const scratch = await namespace.scratch();
    try {
      const snapshotKey = `${id}-portolan-${newId().toLowerCase()}`;
      await unpack(scratch, blueprint, capture, snapshotKey);
      await scratch.call('Containers.Update', {
        container: { id, labels, image, snapshotKey, spec: { typeUrl: specType, value: Buffer.from(spec) } },
        updateMask: { paths: ['labels', 'image', 'spec', 'snapshotkey'] },
      });
      await scratch
        .call('Snapshots.Remove', { snapshotter, key: container.snapshotKey })
        .catch(nullIfNotFound);
    } finally {
      await scratch.release();
    }
  }

  async *exportContainer({ containerId }: ContainerConfig): AsyncGenerator<TarEntry, void> {
    const { namespace, container } = await this.#find(containerId);
    yield* exportMounts(namespace, () => namespace.mountsOf(container));
  }

  exportSnapshot(blueprint: ContainerConfig, capture: string, helper: string): AsyncIterable<TarEntry> {
    const [namespace] = Namespace.of(this.channel, blueprint.containerId);
    return exportMounts(namespace, (scratch) => unpack(scratch, blueprint, capture, helper));
  }

  async setRunState(containerId: string, state: RunState): Promise<void> {
    const [namespace, id] = Namespace.of(this.channel, containerId);
    const [container, task] = await Promise.all([namespace.container(id), namespace.task(id)]);
    for (const transition of transitionsOf(id, container ? runStateOf(task) : undefined, state))
      if (container) await perform(namespace, container, transition);
  }

  async #find(containerId: string): Promise<{ namespace: Namespace; container: ContainerRecord }> {
    const [namespace, id] = Namespace.of(this.channel, containerId);
    const container = await namespace.container(id);
    if (container) return { namespace, container };
    throw containerGone(id);
  }
}

async function compare(
  scratch: Namespace,
  before: readonly Mount[],
  after: readonly Mount[],
): Promise<Descriptor> {
  const comparison = { left: before, right: readOnly(after), mediaType: LAYER_TYPE, ref: scratch.lease };
  return (await scratch.call<{ diff: Descriptor }>('Diff.Diff', comparison, LONG_TIMEOUT_MS)).diff;
}

async function readCapture(
  namespace: Namespace,
  name: string,
): Promise<{ layer: Descriptor; parent: string } | null> {
  const lease = await namespace
    .call<{ resources: { type: string; id: string }[] }>('Leases.ListResources', { id: leaseOf(name) })
    .catch(nullIfNotFound);
  const heldAs = (kind: string): string | undefined =>
    lease?.resources.find(({ type }) => type.startsWith(kind))?.id;
  const digest = heldAs('content');
  const blob =
    digest &&
    (await namespace.call<{ info: { size: number } }>('Content.Info', { id: digest }).catch(nullIfNotFound));
  return blob
    ? { layer: { mediaType: LAYER_TYPE, digest, size: blob.info.size }, parent: heldAs('snapshots/') ?? '' }
    : null;
}

async function unpack(
  scratch: Namespace,
  { name, details }: ContainerConfig,
  capture: string,
  key: string,
): Promise<Mount[]> {
  const found = await readCapture(scratch, capture);
  if (!found)
    throw new PortolanError('NOT_FOUND', `This snapshot of ${name} has been removed from containerd.`);
  const fresh = { snapshotter: (details as Details).snapshotter, key, parent: found.parent };
  const { mounts } = await scratch.call<{ mounts: Mount[] }>('Snapshots.Prepare', fresh, LONG_TIMEOUT_MS);
  await scratch.call('Diff.Apply', { diff: found.layer, mounts }, LONG_TIMEOUT_MS);
  return mounts;
}

async function* exportMounts(
  namespace: Namespace,
  mountsIn: (scratch: Namespace) => Promise<Mount[]>,
): AsyncGenerator<TarEntry, void> {
  const scratch = await namespace.scratch();
  try {
    const { digest } = await compare(scratch, [], await mountsIn(scratch));
    yield* readTarEntries(scratch.contentOf(digest, LONG_TIMEOUT_MS));
  } finally {
    await scratch.release();
  }
}
