import type { Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import { SortedIds } from './sorted-ids.js';
import { termsOf } from './index-terms.js';

/** Enough to walk upwards, because a resource owns the links to its parents. */
export interface Lookup {
  get(id: string): Resource | undefined;
}

export interface GraphReader extends Lookup {
  byKey(key: string): Resource | undefined;
  byName(name: string): Resource | undefined;
  ofType<T extends ResourceType>(type: T): Resource<T>[];
  /** The resources that own a link to this one. */
  dependentsOf(id: string): Resource[];
  /** The resources whose `termsOf` include this term. With a limit, an arbitrary subset of that size. */
  indexed(term: string, limit?: number): Resource[];
}

/** Resources in memory, with their indexes. Every list is sorted by id. */
export class Graph implements GraphReader {
  readonly #byId = new Map<string, Resource>();
  readonly #byKey = new Map<string, Resource>();
  readonly #byName = new Map<string, Resource>();
  readonly #ids = new SortedIds();
  readonly #idsByType = new Map<ResourceType, SortedIds>();
  readonly #dependents = new Map<string, SortedIds>();
  readonly #idsByTerm = new Map<string, SortedIds>();

  get(id: string): Resource | undefined {
    return this.#byId.get(id);
  }

  byKey(key: string): Resource | undefined {
    return this.#byKey.get(key);
  }

  /** Case-insensitive. */
  byName(name: string): Resource | undefined {
    return this.#byName.get(name.toLowerCase());
  }

  all(afterId?: string, limit?: number): Resource[] {
    return this.#resolve(this.#ids.above(afterId, limit));
  }

  ofType<T extends ResourceType>(type: T): Resource<T>[] {
    return this.#resolve(this.#idsByType.get(type)?.above()) as Resource<T>[];
  }

  countOf(type: ResourceType): number {
    return this.#idsByType.get(type)?.size ?? 0;
  }

  dependentsOf(id: string): Resource[] {
    return this.#resolve(this.#dependents.get(id)?.above());
  }

  indexed(term: string, limit?: number): Resource[] {
    return this.#resolve(this.#idsByTerm.get(term)?.above('', limit));
  }

  set(resource: Resource): void {
    const { id, key, name, type, edges } = resource;
    const previous = this.#byId.get(id);
    if (previous) this.#unindex(previous, resource);
    this.#byId.set(id, resource);
    this.#byKey.set(key, resource);
    if (name !== null) this.#byName.set(name.toLowerCase(), resource);
    for (const term of termsOf(resource)) addTo(this.#idsByTerm, term, id);
    this.#ids.add(id);
    addTo(this.#idsByType, type, id);
    for (const edge of edges) addTo(this.#dependents, edge.peerId, id);
  }

  delete(id: string): void {
    const previous = this.#byId.get(id);
    if (!previous) return;
    this.#unindex(previous);
    this.#byId.delete(id);
    this.#ids.delete(id);
    deleteFrom(this.#idsByType, previous.type, id);
  }

  #unindex(previous: Resource, next?: Resource): void {
    // Within one revision, another resource may take a key or name before its previous owner is updated.
    if (this.#byKey.get(previous.key) === previous) this.#byKey.delete(previous.key);
    if (previous.name !== null && this.byName(previous.name) === previous) {
      this.#byName.delete(previous.name.toLowerCase());
    }
    for (const term of termsOf(previous)) deleteFrom(this.#idsByTerm, term, previous.id);
    for (const { peerId } of previous.edges) {
      const isStillLinked = next?.edges.some((edge) => edge.peerId === peerId);
      if (!isStillLinked) deleteFrom(this.#dependents, peerId, previous.id);
    }
  }

  #resolve(ids: readonly string[] = []): Resource[] {
    return ids.map((id) => this.#byId.get(id) as Resource);
  }
}

function addTo<K>(index: Map<K, SortedIds>, key: K, id: string): void {
  const ids = index.get(key) ?? new SortedIds();
  index.set(key, ids);
  ids.add(id);
}

function deleteFrom<K>(index: Map<K, SortedIds>, key: K, id: string): void {
  const ids = index.get(key);
  ids?.delete(id);
  if (ids?.size === 0) index.delete(key);
}
