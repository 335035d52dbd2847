import { z } from 'zod';
import { nullIfMissing } from '../http.js';
import type {
  ContainerConfig,
  HelperProcess,
  HelperSpec,
  MemoryCheckpoints,
  Rebuilder,
  RunState,
  SnapshotDriver,
  VolumeAccess,
} from '../snapshot-driver.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { LONG_CALL, type DockerApi } from './client.js';
import { detailsOf, readDetails, toContainerConfig } from './container-config.js';
import { withBody } from './dockerode.js';
import type { Dialect } from './handshake.js';
import { removeHelper } from './helper-container.js';
import { startHelper } from './helper.js';
import { deleteSnapshots, exportSnapshot } from './legacy-commits.js';
import { setRunState } from './lifecycle.js';
import { PodmanMemory } from './memory.js';
import { DockerRebuilder } from './rebuilder.js';
import { restoreBlockersOf } from './restore-blockers.js';

const Volume = z.object({ Name: z.string(), Driver: z.string(), Labels: z.unknown(), Options: z.unknown() });

export class DockerSnapshotDriver implements SnapshotDriver, VolumeAccess {
  readonly mechanism = 'writable layer';
  readonly restorer: Rebuilder;
  readonly volumes: VolumeAccess = this;
  readonly memory: MemoryCheckpoints;
  readonly isRootless: boolean;
  readonly remapsUsers: boolean;
  readonly #api: DockerApi;
  readonly #dialect: Dialect;

  constructor(api: DockerApi, dialect: Dialect) {
    this.restorer = new DockerRebuilder(api, dialect);
    this.memory = new PodmanMemory(api, dialect);
    this.isRootless = dialect.isRootless;
    this.remapsUsers = dialect.remapsUsers;
    this.#api = api;
    this.#dialect = dialect;
  }

  async readContainerConfig(container: string): Promise<ContainerConfig | null> {
    const details = await readDetails(this.#api, this.#dialect, container);
    return details && toContainerConfig(details);
  }

  async findRestoreBlockers(config: ContainerConfig): Promise<string[]> {
    return restoreBlockersOf(detailsOf(config));
  }

  deleteSnapshots(names: readonly string[]): Promise<string[]> {
    return deleteSnapshots(this.#api, names);
  }

  exportContainer({ containerId }: ContainerConfig): AsyncIterable<TarEntry> {
    return readTarEntries(this.#api.stream((docker) => docker.getContainer(containerId).export(), LONG_CALL));
  }

  exportSnapshot(_: ContainerConfig, snapshotName: string, helper: string): AsyncIterable<TarEntry> {
    return exportSnapshot(this.#api, this.#dialect, snapshotName, helper);
  }

  setRunState(containerId: string, state: RunState, knownState?: RunState): Promise<void> {
    return setRunState(this.#api, this.#dialect, containerId, state, knownState);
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

  startHelper(helper: HelperSpec): Promise<HelperProcess> {
    return startHelper(this.#api, this.#dialect, helper);
  }

  removeHelper(name: string): Promise<void> {
    return removeHelper(this.#api, this.#dialect, name);
  }
}
