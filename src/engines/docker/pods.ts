import { z } from 'zod';
import { libpod, nullIfRefused, type DockerApi } from './client.js';
import { listOf, optionalText } from '../reply-schemas.js';

const Memberships = listOf(z.object({ Id: z.string(), PodName: optionalText }));

/** Podman's Docker API does not report pods, so this uses the libpod API. A container never changes its pod. */
export class PodIndex {
  readonly #api: DockerApi;
  readonly #podNames = new Map<string, string | null>();

  constructor(api: DockerApi) {
    this.#api = api;
  }

  /** Drops the containers that are gone, and loads all new ones in one call. */
  async sync(containerIds: readonly string[]): Promise<void> {
    const present = new Set(containerIds);
    for (const id of this.#podNames.keys()) if (!present.has(id)) this.#podNames.delete(id);
    if (this.#podNames.size < present.size) await this.#load({}, containerIds);
  }

  async findPod(containerId: string): Promise<string | null> {
    if (!this.#podNames.has(containerId)) await this.#load({ id: [containerId] }, [containerId]);
    return this.#podNames.get(containerId) ?? null;
  }

  async #load(filters: object, containerIds: readonly string[]): Promise<void> {
    const query = { all: true, filters: JSON.stringify(filters) };
    const memberships = await nullIfRefused(
      this.#api.requestJson(Memberships, libpod('GET', '/containers/json', query)),
    );
    for (const { Id, PodName } of memberships ?? containerIds.map((id) => ({ Id: id, PodName: null }))) {
      this.#podNames.set(Id, PodName);
    }
  }
}
