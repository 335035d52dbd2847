// Finds the containers that depend on a container, and the one that has replaced it.
import pLimit from 'p-limit';
import { z } from 'zod';
import { COMPOSE_IDENTITY } from '../../model/compose.js';
import { listOf, labels } from '../reply-schemas.js';
import type { Dependent } from '../snapshot-driver.js';
import type { DockerApi } from './client.js';
import { nameOf, readDetails, toContainerConfig, type Details } from './container-config.js';
import type { Dialect } from './handshake.js';
import { providersOf } from './references.js';

const Listed = listOf(z.object({ Id: z.string(), Names: listOf(z.string()), Labels: labels }));

const isOneOff = (all: Readonly<Record<string, string>>): boolean =>
  all['com.docker.compose.oneoff'] === 'True';

export async function findSuccessor(
  api: DockerApi,
  dialect: Dialect,
  { inspect }: Details,
): Promise<Details | null> {
  const named = await readDetails(api, dialect, nameOf(inspect));
  // The engine also takes the start of an id.
  if (named && named.inspect.Id !== inspect.Id && nameOf(named.inspect) === nameOf(inspect)) return named;
  const own = inspect.Config.Labels ?? {};
  if (isOneOff(own) || !COMPOSE_IDENTITY.every((label) => own[label])) return null;
  const filters = JSON.stringify({ label: COMPOSE_IDENTITY.map((label) => `${label}=${own[label]}`) });
  const listed = await api.requestJson(Listed, (docker) => docker.listContainers({ all: true, filters }));
  const other = listed.find(({ Id, Labels }) => Id !== inspect.Id && !isOneOff(Labels));
  return other ? readDetails(api, dialect, other.Id) : null;
}

interface Providers {
  readonly ofNamespaces: readonly string[];
  readonly required: readonly string[];
}

/** What a container shares or requires never changes, so each is inspected once. */
export class DependentIndex {
  readonly #api: DockerApi;
  readonly #dialect: Dialect;
  #providers = new Map<string, Providers>();

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
  }

  async list(containerIds: readonly string[]): Promise<Dependent[]> {
    const listed = await this.#api.requestJson(Listed, (docker) => docker.listContainers({ all: true }));
    const providers = new Map(
      await pLimit(8).map(listed, async ({ Id }) => [Id, await this.#readProviders(Id)] as const),
    );
    this.#providers = providers;

    const dependents: Dependent[] = [];
    for (const providerId of containerIds) {
      // One that is gone is still referred to by its id.
      const provider = listed.find(({ Id }) => Id === providerId) ?? {
        Id: providerId,
        Names: [] as string[],
      };
      const isProvider = (ref: string): boolean => ref === provider.Id || provider.Names.includes(`/${ref}`);
      for (const { Id, Names } of listed) {
        const { ofNamespaces = [], required = [] } = providers.get(Id) ?? {};
        const sharesNamespaces = ofNamespaces.some(isProvider);
        // A container that others link to has a name below each of theirs.
        const isLinked = Names.some((name) => provider.Names.some((alias) => alias.startsWith(`${name}/`)));
        const details =
          (sharesNamespaces || isLinked || required.some(isProvider)) &&
          (await readDetails(this.#api, this.#dialect, Id));
        if (details)
          dependents.push({ config: toContainerConfig(details), providerId: provider.Id, sharesNamespaces });
      }
    }
    return dependents;
  }

  async #readProviders(containerId: string): Promise<Providers> {
    const known = this.#providers.get(containerId);
    if (known) return known;
    const details = await readDetails(this.#api, this.#dialect, containerId);
    return {
      ofNamespaces: providersOf((details?.native ?? details?.inspect)?.HostConfig ?? {}),
      required: details?.native?.Dependencies ?? [],
    };
  }
}
