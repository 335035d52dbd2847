import { Stream, type Client, type Transport } from './client.js';

const FIELDS = 'id type displayName presence properties';

export const CHANGES = `subscription ($filter: ResourceFilter, $after: Revision) {
  changes(filter: $filter, after: $after) {
    revision
    reset
    changes { kind resourceId gone resource { ${FIELDS} } }
    linkChanges { kind linkId }
  }
}`;

/** A subscriber's copy of the graph. */
export class Replica {
  readonly resources = new Map<string, any>();
  readonly links = new Set<string>();
  readonly changes: any[] = [];
  /** Duplicate additions, and changes to something that was never added. */
  readonly mistakes: string[] = [];
  revision: string | null = null;
  resets = 0;

  constructor(readonly filter?: object) {}

  /** Resumes from its last revision, if it has one. */
  follow(client: Client, transport?: Transport) {
    const stream = new Stream((batch) => this.apply(batch));
    return client.subscribe(CHANGES, { filter: this.filter, after: this.revision }, transport, stream);
  }

  apply({ revision, reset, changes, linkChanges }) {
    if (reset) {
      this.resets++;
      this.resources.clear();
      this.links.clear();
    }
    for (const change of changes) {
      this.#check(change.kind, change.resourceId, this.resources);
      this.changes.push(change);
      if (change.kind === 'REMOVED') this.resources.delete(change.resourceId);
      else this.resources.set(change.resourceId, change.resource);
    }
    for (const { kind, linkId } of linkChanges) {
      this.#check(kind, linkId, this.links);
      if (kind === 'REMOVED') this.links.delete(linkId);
      else this.links.add(linkId);
    }
    this.revision = revision;
  }

  /** In the form of `readGraphState`. */
  get state() {
    const resources = [...this.resources.values()].toSorted((a, b) => (a.id < b.id ? -1 : 1));
    return { resources, links: [...this.links].toSorted(), mistakes: this.mistakes };
  }

  names(type = 'CONTAINER_INSTANCE'): string[] {
    return this.state.resources
      .flatMap((each) => (each.type === type ? [each.displayName as string] : []))
      .toSorted();
  }

  #check(kind: string, id: string, held: { has(id: string): boolean }) {
    if (held.has(id) === (kind === 'ADDED')) this.mistakes.push(`${kind} ${id}`);
  }
}

/** The state that a correct replica should have, read by a query. */
export async function readGraphState(client: Client, filter?: object) {
  const query = `query ($filter: ResourceFilter) { graph(filter: $filter) { resources { ${FIELDS} } links { id } } }`;
  const { graph } = await client.query(query, { filter });
  return { resources: graph.resources, links: graph.links.map(({ id }) => id).toSorted(), mistakes: [] };
}
