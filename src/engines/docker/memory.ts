// Checkpoints of a container's processes, which Podman leaves to CRIU.
import { z } from 'zod';
import { route } from '../http.js';
import type { ContainerConfig, MemoryCheckpoints, MemoryFiles } from '../snapshot-driver.js';
import { libpod, LONG_CALL, type DockerApi } from './client.js';
import { detailsOf } from './container-config.js';
import type { Dialect } from './handshake.js';
import { providersOf } from './references.js';

const FILES = ['checkpoint', 'network.status', 'devshm-checkpoint.tar'];
const OPTIONS = { keep: true, tcpEstablished: true, fileLocks: true };

export class PodmanMemory implements MemoryCheckpoints {
  readonly #api: DockerApi;
  readonly #dialect: Dialect;

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
  }

  findBlocker(config: ContainerConfig): string | undefined {
    const { inspect, native } = detailsOf(config);
    // Docker 28 resumes none that has a network namespace, and fails at times on the others. By then their processes have ended.
    if (!native) return "Docker's checkpoints are experimental, and it often cannot resume one";
    if (this.#dialect.isRootless) return 'a rootless Podman cannot checkpoint';
    if (config.whyNotStopped) return config.whyNotStopped;
    if (native.Pod || providersOf(native.HostConfig).length > 0)
      return 'it shares namespaces with another container';
    // It would resume it with an empty directory in that place.
    if (native.Mounts.some(({ SubPath }) => SubPath))
      return "Podman cannot resume the mount of a volume's subpath";
    const unit = inspect.Config.Labels?.PODMAN_SYSTEMD_UNIT;
    return unit && !unit.startsWith('podman-compose@')
      ? `systemd would start it afresh, as ${unit}`
      : undefined;
  }

  async locate(containerId: string): Promise<MemoryFiles | null> {
    const inspect = libpod('GET', route`/containers/${containerId}/json`);
    const { StaticDir } = await this.#api.requestJson(z.object({ StaticDir: z.string() }), inspect);
    return StaticDir.includes(containerId) ? { path: StaticDir, names: FILES } : null;
  }

  checkpoint(containerId: string): Promise<void> {
    return this.#api.send(libpod('POST', route`/containers/${containerId}/checkpoint`, OPTIONS), LONG_CALL);
  }

  resume(containerId: string): Promise<void> {
    return this.#api.send(libpod('POST', route`/containers/${containerId}/restore`, OPTIONS), LONG_CALL);
  }
}
