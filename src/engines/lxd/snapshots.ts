import pLimit from 'p-limit';
import { PortolanError } from '../../model/errors.js';
import { newId } from '../../model/ids.js';
import { route } from '../http.js';
import {
  HELPER_LABEL,
  type ContainerConfig,
  type SnapshotDriver,
  type Rewinder,
  type RunState,
  type VolumeSnapshots,
} from '../snapshot-driver.js';
import type { TarEntry } from '../tar.js';
import type { LxdClient } from './client.js';
import { findSnapshotBlocker, mountsOf, rootDiskOf } from './containers.js';
import type { Instances } from './instances.js';
import { parseVolumeName, type Inventory } from './inventory.js';
import { runStateOf, setRunState } from './lifecycle.js';
import { lxdSnapshotNameOf, SnapshotSource } from './snapshot-source.js';

const newBackupName = (): string => `portolan-${newId().toLowerCase()}`;
const helperLabelOf = (helper: string): object => ({ [`user.${HELPER_LABEL}`]: helper });

export class LxdSnapshotDriver implements SnapshotDriver, Rewinder {
  readonly mechanism = 'lxd snapshot';
  readonly kind = 'rewind';
  readonly restorer: Rewinder = this;
  readonly volumeSnapshots: VolumeSnapshots;

  constructor(
    readonly client: LxdClient,
    readonly instances: Instances,
    readonly inventory: Inventory,
  ) {
    this.volumeSnapshots = createVolumeSnapshots(client, instances, inventory);
  }

  /** `details` is null, since an LXD snapshot includes the instance's settings. */
  async readContainerConfig(containerId: string): Promise<ContainerConfig<null> | null> {
    const instance = await this.instances.get(containerId);
    return (
      instance && {
        containerId,
        isEphemeral: instance.ephemeral,
        name: instance.name,
        state: runStateOf(instance),
        whyNotStopped: instance.ephemeral ? 'it is ephemeral, so stopping it would delete it' : null,
        mountTargets: mountsOf(instance, '').map(({ target }) => target),
        volumes: [],
        details: null,
      }
    );
  }

  /** The instance may have moved to another pool since its snapshot, or got a dependent volume. */
  async findRestoreBlockers({ containerId }: ContainerConfig): Promise<string[]> {
    const blocker = await findSnapshotBlocker(await this.instances.require(containerId), this.inventory);
    return blocker ? [blocker] : [];
  }

  async capture({ containerId }: ContainerConfig, name: string): Promise<number> {
    await (await this.#findSource(containerId)).capture(name);
    return 0;
  }

  async hasSnapshot({ containerId }: ContainerConfig, name: string): Promise<boolean> {
    const instance = await this.instances.get(containerId);
    return instance !== null && SnapshotSource.instance(this.client, instance).hasSnapshot(name);
  }

  /** Searches every instance and volume, since copying an instance also copies its snapshots. */
  async deleteSnapshots(names: readonly string[]): Promise<string[]> {
    await pLimit(4).map(await this.#listSources(), (source) => source.deleteSnapshots(names));
    return [];
  }

  async rewind({ containerId }: ContainerConfig, snapshotName: string): Promise<void> {
    const instance = await this.instances.require(containerId);
    if (runStateOf(instance) !== 'stopped')
      throw new PortolanError('CONFLICT', `${instance.name} has been started meanwhile.`);
    await SnapshotSource.instance(this.client, instance).rewind(snapshotName);
  }

  async *exportContainer({ containerId }: ContainerConfig): AsyncGenerator<TarEntry, void> {
    yield* (await this.#findSource(containerId)).export(newBackupName());
  }

  /** A snapshot's files can be read only through an instance created from it. That instance gets only a root disk. */
  async *exportSnapshot(
    { containerId }: ContainerConfig,
    snapshotName: string,
    helper: string,
  ): AsyncGenerator<TarEntry, void> {
    const instance = await this.instances.require(containerId);
    const { project, name } = instance;
    const [rootName = 'root', root] = rootDiskOf(instance) ?? [];
    const source = `${name}/${lxdSnapshotNameOf(snapshotName)}`;
    const { devices } = await SnapshotSource.instance(this.client, instance).readSnapshotSettings(
      snapshotName,
    );
    const others = Object.keys(devices ?? {}).map((device) => [device, { type: 'none' }]);
    const copy = SnapshotSource.instance(this.client, { project, name: helper });
    try {
      await this.client.perform('/1.0/instances', {
        method: 'POST',
        query: { project },
        body: {
          name: helper,
          profiles: [],
          config: {
            ...helperLabelOf(helper),
            'boot.autostart': 'false',
            'security.protection.delete': 'false',
          },
          devices: { ...Object.fromEntries(others), [rootName]: root },
          source: { type: 'copy', source, project, instance_only: true },
        },
      });
      yield* copy.export(newBackupName());
    } finally {
      await copy.remove();
    }
  }

  async removeHelper(name: string): Promise<void> {
    for (const source of await this.#listSources())
      if (source.path.endsWith(`/${name}`)) await source.remove();
  }

  setRunState(containerId: string, state: RunState): Promise<void> {
    return setRunState(this.instances, containerId, state);
  }

  async #listSources(): Promise<SnapshotSource[]> {
    const [, volumes] = await Promise.all([this.instances.list(), this.inventory.listVolumes()]);
    return [
      ...this.instances.all().map((name) => SnapshotSource.instance(this.client, name)),
      ...volumes.map(({ volumeName }) => SnapshotSource.volume(this.client, parseVolumeName(volumeName))),
    ];
  }

  async #findSource(containerId: string): Promise<SnapshotSource> {
    return SnapshotSource.instance(this.client, await this.instances.require(containerId));
  }
}

function createVolumeSnapshots(
  client: LxdClient,
  instances: Instances,
  inventory: Inventory,
): VolumeSnapshots {
  const sourceOf = (volume: string): SnapshotSource => SnapshotSource.volume(client, parseVolumeName(volume));
  return {
    capture: (volume, name) => sourceOf(volume).capture(name),
    hasSnapshot: (volume, name) => sourceOf(volume).hasSnapshot(name),
    async listOtherUsers(volume) {
      const names: string[] = [];
      for (const instance of await instances.listOtherActiveInstances()) {
        const mounts = mountsOf(
          instance,
          await inventory.findOwnerProject(instance.project, 'storage.volumes'),
        );
        if (mounts.some(({ mountType, source }) => mountType === 'volume' && source === volume))
          names.push(instance.name);
      }
      return names;
    },
    rewind: (volume, snapshotName) => sourceOf(volume).rewind(snapshotName),
    exportVolume: (volume) => sourceOf(volume).export(newBackupName()),
    async *exportSnapshot(volume, snapshotName, helper) {
      const { project, pool, name } = parseVolumeName(volume);
      const copy = SnapshotSource.volume(client, { project, pool, name: helper });
      try {
        const { config } = await sourceOf(volume).readSnapshotSettings(snapshotName);
        await client.perform(route`/1.0/storage-pools/${pool}/volumes/custom`, {
          method: 'POST',
          query: { project },
          body: {
            name: helper,
            type: 'custom',
            config: { ...config, ...helperLabelOf(helper) },
            source: {
              type: 'copy',
              pool,
              name: `${name}/${lxdSnapshotNameOf(snapshotName)}`,
              volume_only: true,
            },
          },
        });
        yield* copy.export(newBackupName());
      } finally {
        await copy.remove();
      }
    },
  };
}
