import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { route } from '../http.js';
import { libpod, nullIfRefused, type DockerApi } from './client.js';
import type { ContainerInspect } from './containers.js';
import { MountPoints } from './mounts.js';

const Inspect = z.object({ Mounts: MountPoints });

/** Podman's Docker API does not report a volume's subpath, so this uses the libpod API. A container never changes them. */
export class SubpathIndex {
  readonly #api: DockerApi;
  /** By container, and then by target. */
  readonly #subpaths = new LRUCache<string, ReadonlyMap<string, string | null>>({ max: 10_000 });

  constructor(api: DockerApi) {
    this.#api = api;
  }

  async addTo({ Id, Mounts }: ContainerInspect): Promise<void> {
    if (!Mounts.some(({ Type }) => Type === 'volume')) return;
    const subpaths = this.#subpaths.get(Id) ?? (await this.#load(Id));
    for (const mount of Mounts) mount.SubPath ??= subpaths.get(mount.Destination) ?? null;
  }

  async #load(containerId: string): Promise<ReadonlyMap<string, string | null>> {
    const inspect = await nullIfRefused(
      this.#api.requestJson(Inspect, libpod('GET', route`/containers/${containerId}/json`)),
    );
    const subpaths = new Map(inspect?.Mounts.map(({ Destination, SubPath }) => [Destination, SubPath]));
    if (inspect) this.#subpaths.set(containerId, subpaths);
    return subpaths;
  }
}
