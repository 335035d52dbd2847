// Maps container ids to instances. LXD's calls and events use names, but only a UUID survives a rename.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { containerGone } from '../failures.js';
import { nullIfMissing, route } from '../http.js';
import { entriesOf, instant, labels, listOf, optionalText } from '../reply-schemas.js';
import type { LxdClient } from './client.js';

export interface InstanceName {
  readonly project: string;
  readonly name: string;
}

const ListedInstance = z.object({
  name: z.string(),
  project: z.string(),
  type: z.string(),
  location: optionalText,
  config: labels,
});
type ListedInstance = z.infer<typeof ListedInstance>;

const Address = z.object({ address: z.string(), scope: z.string() });

export const Instance = ListedInstance.extend({
  architecture: z.string(),
  status: z.string(),
  ephemeral: z.boolean(),
  created_at: instant,
  last_used_at: instant,
  expanded_config: labels,
  expanded_devices: entriesOf(labels),
  state: z
    .object({
      pid: z.number(),
      network: entriesOf(z.object({ hwaddr: optionalText, addresses: listOf(Address) })),
    })
    .nullish(),
});
export type Instance = z.infer<typeof Instance> & { readonly id: string };

export const pathOf = ({ name }: Pick<InstanceName, 'name'>): string => route`/1.0/instances/${name}`;
const keyOf = ({ project, name }: InstanceName): string => `${project}/${name}`;
const uuidOf = ({ config }: ListedInstance): string | undefined => config['volatile.uuid'];

export class Instances {
  readonly #names = new Map<string, InstanceName>();
  /** Includes deleted instances, since a deletion event may arrive after a list that already lacks the instance. */
  readonly #ids = new LRUCache<string, string>({ maxSize: 200_000, sizeCalculation: () => 1 });
  #nextList: Promise<string[]> | undefined;
  #lastList: Promise<unknown> = Promise.resolve();

  /** In a cluster, each member is a runtime of its own, because paths are per host. */
  constructor(
    readonly client: LxdClient,
    readonly member: string | null,
  ) {}

  /** Calls made while a list is in progress share the next one. */
  list(): Promise<string[]> {
    this.#nextList ??= this.#lastList.then(() => {
      this.#nextList = undefined;
      return this.#readList();
    });
    this.#lastList = this.#nextList.catch(() => {});
    return this.#nextList;
  }

  /** The id of the instance that last had this name. */
  knownIdOf(name: InstanceName): string | undefined {
    return this.#ids.get(keyOf(name));
  }

  forget(name: InstanceName): void {
    this.#ids.delete(keyOf(name));
  }

  /** As of the last list. */
  all(): InstanceName[] {
    return [...this.#names.values()];
  }

  async get(id: string): Promise<Instance | null> {
    return (await this.#read(id)) ?? (await this.list().then(() => this.#read(id)));
  }

  async require(id: string): Promise<Instance> {
    const instance = await this.get(id);
    if (instance) return instance;
    throw containerGone(id);
  }

  async #read(id: string): Promise<Instance | null> {
    const name = this.#names.get(id);
    const query = name && { project: name.project, recursion: '1' };
    const instance =
      name && (await nullIfMissing(this.client.requestJson(pathOf(name), Instance, { query })));
    return instance && this.#isLocalContainer(instance) && [uuidOf(instance), keyOf(instance)].includes(id)
      ? { ...instance, id }
      : null;
  }

  /** Virtual machines, and the containers of a cluster's other members, that are not stopped. */
  async listOtherActiveInstances(): Promise<Instance[]> {
    const all = await this.#readAll(Instance);
    return all
      .filter((each) => !this.#isLocalContainer(each) && each.status !== 'Stopped')
      .map((each) => ({ ...each, id: keyOf(each) }));
  }

  #readAll<T>(shape: z.ZodType<T>): Promise<T[]> {
    return this.client.requestJson('/1.0/instances', listOf(shape), {
      query: { recursion: '1', 'all-projects': 'true' },
    });
  }

  /** Whether this name had that id, on this connection or before it. */
  #hadId(instance: InstanceName, id: string | undefined): boolean {
    const earlier = id === undefined ? undefined : this.client.options.lastSeen?.(id);
    return (
      this.knownIdOf(instance) === id ||
      (earlier?.namespace === instance.project && earlier.containerName === instance.name)
    );
  }

  async #readList(): Promise<string[]> {
    const all = await this.#readAll(ListedInstance);
    // An imported backup has the UUID of its original. The instance that had the UUID first keeps it as its id.
    // The other is permanently identified by its name.
    const hadUuid = (instance: ListedInstance): number => Number(this.#hadId(instance, uuidOf(instance)));
    const local = all
      .filter((each) => this.#isLocalContainer(each))
      .toSorted((a, b) => hadUuid(b) - hadUuid(a) || keyOf(a).localeCompare(keyOf(b)));
    this.#names.clear();
    for (const instance of local) {
      const uuid = uuidOf(instance);
      const id =
        uuid && !this.#names.has(uuid) && !this.#hadId(instance, keyOf(instance)) ? uuid : keyOf(instance);
      this.#names.set(id, { project: instance.project, name: instance.name });
      this.#ids.set(keyOf(instance), id);
    }
    return [...this.#names.keys()];
  }

  #isLocalContainer({ type, location }: ListedInstance): boolean {
    return type === 'container' && (this.member === null || location === this.member);
  }
}
