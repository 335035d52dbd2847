import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { isWithin } from '../../derive/paths.js';
import { hasCode } from '../../model/errors.js';
import { unsupported } from '../control.js';
import { nullIfMissing, route } from '../http.js';
import { libpod, type DockerApi } from './client.js';
import { inspectContainer, runStateOf } from './container-config.js';
import type { ContainerInspect } from './containers.js';
import { MountPoints } from './mounts.js';

const Inspect = z.object({ Mounts: MountPoints });

/** Podman's Docker API does not report a volume's subpath, so this uses the libpod API. A container never changes them. */
export class SubpathIndex {
  /** Set once a proxy has refused the libpod API. */
  notice: string | undefined;
  readonly #api: DockerApi;
  /** By container, and then by target. */
  readonly #subpaths = new LRUCache<string, ReadonlyMap<string, string | null>>({ max: 10_000 });

  constructor(api: DockerApi) {
    this.#api = api;
  }

  async addTo({ Id, Mounts }: ContainerInspect): Promise<void> {
    if (!Mounts.some(({ Type }) => Type === 'volume')) return;
    const subpaths = await this.#find(Id);
    for (const mount of Mounts) mount.SubPath ??= subpaths.get(mount.Destination) ?? null;
  }

  /** In a stopped container, Podman's archive has the whole volume in place of the subpath. */
  async checkReadable(containerId: string, path: string): Promise<void> {
    const above = [...(await this.#find(containerId))].filter(([target]) => isWithin(target, path));
    const [target, subpath] = above.toSorted(([a], [b]) => b.length - a.length)[0] ?? [];
    const inspect = subpath && (await inspectContainer(this.#api, containerId));
    if (inspect && runStateOf(inspect) === 'stopped')
      throw unsupported(`${target} is a part of a volume, which Podman reads only while the container runs.`);
  }

  async #find(containerId: string): Promise<ReadonlyMap<string, string | null>> {
    const known = this.#subpaths.get(containerId);
    if (known) return known;
    const inspect = await nullIfMissing(
      this.#api.requestJson(Inspect, libpod('GET', route`/containers/${containerId}/json`)),
    ).catch((error: unknown) => {
      if (!hasCode(error, 'UNSUPPORTED')) throw error;
      this.notice = `A mount of a volume's subpath is shown as the whole volume: ${error.message}`;
      return null;
    });
    const subpaths = new Map(inspect?.Mounts.map(({ Destination, SubPath }) => [Destination, SubPath]));
    if (inspect) this.#subpaths.set(containerId, subpaths);
    return subpaths;
  }
}
