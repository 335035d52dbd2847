import type { Container } from 'dockerode';
import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import {
  transitionsOf,
  type ContainerConfig,
  type HelperDirectory,
  type HelperSpec,
  type SnapshotDriver,
  type Rebuilder,
  type RunState,
  type Transition,
  type VolumeAccess,
} from '../snapshot-driver.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { nullIfMissing, route } from '../http.js';
import { Created, libpod, LONG_CALL, type DockerApi } from './client.js';
import {
  createRequestOf,
  endpointsOf,
  FullInspect,
  settingsLost,
  toContainerConfig,
  type Details,
} from './container-config.js';
import { checkLayerLimit, commit, deleteSnapshots, hasSnapshot, imageOf } from './commits.js';
import { withBody } from './dockerode.js';
import type { Dialect } from './handshake.js';
import { createHelper, removeHelper, startHelper } from './helper.js';
import { findRestoreBlockers } from './restore-blockers.js';
import { inspectNatively } from './podman-inspect.js';
import { specOf } from './podman-spec.js';

const Volume = z.object({ Name: z.string(), Driver: z.string(), Labels: z.unknown(), Options: z.unknown() });
const ACTIONS: Record<Transition, (container: Container) => Promise<unknown>> = {
  start: (container) => container.start(),
  stop: (container) => container.stop(),
  pause: (container) => container.pause(),
  unpause: (container) => container.unpause(),
};
const detailsOf = (blueprint: ContainerConfig): Details => blueprint.details as Details;

export class DockerSnapshotDriver implements SnapshotDriver, Rebuilder, VolumeAccess {
  readonly kind = 'rebuild';
  readonly restorer: Rebuilder = this;
  readonly volumes: VolumeAccess = this;
  readonly mechanism: string;
  readonly sharesOwnersWithHost: boolean;
  readonly buildFillsVolumes: boolean;
  readonly #api: DockerApi;
  readonly #dialect: Dialect;

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
    this.mechanism = dialect.podman ? 'podman commit' : 'docker commit';
    this.buildFillsVolumes = !dialect.podman;
    this.sharesOwnersWithHost = !dialect.remapsUsers && !dialect.desktop;
  }

  async readContainerConfig(container: string): Promise<ContainerConfig | null> {
    const inspect = await nullIfMissing(
      this.#api.json(FullInspect, (docker) => docker.getContainer(container).inspect()),
    );
    if (!inspect) return null;
    const native = this.#dialect.podman ? await inspectNatively(this.#api, inspect.Id) : null;
    return toContainerConfig({ inspect, native });
  }

  findRestoreBlockers(blueprint: ContainerConfig): Promise<string[]> {
    return findRestoreBlockers(this.#api, detailsOf(blueprint));
  }

  checkLayerLimit(blueprint: ContainerConfig, reserve: number): Promise<void> {
    return checkLayerLimit(this.#api, blueprint.name, detailsOf(blueprint).inspect.Image, reserve);
  }

  capture(blueprint: ContainerConfig, name: string): Promise<number> {
    return commit(this.#api, blueprint.containerId, detailsOf(blueprint).inspect.Image, name);
  }

  hasSnapshot(_: ContainerConfig, name: string): Promise<boolean> {
    return hasSnapshot(this.#api, name);
  }

  deleteSnapshots(names: readonly string[]): Promise<string[]> {
    return deleteSnapshots(this.#api, names);
  }

  async build(blueprint: ContainerConfig, capture: string, name: string): Promise<string> {
    const details = detailsOf(blueprint);
    const { native, inspect } = details;
    const Id = native
      ? await this.#createOnPodman({
          ...specOf(native, inspect.Config, capture),
          name,
          image: imageOf(capture),
        })
      : await this.#createOnDocker(details, capture, name);
    const copy = await this.readContainerConfig(Id);
    const lost = copy ? settingsLost(details, detailsOf(copy)) : ['all'];
    if (lost.length === 0) return Id;
    throw new PortolanError(
      'UNSUPPORTED',
      `${blueprint.name} cannot be restored faithfully: its engine would change these settings: ${lost.join(', ')}.`,
    );
  }

  async #createOnDocker(details: Details, capture: string, name: string): Promise<string> {
    // Before API 1.44, a create takes one network.
    const [first, ...others] = endpointsOf(details);
    const body = {
      ...createRequestOf(details, imageOf(capture), capture),
      NetworkingConfig: { EndpointsConfig: Object.fromEntries(first ? [first] : []) },
    };
    const { id } = await this.#api.json(
      Created,
      (docker) => docker.createContainer(withBody(body, { name })),
      LONG_CALL,
    );
    for (const [network, EndpointConfig] of others) {
      await this.#api.send((docker) => docker.getNetwork(network).connect({ Container: id, EndpointConfig }));
    }
    return id;
  }

  async #createOnPodman(spec: object): Promise<string> {
    const create = libpod('POST', '/containers/create', {}, spec);
    return (await this.#api.json(z.object({ Id: z.string() }), create, LONG_CALL)).Id;
  }

  async initializeVolumes(containerId: string): Promise<void> {
    if (!this.#dialect.podman) return;
    for (const action of ['init', 'stop'])
      await this.#api.send(libpod('POST', route`/containers/${containerId}/${action}`));
  }

  exportContainer({ containerId }: Pick<ContainerConfig, 'containerId'>): AsyncIterable<TarEntry> {
    return readTarEntries(this.#api.stream((docker) => docker.getContainer(containerId).export(), LONG_CALL));
  }

  async *exportSnapshot(_: ContainerConfig, capture: string, helper: string): AsyncGenerator<TarEntry, void> {
    try {
      await createHelper(this.#api, helper, {
        Image: imageOf(capture),
        Entrypoint: ['never-started'],
        HostConfig: { NetworkMode: 'none' },
      });
      yield* this.exportContainer({ containerId: helper });
    } finally {
      await this.removeHelper(helper);
    }
  }

  async setRunState(containerId: string, state: RunState): Promise<void> {
    const now = (await this.readContainerConfig(containerId))?.state;
    for (const action of transitionsOf(containerId, now, state)) {
      await this.#api.send((docker) => ACTIONS[action](docker.getContainer(containerId)), LONG_CALL);
    }
  }

  async rename(containerId: string, name: string): Promise<void> {
    if ((await this.readContainerConfig(containerId))?.name === name) return;
    await this.#api.send((docker) => docker.getContainer(containerId).rename({ name }));
  }

  async remove(container: string): Promise<void> {
    await nullIfMissing(
      this.#api.send((docker) => docker.getContainer(container).remove({ force: true }), LONG_CALL),
    );
  }

  async readVolumeConfig(name: string): Promise<object | null> {
    const volume = await nullIfMissing(this.#api.json(Volume, (docker) => docker.getVolume(name).inspect()));
    return volume?.Name === name
      ? { Name: name, Driver: volume.Driver, Labels: volume.Labels, DriverOpts: volume.Options }
      : null;
  }

  createVolume(blueprint: object): Promise<void> {
    return this.#api.send((docker) => docker.createVolume(withBody(blueprint)));
  }

  async withHelper<T>(helper: HelperSpec, use: (tree: HelperDirectory) => Promise<T>): Promise<T> {
    try {
      return await use(await startHelper(this.#api, helper));
    } finally {
      // One that stays is swept away later.
      await this.removeHelper(helper.name).catch(() => {});
    }
  }

  removeHelper(name: string): Promise<void> {
    return removeHelper(this.#api, name);
  }
}
