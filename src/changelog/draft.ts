import { isDeepStrictEqual } from 'node:util';
import { Graph, type GraphReader } from '../graph/graph.js';
import { byId } from '../graph/traversal.js';
import { PortolanError } from '../model/errors.js';
import { newId } from '../model/ids.js';
import { subjectOf, type ContainerEvent, type ControlEvent, type RowChange } from '../model/log.js';
import { UNREGISTERED, type ResourceInput, type Resource, type ResourceOf } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';

export type Revised<T extends ResourceType> = Partial<
  Omit<ResourceOf<T>, 'id' | 'type' | 'createdAt' | 'updatedAt'>
>;

/** Changes that are not stored yet, laid over a graph. It reads as the graph would with them. */
export class Draft implements GraphReader {
  readonly events: (ContainerEvent | ControlEvent)[] = [];
  readonly #base: GraphReader;
  readonly #rows = new Graph();
  readonly #touched = new Set<string>();

  constructor(
    base: GraphReader,
    readonly now: string,
  ) {
    this.#base = base;
  }

  get(id: string): Resource | undefined {
    return (this.#touched.has(id) ? this.#rows : this.#base).get(id);
  }

  byKey(key: string): Resource | undefined {
    return this.#rows.byKey(key) ?? this.#untouched(this.#base.byKey(key));
  }

  byName(name: string): Resource | undefined {
    return this.#rows.byName(name) ?? this.#untouched(this.#base.byName(name));
  }

  ofType<T extends ResourceType>(type: T): Resource<T>[] {
    return this.#merge(this.#base.ofType(type), this.#rows.ofType(type));
  }

  dependentsOf(id: string): Resource[] {
    return this.#merge(this.#base.dependentsOf(id), this.#rows.dependentsOf(id));
  }

  indexed(term: string, limit = Infinity): Resource[] {
    const stored = this.#base.indexed(term, limit + this.#touched.size);
    return this.#merge(stored, this.#rows.indexed(term, limit)).slice(0, limit);
  }

  /** Upserts a resource by its key. An existing one keeps its id and its registration. */
  upsert<T extends ResourceType>(input: ResourceInput<T>, idIfNew?: string): Resource<T> {
    const { type, key, runtimeId, facts, edges } = input;
    const known = this.byKey(key);
    const { declared, origin, name, description, linkedProjects, sandboxStrategyOverride } =
      known ?? UNREGISTERED;
    // Fields are listed, since spreading objects of so many shapes is measurably slow during a sync.
    const row: ResourceOf<T> = {
      id: known?.id ?? idIfNew ?? newId(),
      type,
      key,
      runtimeId,
      facts,
      edges,
      declared,
      origin,
      name,
      description,
      linkedProjects,
      sandboxStrategyOverride,
      missing: false,
      createdAt: known?.createdAt ?? this.now,
      updatedAt: this.now,
    };
    return this.#put(row as Resource) as Resource<T>;
  }

  revise<T extends ResourceType>(resource: ResourceOf<T>, changes: Revised<T>): Resource<T> {
    const current = this.get(resource.id);
    if (!current) throw new PortolanError('NOT_FOUND', `The resource ${resource.id} is gone.`);
    return this.#put({ ...current, ...changes, updatedAt: this.now } as Resource) as Resource<T>;
  }

  /** Removes a resource, the links to it, and whatever was discovered in it and has no other parent. */
  remove(id: string): void {
    this.#touched.add(id);
    this.#rows.delete(id);
    for (const { id: dependentId } of this.dependentsOf(id)) {
      const dependent = this.get(dependentId);
      if (!dependent) continue;
      const edges = dependent.edges.filter((edge) => edge.peerId !== id);
      const orphaned = hasParent(dependent) && !hasParent({ edges });
      if (orphaned && dependent.origin === 'discovered') this.remove(dependent.id);
      else this.revise<ResourceType>(dependent, { edges });
    }
  }

  /** What differs from the graph below, in the order in which it was first touched. */
  changes(): RowChange[] {
    const changes: RowChange[] = [];
    for (const id of this.#touched) {
      const before = this.#base.get(id) ?? null;
      const after = this.#rows.get(id);
      if (after && after !== before) changes.push({ before, after });
      else if (before && !after) changes.push({ before, after: null });
    }
    return changes;
  }

  /** Merges the changes of a draft that was laid over this one. */
  mergeChanges(changes: readonly RowChange[]): void {
    for (const change of changes) {
      const { id } = subjectOf(change);
      this.#touched.add(id);
      if (change.after) this.#rows.set(change.after);
      else this.#rows.delete(id);
    }
  }

  #put(resource: Resource): Resource {
    const { id, key, name } = resource;
    const stored = this.#base.get(id);
    const row =
      stored && isDeepStrictEqual(stored, { ...resource, updatedAt: stored.updatedAt }) ? stored : resource;
    if (row === this.get(id)) return row;

    const sameName = name === null ? undefined : this.byName(name);
    if (sameName && sameName.id !== id) {
      throw new PortolanError('CONFLICT', `The name ${name} is taken by ${sameName.id}. Choose another.`);
    }
    if ((this.byKey(key)?.id ?? id) !== id) throw new Error(`Two resources would have the key ${key}.`);
    this.#touched.add(id);
    this.#rows.set(row);
    return row;
  }

  #untouched(resource: Resource | undefined): Resource | undefined {
    return resource && !this.#touched.has(resource.id) ? resource : undefined;
  }

  #merge<R extends { readonly id: string }>(stored: R[], drafted: R[]): R[] {
    const untouched = this.#touched.size === 0 ? stored : stored.filter(({ id }) => !this.#touched.has(id));
    return drafted.length === 0 ? untouched : [...untouched, ...drafted].toSorted(byId);
  }
}

function hasParent({ edges }: Pick<Resource, 'edges'>): boolean {
  return edges.some((edge) => edge.kind === 'contains');
}
