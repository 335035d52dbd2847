import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import {
  LONG_TIMEOUT_MS,
  transitionsOf,
  type Blueprint,
  type HelpedTree,
  type HelperSpec,
  type Keeper,
  type Rebuilder,
  type RunState,
  type VolumeAccess,
} from '../keeper.js';
import { entriesOf, type TarEntry } from '../tar.js';
import { nullIfMissing, route } from '../http.js';
import type { DockerApi } from './api.js';
import {
  createRequestOf,
  endpointsOf,
  FullInspect,
  settingsLost,
  toBlueprint,
  type Details,
} from './blueprint.js';
import { checkRoom, commit, dropCaptures, hasCapture, imageOf } from './captures.js';
import type { Dialect } from './handshake.js';
import { createHelper, removeHelper, startHelper } from './helper.js';
import { obstaclesTo } from './obstacles.js';
import { inspectNatively } from './podman-inspect.js';
import { specOf } from './podman-spec.js';

const Volume = z.object({ Name: z.string(), Driver: z.string(), Labels: z.unknown(), Options: z.unknown() });
const detailsOf = (blueprint: Blueprint): Details => blueprint.details as Details;

export class DockerKeeper implements Keeper, Rebuilder, VolumeAccess {
  readonly kind = 'rebuild';
  readonly restorer: Rebuilder = this;
  readonly volumes: VolumeAccess = this;
  readonly mechanism: string;
  readonly sharesOwnersWithHost: boolean;
  readonly buildFillsVolumes: boolean;
  readonly #api: DockerApi;
  readonly #dialect: Dialect;

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
    this.mechanism = dialect.podman ? 'podman commit' : 'docker commit';
    this.buildFillsVolumes = !dialect.podman;
    this.sharesOwnersWithHost = !dialect.remapsUsers && !dialect.desktop;
  }

  async blueprintOf(container: string): Promise<Blueprint | null> {
    const inspect = await nullIfMissing(this.#api.json(route`/containers/${container}/json`, FullInspect));
    if (!inspect) return null;
    const native = this.#dialect.podman ? await inspectNatively(this.#api, inspect.Id) : null;
    return toBlueprint({ inspect, native });
  }

  obstaclesTo(blueprint: Blueprint): Promise<string[]> {
    return obstaclesTo(this.#api, detailsOf(blueprint));
  }

  checkRoom(blueprint: Blueprint, reserve: number): Promise<void> {
    return checkRoom(this.#api, blueprint.name, detailsOf(blueprint).inspect.Image, reserve);
  }

  capture(blueprint: Blueprint, name: string): Promise<number> {
    return commit(this.#api, blueprint.containerId, detailsOf(blueprint).inspect.Image, name);
  }

  hasCapture(_: Blueprint, name: string): Promise<boolean> {
    return hasCapture(this.#api, name);
  }

  dropCaptures(names: readonly string[]): Promise<string[]> {
    return dropCaptures(this.#api, names);
  }

  async build(blueprint: Blueprint, capture: string, name: string): Promise<string> {
    const details = detailsOf(blueprint);
    const { native, inspect } = details;
    const Id = native
      ? await this.#create('/libpod/containers/create', name, {
          ...specOf(native, inspect.Config, capture),
          name,
          image: imageOf(capture),
        })
      : await this.#createOnDocker(details, capture, name);
    const copy = await this.blueprintOf(Id);
    const lost = copy ? settingsLost(details, detailsOf(copy)) : ['all'];
    if (lost.length === 0) return Id;
    throw new PortolanError(
      'UNSUPPORTED',
      `${blueprint.name} cannot be restored faithfully: its engine would change these settings: ${lost.join(', ')}.`,
    );
  }

  async #createOnDocker(details: Details, capture: string, name: string): Promise<string> {
    // Before API 1.44, a create takes one network.
    const [first, ...others] = endpointsOf(details);
    const id = await this.#create('/containers/create', name, {
      ...createRequestOf(details, imageOf(capture), capture),
      NetworkingConfig: { EndpointsConfig: Object.fromEntries(first ? [first] : []) },
    });
    for (const [network, EndpointConfig] of others) {
      await this.#api.send(route`/networks/${network}/connect`, {
        method: 'POST',
        body: { Container: id, EndpointConfig },
      });
    }
    return id;
  }

  async #create(path: string, name: string, body: object): Promise<string> {
    const request = { method: 'POST', query: { name }, body, timeoutMs: LONG_TIMEOUT_MS } as const;
    return (await this.#api.json(path, z.object({ Id: z.string() }), request)).Id;
  }

  async primeVolumes(containerId: string): Promise<void> {
    if (!this.#dialect.podman) return;
    for (const action of ['init', 'stop'])
      await this.#api.send(route`/libpod/containers/${containerId}/${action}`, { method: 'POST' });
  }

  exportContainer({ containerId }: Pick<Blueprint, 'containerId'>): AsyncIterable<TarEntry> {
    return entriesOf(
      this.#api.stream(route`/containers/${containerId}/export`, { timeoutMs: LONG_TIMEOUT_MS }),
    );
  }

  async *exportCapture(_: Blueprint, capture: string, helper: string): AsyncGenerator<TarEntry, void> {
    try {
      await createHelper(this.#api, helper, {
        Image: imageOf(capture),
        Entrypoint: ['never-started'],
        HostConfig: { NetworkMode: 'none' },
      });
      yield* this.exportContainer({ containerId: helper });
    } finally {
      await this.removeHelper(helper);
    }
  }

  async bringTo(containerId: string, state: RunState): Promise<void> {
    const now = (await this.blueprintOf(containerId))?.state;
    for (const action of transitionsOf(containerId, now, state)) {
      await this.#api.send(route`/containers/${containerId}/${action}`, {
        method: 'POST',
        timeoutMs: LONG_TIMEOUT_MS,
      });
    }
  }

  async rename(containerId: string, name: string): Promise<void> {
    if ((await this.blueprintOf(containerId))?.name === name) return;
    await this.#api.send(route`/containers/${containerId}/rename`, { method: 'POST', query: { name } });
  }

  async remove(container: string): Promise<void> {
    await nullIfMissing(
      this.#api.send(route`/containers/${container}`, {
        method: 'DELETE',
        query: { force: true },
        timeoutMs: LONG_TIMEOUT_MS,
      }),
    );
  }

  async volumeBlueprintOf(name: string): Promise<object | null> {
    const volume = await nullIfMissing(this.#api.json(route`/volumes/${name}`, Volume));
    return volume?.Name === name
      ? { Name: name, Driver: volume.Driver, Labels: volume.Labels, DriverOpts: volume.Options }
      : null;
  }

  createVolume(blueprint: object): Promise<void> {
    return this.#api.send('/volumes/create', { method: 'POST', body: blueprint });
  }

  async withHelper<T>(helper: HelperSpec, use: (tree: HelpedTree) => Promise<T>): Promise<T> {
    try {
      return await use(await startHelper(this.#api, helper));
    } finally {
      // One that stays is swept away later.
      await this.removeHelper(helper.name).catch(() => {});
    }
  }

  removeHelper(name: string): Promise<void> {
    return removeHelper(this.#api, name);
  }
}
