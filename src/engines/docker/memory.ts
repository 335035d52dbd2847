// Checkpoints of a container's processes, which both engines leave to CRIU.
import { posix } from 'node:path';
import type { Container } from 'dockerode';
import { z } from 'zod';
import { route } from '../http.js';
import type { ContainerConfig, MemoryCheckpoints, MemoryFiles } from '../snapshot-driver.js';
import { libpod, LONG_CALL, type DockerApi } from './client.js';
import { detailsOf } from './container-config.js';
import { withBody } from './dockerode.js';
import type { Dialect } from './handshake.js';
import { providersOf } from './references.js';

const DOCKER_CHECKPOINT = 'portolan';
const PODMAN_FILES = ['checkpoint', 'network.status', 'devshm-checkpoint.tar'];
const PODMAN_OPTIONS = { keep: true, tcpEstablished: true, fileLocks: true };

const Info = z.object({ ExperimentalBuild: z.boolean().optional() });
const RestartPolicy = z.object({ Name: z.string().default('') }).nullish();

/** dockerode has it, but its types do not. */
interface Checkpoints {
  createCheckpoint(options: object): Promise<unknown>;
}

export class DockerMemory implements MemoryCheckpoints {
  readonly #api: DockerApi;
  readonly #dialect: Dialect;

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
  }

  async findBlocker(config: ContainerConfig): Promise<string | undefined> {
    const { inspect, native } = detailsOf(config);
    if (this.#dialect.isRootless) return 'a rootless engine cannot checkpoint';
    if (config.whyNotStopped) return config.whyNotStopped;
    if (native?.Pod || providersOf((native ?? inspect).HostConfig).length > 0)
      return 'it shares namespaces with another container';
    const unit = inspect.Config.Labels?.PODMAN_SYSTEMD_UNIT;
    if (unit && !unit.startsWith('podman-compose@')) return `systemd would start it afresh, as ${unit}`;
    if (native) return undefined;

    if (!(await this.#api.requestJson(Info, (docker) => docker.info())).ExperimentalBuild)
      return 'Docker checkpoints only in its experimental mode';
    // It would end the processes, and then fail with "bind-mount /proc/0/ns/net".
    if (inspect.HostConfig.NetworkMode !== 'host')
      return "Docker resumes a checkpoint only on the host's network";
    const policy = RestartPolicy.parse(inspect.HostConfig.RestartPolicy)?.Name;
    return policy && policy !== 'no' ? 'its restart policy would start it afresh' : undefined;
  }

  async locate(containerId: string): Promise<MemoryFiles | null> {
    const { podman, storage } = this.#dialect;
    if (!podman)
      return (
        storage && {
          path: posix.join(storage.root, 'containers', containerId, 'checkpoints'),
          names: [DOCKER_CHECKPOINT],
        }
      );
    const inspect = libpod('GET', route`/containers/${containerId}/json`);
    const { StaticDir } = await this.#api.requestJson(z.object({ StaticDir: z.string() }), inspect);
    return StaticDir.includes(containerId) ? { path: StaticDir, names: PODMAN_FILES } : null;
  }

  async checkpoint(containerId: string): Promise<void> {
    if (this.#dialect.podman)
      return this.#api.send(
        libpod('POST', route`/containers/${containerId}/checkpoint`, PODMAN_OPTIONS),
        LONG_CALL,
      );
    const request = withBody({ CheckpointID: DOCKER_CHECKPOINT, Exit: true });
    await this.#api.send(
      (docker) => (docker.getContainer(containerId) as Container & Checkpoints).createCheckpoint(request),
      LONG_CALL,
    );
  }

  resume(containerId: string): Promise<void> {
    return this.#api.send(
      this.#dialect.podman
        ? libpod('POST', route`/containers/${containerId}/restore`, PODMAN_OPTIONS)
        : (docker) => docker.getContainer(containerId).start(withBody({}, { checkpoint: DOCKER_CHECKPOINT })),
      LONG_CALL,
    );
  }
}
