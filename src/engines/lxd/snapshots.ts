import pLimit from 'p-limit';
import { PortolanError } from '../../model/errors.js';
import { newId } from '../../model/ids.js';
import { route, StatusFailure } from '../http.js';
import {
  HELPER_LABEL,
  transitionsOf,
  type ContainerConfig,
  type SnapshotDriver,
  type Rewinder,
  type RunState,
  type VolumeSnapshots,
} from '../snapshot-driver.js';
import { containerGone } from '../failures.js';
import type { TarEntry } from '../tar.js';
import type { LxdApi } from './client.js';
import { findSnapshotBlocker, mountsOf, rootDiskOf, stateOf } from './containers.js';
import type { Instance, Instances } from './instances.js';
import { parseVolume, type Inventory } from './inventory.js';
import { snapshotOf, Subject } from './snapshot-source.js';

const ACTIONS = { start: 'start', stop: 'stop', pause: 'freeze', unpause: 'unfreeze' } as const;
/** LXD's own default for a shutdown. */
const STOP_SECONDS = 30;

const newBackupName = (): string => `portolan-${newId().toLowerCase()}`;
const markOf = (helper: string): object => ({ [`user.${HELPER_LABEL}`]: helper });

export class LxdSnapshotDriver implements SnapshotDriver, Rewinder {
  readonly mechanism = 'lxd snapshot';
  readonly kind = 'rewind';
  readonly restorer: Rewinder = this;
  readonly volumeSnapshots: VolumeSnapshots;

  constructor(
    readonly api: LxdApi,
    readonly instances: Instances,
    readonly inventory: Inventory,
  ) {
    this.volumeSnapshots = volumeCapturesOn(api, instances, inventory);
  }

  /** A snapshot holds the instance's settings itself. */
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
    const obstacle = await findSnapshotBlocker(await this.#find(containerId), this.inventory);
    return obstacle ? [obstacle] : [];
  }

  async capture({ containerId }: ContainerConfig, name: string): Promise<number> {
    await (await this.#subjectOf(containerId)).capture(name);
    return 0;
  }

  async hasSnapshot({ containerId }: ContainerConfig, name: string): Promise<boolean> {
    const instance = await this.instances.get(containerId);
    return instance !== null && Subject.instance(this.api, instance).has(name);
  }

  /** It looks everywhere, since a copy of an instance takes its snapshots along. */
  async deleteSnapshots(names: readonly string[]): Promise<string[]> {
    await pLimit(4).map(await this.#subjects(), (subject) => subject.drop(names));
    return [];
  }

  async rewind({ containerId }: ContainerConfig, capture: string): Promise<void> {
    const instance = await this.#find(containerId);
    if (runStateOf(instance) !== 'stopped')
      throw new PortolanError('CONFLICT', `${instance.name} has been started meanwhile.`);
    await Subject.instance(this.api, instance).rewind(capture);
  }

  async *exportContainer({ containerId }: ContainerConfig): AsyncGenerator<TarEntry, void> {
    yield* (await this.#subjectOf(containerId)).export(newBackupName());
  }

  /** A snapshot's files cannot be read but through an instance that is made from it. That gets no device but its root. */
  async *exportSnapshot(
    { containerId }: ContainerConfig,
    capture: string,
    helper: string,
  ): AsyncGenerator<TarEntry, void> {
    const instance = await this.#find(containerId);
    const { project, name } = instance;
    const [rootName = 'root', root] = rootDiskOf(instance) ?? [];
    const source = `${name}/${snapshotOf(capture)}`;
    const { devices } = await Subject.instance(this.api, instance).settingsAt(capture);
    const others = Object.keys(devices ?? {}).map((device) => [device, { type: 'none' }]);
    const copy = Subject.instance(this.api, { project, name: helper });
    try {
      await this.api.perform('/1.0/instances', {
        method: 'POST',
        query: { project },
        body: {
          name: helper,
          profiles: [],
          config: { ...markOf(helper), 'boot.autostart': 'false', 'security.protection.delete': 'false' },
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
    for (const subject of await this.#subjects())
      if (subject.path.endsWith(`/${name}`)) await subject.remove();
  }

  async setRunState(containerId: string, state: RunState): Promise<void> {
    const instance = await this.instances.get(containerId);
    const transitions = transitionsOf(containerId, instance ? runStateOf(instance) : undefined, state);
    for (const transition of transitions) {
      const subject = await this.#subjectOf(containerId);
      await subject
        .perform('PUT', '/state', { action: ACTIONS[transition], timeout: STOP_SECONDS })
        .catch(async (error: unknown) => {
          if (transition !== 'stop' || !(error instanceof StatusFailure)) throw error;
          if (runStateOf(await this.#find(containerId)) !== 'stopped')
            await subject.perform('PUT', '/state', { action: 'stop', force: true });
        });
    }
  }

  async #subjects(): Promise<Subject[]> {
    const [, volumes] = await Promise.all([this.instances.list(), this.inventory.volumes()]);
    return [
      ...this.instances.all().map((name) => Subject.instance(this.api, name)),
      ...volumes.map(({ volumeName }) => Subject.volume(this.api, parseVolume(volumeName))),
    ];
  }

  async #find(containerId: string): Promise<Instance> {
    const instance = await this.instances.get(containerId);
    if (instance) return instance;
    throw containerGone(containerId);
  }

  async #subjectOf(containerId: string): Promise<Subject> {
    return Subject.instance(this.api, await this.#find(containerId));
  }
}

/** Only what LXD calls stopped is taken to be. */
function runStateOf(instance: Instance): RunState {
  return instance.status === 'Stopped' ? 'stopped' : stateOf(instance) === 'paused' ? 'paused' : 'running';
}

function volumeCapturesOn(api: LxdApi, instances: Instances, inventory: Inventory): VolumeSnapshots {
  const subjectOf = (volume: string): Subject => Subject.volume(api, parseVolume(volume));
  return {
    capture: (volume, name) => subjectOf(volume).capture(name),
    hasSnapshot: (volume, name) => subjectOf(volume).has(name),
    async listOtherUsers(volume) {
      const names: string[] = [];
      for (const stranger of await instances.activeStrangers()) {
        const mounts = mountsOf(stranger, await inventory.ownerOf(stranger.project, 'storage.volumes'));
        if (mounts.some(({ mountType, source }) => mountType === 'volume' && source === volume))
          names.push(stranger.name);
      }
      return names;
    },
    rewind: (volume, capture) => subjectOf(volume).rewind(capture),
    exportVolume: (volume) => subjectOf(volume).export(newBackupName()),
    async *exportSnapshot(volume, capture, helper) {
      const { project, pool, name } = parseVolume(volume);
      const copy = Subject.volume(api, { project, pool, name: helper });
      try {
        const { config } = await subjectOf(volume).settingsAt(capture);
        await api.perform(route`/1.0/storage-pools/${pool}/volumes/custom`, {
          method: 'POST',
          query: { project },
          body: {
            name: helper,
            type: 'custom',
            config: { ...config, ...markOf(helper) },
            source: { type: 'copy', pool, name: `${name}/${snapshotOf(capture)}`, volume_only: true },
          },
        });
        yield* copy.export(newBackupName());
      } finally {
        await copy.remove();
      }
    },
  };
}
