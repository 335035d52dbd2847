import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import type {
  ContainerConfig,
  HelperDirectory,
  HelperSpec,
  SnapshotDriver,
  Rebuilder,
  RunState,
  VolumeAccess,
} from '../snapshot-driver.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { nullIfMissing, route } from '../http.js';
import { Created, libpod, LONG_CALL, type DockerApi } from './client.js';
import {
  createRequestOf,
  endpointsOf,
  FullInspect,
  changedSettings,
  toContainerConfig,
  type Details,
} from './container-config.js';
import { checkLayerLimit, commit, deleteSnapshots, hasSnapshot, imageOf } from './commits.js';
import { withBody } from './dockerode.js';
import type { Dialect } from './handshake.js';
import { createHelper, removeHelper, startHelper } from './helper.js';
import { changeRunState } from './lifecycle.js';
import { findRestoreBlockers } from './restore-blockers.js';
import { inspectWithLibpod } from './podman-inspect.js';
import { specOf } from './podman-spec.js';

const Volume = z.object({ Name: z.string(), Driver: z.string(), Labels: z.unknown(), Options: z.unknown() });
const detailsOf = (config: ContainerConfig): Details => config.details as Details;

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
      this.#api.requestJson(FullInspect, (docker) => docker.getContainer(container).inspect()),
    );
    if (!inspect) return null;
    const native = this.#dialect.podman ? await inspectWithLibpod(this.#api, inspect.Id) : null;
    return toContainerConfig({ inspect, native });
  }

  findRestoreBlockers(config: ContainerConfig): Promise<string[]> {
    return findRestoreBlockers(this.#api, detailsOf(config));
  }

  checkLayerLimit(config: ContainerConfig, reserve: number): Promise<void> {
    return checkLayerLimit(this.#api, config.name, detailsOf(config).inspect.Image, reserve);
  }

  capture(config: ContainerConfig, name: string): Promise<number> {
    return commit(this.#api, config.containerId, detailsOf(config).inspect.Image, name);
  }

  hasSnapshot(_: ContainerConfig, name: string): Promise<boolean> {
    return hasSnapshot(this.#api, name);
  }

  deleteSnapshots(names: readonly string[]): Promise<string[]> {
    return deleteSnapshots(this.#api, names);
  }

  async build(config: ContainerConfig, snapshotName: string, name: string): Promise<string> {
    const details = detailsOf(config);
    const { native, inspect } = details;
    const Id = native
      ? await this.#createOnPodman({
          ...specOf(native, inspect.Config, snapshotName),
          name,
          image: imageOf(snapshotName),
        })
      : await this.#createOnDocker(details, snapshotName, name);
    const copy = await this.readContainerConfig(Id);
    const changed = copy ? changedSettings(details, detailsOf(copy)) : ['all'];
    if (changed.length === 0) return Id;
    throw new PortolanError(
      'UNSUPPORTED',
      `${config.name} cannot be restored faithfully: its engine would change these settings: ${changed.join(', ')}.`,
    );
  }

  async #createOnDocker(details: Details, snapshotName: string, name: string): Promise<string> {
    // Before API 1.44, a create takes one network.
    const [first, ...others] = endpointsOf(details);
    const body = {
      ...createRequestOf(details, imageOf(snapshotName), snapshotName),
      NetworkingConfig: { EndpointsConfig: Object.fromEntries(first ? [first] : []) },
    };
    const { id } = await this.#api.requestJson(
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
    return (await this.#api.requestJson(z.object({ Id: z.string() }), create, LONG_CALL)).Id;
  }

  async initializeVolumes(containerId: string): Promise<void> {
    if (!this.#dialect.podman) return;
    for (const action of ['init', 'stop'])
      await this.#api.send(libpod('POST', route`/containers/${containerId}/${action}`));
  }

  exportContainer({ containerId }: Pick<ContainerConfig, 'containerId'>): AsyncIterable<TarEntry> {
    return readTarEntries(this.#api.stream((docker) => docker.getContainer(containerId).export(), LONG_CALL));
  }

  async *exportSnapshot(
    _: ContainerConfig,
    snapshotName: string,
    helper: string,
  ): AsyncGenerator<TarEntry, void> {
    try {
      await createHelper(this.#api, helper, {
        Image: imageOf(snapshotName),
        Entrypoint: ['never-started'],
        HostConfig: { NetworkMode: 'none' },
      });
      yield* this.exportContainer({ containerId: helper });
    } finally {
      await this.removeHelper(helper);
    }
  }

  async setRunState(containerId: string, state: RunState): Promise<void> {
    const current = (await this.readContainerConfig(containerId))?.state;
    await changeRunState(this.#api, containerId, current, state);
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
    const volume = await nullIfMissing(
      this.#api.requestJson(Volume, (docker) => docker.getVolume(name).inspect()),
    );
    return volume?.Name === name
      ? { Name: name, Driver: volume.Driver, Labels: volume.Labels, DriverOpts: volume.Options }
      : null;
  }

  createVolume(config: object): Promise<void> {
    return this.#api.send((docker) => docker.createVolume(withBody(config)));
  }

  async withHelper<T>(helper: HelperSpec, use: (tree: HelperDirectory) => Promise<T>): Promise<T> {
    try {
      return await use(await startHelper(this.#api, helper));
    } finally {
      // A helper that cannot be removed now is cleaned up later.
      await this.removeHelper(helper.name).catch(() => {});
    }
  }

  removeHelper(name: string): Promise<void> {
    return removeHelper(this.#api, name);
  }
}
