// A copy of a part of the graph, kept by applying each batch of `changes`.
import type { ChangeKind, LinkFragment } from './generated.js';

export type Link = LinkFragment;

/** A new object after each change. It is a view of the copy, so an older one may show later changes too. */
export interface Graph<Resource> {
  /** In the order in which they arrived. */
  readonly resources: () => Resource[];
  readonly get: (id: string) => Resource | undefined;
  readonly linksFrom: (id: string) => Iterable<Link>;
  readonly linksTo: (id: string) => Iterable<Link>;
}

export interface Changes<Resource> {
  readonly changes: readonly { kind: ChangeKind; resourceId: string; resource: Resource | null }[];
  readonly linkChanges: readonly (Link & { kind: ChangeKind })[];
}

type LinkIndex = Map<string, Map<string, Link>>;

export class GraphCopy<Resource> {
  readonly #resources = new Map<string, Resource>();
  readonly #from: LinkIndex = new Map();
  readonly #to: LinkIndex = new Map();
  #view: Graph<Resource> | undefined;

  apply({ changes, linkChanges }: Changes<Resource>): void {
    if (changes.length + linkChanges.length > 0) this.#view = undefined;
    for (const { kind, resourceId, resource } of changes) {
      if (kind === 'REMOVED' || !resource) this.#resources.delete(resourceId);
      else this.#resources.set(resourceId, resource);
    }
    for (const { kind, ...link } of linkChanges) {
      updateIndex(this.#from, link.fromId, link, kind !== 'REMOVED');
      updateIndex(this.#to, link.toId, link, kind !== 'REMOVED');
    }
  }

  view(): Graph<Resource> {
    return (this.#view ??= {
      resources: () => [...this.#resources.values()],
      get: (id) => this.#resources.get(id),
      linksFrom: (id) => this.#from.get(id)?.values() ?? [],
      linksTo: (id) => this.#to.get(id)?.values() ?? [],
    });
  }
}

function updateIndex(index: LinkIndex, id: string, link: Link, exists: boolean): void {
  const links = index.get(id) ?? new Map<string, Link>();
  if (exists) links.set(link.linkId, link);
  else links.delete(link.linkId);
  if (links.size > 0) index.set(id, links);
  else index.delete(id);
}
