import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { serviceOf } from '../../model/compose.js';
import { FORK_LABEL, forkSuffixOf } from '../../model/forks.js';
import { nullIfMissing, route } from '../http.js';
import { listOf } from '../reply-schemas.js';
import type { ContainerConfig, ForkOptions, Forker, StorageMount } from '../snapshot-driver.js';
import { libpod, LONG_CALL, nullIfRefused, type DockerApi } from './client.js';
import { detailsOf, toContainerConfig } from './container-config.js';
import { withBody } from './dockerode.js';
import { checkFork, forkDetailsOf } from './fork-config.js';
import { listMounts } from './fork-mounts.js';
import type { Dialect } from './handshake.js';
import { removeContainer } from './lifecycle.js';
import { volumeHelperOf } from './podman-volumes.js';

const Containers = listOf(z.object({ Id: z.string(), Names: listOf(z.string()) }));
const Named = listOf(z.object({ Name: z.string() }));
const Health = z.object({
  State: z.object({ Running: z.boolean(), Health: z.object({ Status: z.string() }).nullish() }),
});

const HEALTH_TIMEOUT_MS = 60_000;
const POLL_MS = 250;

export class DockerForker implements Forker {
  readonly #api: DockerApi;
  readonly #dialect: Dialect;

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
  }

  get hasSubpaths(): boolean {
    return this.#dialect.hasSubpaths;
  }

  listMounts(config: ContainerConfig, volumes: Readonly<Record<string, object>> = {}): StorageMount[] {
    return listMounts(detailsOf(config), this.#dialect, volumes);
  }

  check(
    saved: ContainerConfig,
    members: readonly ContainerConfig[],
  ): { blockers: string[]; warnings: string[] } {
    return checkFork(detailsOf(saved), members.map(detailsOf));
  }

  configOf(saved: ContainerConfig, options: ForkOptions): ContainerConfig {
    return { ...toContainerConfig(forkDetailsOf(detailsOf(saved), options)), image: saved.image };
  }

  createVolume(name: string, forkId: string, directory?: string): Promise<void> {
    // Without an owner, Podman would reset the owner and mode of an empty volume at each start.
    const ofCopy = this.#dialect.podman ? { o: 'uid=0,gid=0' } : undefined;
    const DriverOpts = directory ? { type: 'none', o: 'bind', device: directory } : ofCopy;
    const volume = { Name: name, Driver: 'local', DriverOpts, Labels: { [FORK_LABEL]: forkId } };
    return this.#api.send((docker) => docker.createVolume(withBody(volume)));
  }

  dependencyOn(saved: ContainerConfig, other: ContainerConfig): 'started' | 'healthy' | undefined {
    const labelsOf = (config: ContainerConfig): Record<string, string> =>
      detailsOf(config).inspect.Config.Labels ?? {};
    // Such as `db:service_healthy:false,cache:service_started:false`.
    const condition = labelsOf(saved)
      ['com.docker.compose.depends_on']?.split(',')
      .map((each) => each.split(':'))
      .find(([service]) => service === serviceOf(labelsOf(other)));
    return condition && (condition[1] === 'service_healthy' ? 'healthy' : 'started');
  }

  async remove(forkId: string, containerIds: readonly string[]): Promise<void> {
    const [api, { podman }] = [this.#api, this.#dialect];
    const filters = JSON.stringify({ label: [`${FORK_LABEL}=${forkId}`] });
    // A container of an image that was committed from the fork has the label too.
    const isOwn = (name: string): boolean => name.includes(forkSuffixOf(forkId));
    const ownNames = (all: z.infer<typeof Named>): string[] => all.map(({ Name }) => Name).filter(isOwn);

    const containers = await api.requestJson(Containers, (docker) =>
      docker.listContainers({ all: true, filters }),
    );
    const ids = containers
      .filter(({ Id, Names }) => containerIds.includes(Id) || Names.some(isOwn))
      .map(({ Id }) => Id);
    // A crash may have left one, which would keep the volumes in use.
    for (const id of podman ? ids : []) await removeContainer(api, this.#dialect, volumeHelperOf(id));
    for (const pod of podman
      ? ownNames(await api.requestJson(Named, libpod('GET', '/pods/json', { filters })))
      : [])
      await nullIfMissing(
        api.send(libpod('DELETE', route`/pods/${pod}`, { force: true, timeout: 0 }), LONG_CALL),
      );
    // Podman would also remove an anonymous volume of the original that the copy has mounted.
    const removeOne = (id: string): Promise<void> =>
      removeContainer(api, this.#dialect, id, { withAnonymousVolumes: !podman });
    // Podman does not remove a container before those that depend on it.
    for (let left = ids; left.length > 0;) {
      const results = await Promise.allSettled(left.map(removeOne));
      const failed = left.filter((_, index) => results[index]?.status === 'rejected');
      if (failed.length === left.length) throw (results[0] as PromiseRejectedResult).reason;
      left = failed;
    }

    for (const name of ownNames(await api.requestJson(Named, (docker) => docker.listNetworks({ filters }))))
      await nullIfMissing(api.send((docker) => docker.getNetwork(name).remove(), LONG_CALL));
    const { Volumes } = await api.requestJson(z.object({ Volumes: Named }), (docker) =>
      docker.listVolumes({ filters }),
    );
    for (const name of ownNames(Volumes))
      await nullIfMissing(api.send((docker) => docker.getVolume(name).remove(), LONG_CALL));
  }

  async waitUntilHealthy(containerId: string): Promise<boolean> {
    for (
      const deadline = performance.now() + HEALTH_TIMEOUT_MS;
      performance.now() < deadline;
      await sleep(POLL_MS)
    ) {
      // Without systemd, Podman runs no check by itself.
      if (this.#dialect.podman)
        await nullIfRefused(
          this.#api.send(libpod('GET', route`/containers/${containerId}/healthcheck`), LONG_CALL),
        );
      const { State } = await this.#api.requestJson(Health, (docker) =>
        docker.getContainer(containerId).inspect(),
      );
      if (!State.Running || !State.Health?.Status || State.Health.Status === 'healthy') return State.Running;
    }
    return false;
  }
}
