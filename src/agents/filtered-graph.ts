import { Graph } from '../graph/graph.js';
import type { Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';

/** A live view of another graph, without the resources that it does not show. */
export class FilteredGraph extends Graph {
  readonly #base: Graph;
  readonly #shows: (resource: Resource) => boolean;

  constructor(base: Graph, shows: (resource: Resource) => boolean) {
    super();
    this.#base = base;
    this.#shows = shows;
  }

  override get(id: string): Resource | undefined {
    return this.#ifShown(this.#base.get(id));
  }

  override byKey(key: string): Resource | undefined {
    return this.#ifShown(this.#base.byKey(key));
  }

  override byName(name: string): Resource | undefined {
    return this.#ifShown(this.#base.byName(name));
  }

  override all(afterId?: string, limit?: number): Resource[] {
    return this.#base.all(afterId).filter(this.#shows).slice(0, limit);
  }

  override ofType<T extends ResourceType>(type: T): Resource<T>[] {
    return this.#base.ofType(type).filter((each) => this.#shows(each as Resource));
  }

  override countOf(type: ResourceType): number {
    return this.ofType(type).length;
  }

  override dependentsOf(id: string): Resource[] {
    return this.#base.dependentsOf(id).filter(this.#shows);
  }

  override indexed(term: string, limit?: number): Resource[] {
    return this.#base.indexed(term).filter(this.#shows).slice(0, limit);
  }

  #ifShown(resource: Resource | undefined): Resource | undefined {
    return resource && this.#shows(resource) ? resource : undefined;
  }
}
