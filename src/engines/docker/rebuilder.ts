import type {
  BuildOptions,
  ContainerConfig,
  Dependent,
  Forker,
  ImageAccess,
  OverlayMount,
  Rebuilder,
  WritableLayer,
} from '../snapshot-driver.js';
import { build } from './build.js';
import type { DockerApi } from './client.js';
import {
  detailsOf,
  inspectContainer,
  nameOf,
  readDetails,
  toContainerConfig,
  type Details,
} from './container-config.js';
import { DependentIndex, findSuccessor } from './dependents.js';
import { DockerForker } from './forker.js';
import type { Dialect } from './handshake.js';
import { DockerImages } from './images.js';
import { LayerFinder } from './layer-finder.js';
import { killOnPodman, removeContainer } from './lifecycle.js';
import { createNetworkIfMissing, hasNetworks, readNetworkDefinitions } from './networks.js';
import { createPodIfMissing, inspectPod, readPodDefinition } from './pod-definition.js';
import { initializeVolumes, volumeHelperOf } from './podman-volumes.js';
import { readReferences } from './references.js';
import { rebuildLossesOf } from './restore-blockers.js';

export class DockerRebuilder implements Rebuilder {
  readonly kind = 'rebuild';
  readonly images: ImageAccess;
  readonly forker: Forker;
  readonly #api: DockerApi;
  readonly #dialect: Dialect;
  readonly #layers: LayerFinder;
  readonly #dependents: DependentIndex;

  constructor(api: DockerApi, dialect: Dialect) {
    this.images = new DockerImages(api);
    this.forker = new DockerForker(api, dialect);
    this.#api = api;
    this.#dialect = dialect;
    this.#layers = new LayerFinder(api, dialect);
    this.#dependents = new DependentIndex(api, dialect);
  }

  findLayer(
    config: ContainerConfig,
    listMounts: () => Promise<OverlayMount[]>,
  ): Promise<WritableLayer | null> {
    return this.#layers.find(detailsOf(config), listMounts);
  }

  async readFullConfig(config: ContainerConfig): Promise<ContainerConfig> {
    const details = detailsOf(config);
    const [networks, references, pod] = await Promise.all([
      readNetworkDefinitions(this.#api, this.#dialect, details),
      readReferences(this.#api, details),
      details.native?.Pod ? readPodDefinition(this.#api, details.native.Pod) : null,
    ]);
    return { ...config, details: { ...details, networks, references, pod } satisfies Details };
  }

  findRebuildLosses(config: ContainerConfig): string[] {
    return rebuildLossesOf(detailsOf(config));
  }

  async findSuccessor(saved: ContainerConfig): Promise<ContainerConfig | null> {
    const successor = await findSuccessor(this.#api, this.#dialect, detailsOf(saved));
    return successor && toContainerConfig(successor);
  }

  async listPodMembers(name: string): Promise<string[] | null> {
    const pod = this.#dialect.podman && /^[\w][\w.-]*$/.test(name) ? await inspectPod(this.#api, name) : null;
    return pod?.Name === name
      ? pod.Containers.map(({ Id }) => Id).filter((id) => id !== pod.InfraContainerID)
      : null;
  }

  listDependents(containerIds: readonly string[]): Promise<Dependent[]> {
    return this.#dependents.list(containerIds);
  }

  canStart(current: ContainerConfig): Promise<boolean> {
    return hasNetworks(this.#api, this.#dialect, detailsOf(current));
  }

  async createDependencies(saved: ContainerConfig): Promise<void> {
    const { networks = [], pod } = detailsOf(saved);
    for (const network of networks) await createNetworkIfMissing(this.#api, this.#dialect, network);
    if (pod) await createPodIfMissing(this.#api, pod);
  }

  build(
    saved: ContainerConfig,
    options: BuildOptions,
  ): Promise<{ containerId: string; lostSettings: string[] }> {
    return build(this.#api, this.#dialect, detailsOf(saved), options);
  }

  /** Docker does it when it creates the container. */
  async initializeVolumes(containerId: string): Promise<void> {
    const details = this.#dialect.podman && (await readDetails(this.#api, this.#dialect, containerId));
    if (details) await initializeVolumes(this.#api, this.#dialect, details);
  }

  async rename(containerId: string, name: string): Promise<void> {
    const inspect = await inspectContainer(this.#api, containerId);
    if (inspect && nameOf(inspect) === name) return;
    await this.#api.send((docker) => docker.getContainer(containerId).rename({ name }));
  }

  async remove(container: string): Promise<void> {
    const inspect = this.#dialect.podman ? await inspectContainer(this.#api, container) : null;
    if (inspect?.State.Status === 'paused') await killOnPodman(this.#api, inspect.Id);
    // A crash may have left it.
    if (inspect) await removeContainer(this.#api, this.#dialect, volumeHelperOf(inspect.Id));
    await removeContainer(this.#api, this.#dialect, container);
  }
}
