import { z } from 'zod';
import { libpod, nullIfRefused, type DockerApi } from './client.js';
import { listOf, optionalText } from '../shapes.js';

const Memberships = listOf(z.object({ Id: z.string(), PodName: optionalText }));

/** Podman's Docker API says nothing of pods, so its own is asked. A container never changes its pod. */
export class PodIndex {
  readonly #api: DockerApi;
  readonly #podNames = new Map<string, string | null>();

  constructor(api: DockerApi) {
    this.#api = api;
  }

  /** Forgets the containers that are gone, and learns all new ones in one call. */
  async keepOnly(containerIds: readonly string[]): Promise<void> {
    const present = new Set(containerIds);
    for (const id of this.#podNames.keys()) if (!present.has(id)) this.#podNames.delete(id);
    if (this.#podNames.size < present.size) await this.#learn({}, containerIds);
  }

  async podOf(containerId: string): Promise<string | null> {
    if (!this.#podNames.has(containerId)) await this.#learn({ id: [containerId] }, [containerId]);
    return this.#podNames.get(containerId) ?? null;
  }

  async #learn(filters: object, containerIds: readonly string[]): Promise<void> {
    const query = { all: true, filters: JSON.stringify(filters) };
    const memberships = await nullIfRefused(
      this.#api.json(Memberships, libpod('GET', '/containers/json', query)),
    );
    for (const { Id, PodName } of memberships ?? containerIds.map((id) => ({ Id: id, PodName: null }))) {
      this.#podNames.set(Id, PodName);
    }
  }
}
