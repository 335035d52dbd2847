// Which instance an id stands for. LXD's calls and events go by name, and only a UUID outlasts a rename.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { nullIfMissing, route } from '../http.js';
import { entriesOf, instant, labels, listOf, optionalText } from '../shapes.js';
import type { LxdApi } from './client.js';

export interface Name {
  readonly project: string;
  readonly name: string;
}

const Listed = z.object({
  name: z.string(),
  project: z.string(),
  type: z.string(),
  location: optionalText,
  config: labels,
});
type Listed = z.infer<typeof Listed>;

const Address = z.object({ address: z.string(), scope: z.string() });

export const Instance = Listed.extend({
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

export const pathOf = ({ name }: Pick<Name, 'name'>): string => route`/1.0/instances/${name}`;
const keyOf = ({ project, name }: Name): string => `${project}/${name}`;
const uuidOf = ({ config }: Listed): string | undefined => config['volatile.uuid'];

export class Instances {
  readonly #names = new Map<string, Name>();
  /** Also of those that are gone, since a deletion's event may come after the list that lacks it. */
  readonly #ids = new LRUCache<string, string>({ max: 200_000 });
  #nextList: Promise<string[]> | undefined;
  #lastList: Promise<unknown> = Promise.resolve();

  /** In a cluster, each member is a runtime of its own, because paths are a machine's. */
  constructor(
    readonly api: LxdApi,
    readonly member: string | null,
  ) {}

  /** Callers who come while a list is under way share the next. */
  list(): Promise<string[]> {
    this.#nextList ??= this.#lastList.then(() => {
      this.#nextList = undefined;
      return this.#readList();
    });
    this.#lastList = this.#nextList.catch(() => {});
    return this.#nextList;
  }

  /** The id of what last had this name. */
  knownIdOf(name: Name): string | undefined {
    return this.#ids.get(keyOf(name));
  }

  forget(name: Name): void {
    this.#ids.delete(keyOf(name));
  }

  /** As of the last list. */
  all(): Name[] {
    return [...this.#names.values()];
  }

  async get(id: string): Promise<Instance | null> {
    return (await this.#read(id)) ?? (await this.list().then(() => this.#read(id)));
  }

  async #read(id: string): Promise<Instance | null> {
    const name = this.#names.get(id);
    const query = name && { project: name.project, recursion: '1' };
    const instance = name && (await nullIfMissing(this.api.json(pathOf(name), Instance, { query })));
    return instance && this.#isOurs(instance) && [uuidOf(instance), keyOf(instance)].includes(id)
      ? { ...instance, id }
      : null;
  }

  /** Virtual machines, and the containers of a cluster's other members, that are not stopped. */
  async activeStrangers(): Promise<Instance[]> {
    const all = await this.#readAll(Instance);
    return all
      .filter((each) => !this.#isOurs(each) && each.status !== 'Stopped')
      .map((each) => ({ ...each, id: keyOf(each) }));
  }

  #readAll<T>(shape: z.ZodType<T>): Promise<T[]> {
    return this.api.json('/1.0/instances', listOf(shape), {
      query: { recursion: '1', 'all-projects': 'true' },
    });
  }

  /** Whether this name had that id, on this connection or before it. */
  #had(instance: Name, id: string | undefined): boolean {
    const earlier = id === undefined ? undefined : this.api.options.lastSeen?.(id);
    return (
      this.knownIdOf(instance) === id ||
      (earlier?.namespace === instance.project && earlier.containerName === instance.name)
    );
  }

  async #readList(): Promise<string[]> {
    const all = await this.#readAll(Listed);
    // An imported backup has the UUID of its original. Whoever had the UUID first keeps it, and the other goes by name for good.
    const hadIt = (instance: Listed): number => Number(this.#had(instance, uuidOf(instance)));
    const ours = all
      .filter((each) => this.#isOurs(each))
      .toSorted((a, b) => hadIt(b) - hadIt(a) || keyOf(a).localeCompare(keyOf(b)));
    this.#names.clear();
    for (const instance of ours) {
      const uuid = uuidOf(instance);
      const id =
        uuid && !this.#names.has(uuid) && !this.#had(instance, keyOf(instance)) ? uuid : keyOf(instance);
      this.#names.set(id, { project: instance.project, name: instance.name });
      this.#ids.set(keyOf(instance), id);
    }
    return [...this.#names.keys()];
  }

  #isOurs({ type, location }: Listed): boolean {
    return type === 'container' && (this.member === null || location === this.member);
  }
}
