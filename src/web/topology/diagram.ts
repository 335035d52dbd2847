// Selects the part of the graph to draw. A link to a collapsed resource ends at its group, and a link that follows
// from others, such as a runtime's to a container that has an image, is left out.
import type { LinkKind } from '../api/generated.js';
import { byName, compareNames, type Container, type Graph, type Row, type Runtime } from '../api/replica.js';
import { linkSources, linkTargets, usersOf } from '../parts/links.js';
import { counted, TYPE_NAMES } from '../parts/words.js';
import { needsAttention } from '../problems/reason.js';

/** From left to right. Every line points to the right. */
export const COLUMNS = ['hosts', 'runtimes', 'images', 'projects', 'parts', 'shared'] as const;
export type Column = (typeof COLUMNS)[number];

export interface Member {
  readonly container: Container;
  /** Undefined where it has no mount and no port. */
  readonly isOpen: boolean | undefined;
}

export interface Project {
  readonly kind: 'project';
  readonly title: string;
  readonly isOpen: boolean;
  readonly containers: readonly Container[];
  /** Those that are drawn. A closed project has only the selected container, or the users of what is selected. */
  readonly members: readonly Member[];
}

export type Content =
  | { readonly kind: 'host'; readonly title: string }
  | { readonly kind: 'resource'; readonly row: Row }
  | { readonly kind: 'fold'; readonly title: string; readonly containers: readonly Container[] }
  | Project;

export type Block = Content & { readonly id: string; readonly column: Column };

export const memberIdsOf = (block: Block): string[] =>
  block.kind === 'project' ? block.members.map(({ container }) => container.id) : [];

/** Its ends are blocks, or members of one. */
export interface Line {
  readonly from: string;
  readonly to: string;
  readonly kind: LinkKind;
}

export interface Diagram {
  readonly blocks: readonly Block[];
  readonly lines: readonly Line[];
  /** The selected resource or, if its type is not drawn, the nearest node that contains or uses it. */
  readonly focus?: string;
}

/** The nodes to show together with one: what a container uses, through its mounts, or the other ends of its lines. */
export function neighboursOf({ blocks, lines }: Diagram, id: string): string[] {
  const targetsOf = (source: string): string[] =>
    lines.flatMap(({ from, to }) => (from === source ? [to] : []));
  if (blocks.some((block) => memberIdsOf(block).includes(id)))
    return targetsOf(id).flatMap((target) => [target, ...targetsOf(target)]);
  return [...targetsOf(id), ...lines.flatMap(({ from, to }) => (to === id ? [from] : []))];
}

export interface Choices {
  /** For a project that a user has not opened or closed. */
  readonly startsOpen: boolean;
  /** Only the containers that need attention are drawn, with what they use. */
  readonly onlyProblems: boolean;
  readonly opened: ReadonlyMap<string, boolean>;
  /** How many times "Show more" was clicked, by the id of its project or fold. */
  readonly extended: ReadonlyMap<string, number>;
}

/** Each "Show more" adds this many items, which keeps the drawing small whatever the graph's size. */
const STEP = 15;
/** As many as fit on a laptop's screen. */
const FIRST_PROJECTS = 10;
const UNUSED_TYPES = ['CONTAINER_IMAGE', 'CONTAINER_VOLUME', 'CONTAINER_NETWORK'] as const;

export function diagramOf(graph: Graph, choices: Choices, selected: string | null): Diagram {
  const drawing = new Drawing(graph, choices, selected);
  const containers = choices.onlyProblems
    ? graph.containers.filter((container) => needsAttention(container) || drawing.pinned.has(container.id))
    : graph.containers;
  const byRuntime = Map.groupBy(containers, ({ runtime }) => runtime.id);
  for (const runtime of graph.runtimes) drawing.addRuntime(runtime, byRuntime.get(runtime.id) ?? []);
  const blocks = [...drawing.blocks.values()];
  const nodes = new Set(blocks.flatMap((block) => [block.id, ...memberIdsOf(block)]));
  const focus = [...drawing.pinned].find((id) => nodes.has(id));
  return { blocks, lines: [...drawing.lines.values()], focus };
}

class Drawing {
  readonly blocks = new Map<string, Block>();
  readonly lines = new Map<string, Line>();
  /**
   * The selected resource, its first users and what contains it, nearest first. They are drawn even if their project is
   * closed or their list is truncated.
   */
  readonly pinned = new Set<string>();
  /** The selected resource and what contains it. Their project and their container's parts start open. */
  readonly #ancestry = new Set<string>();
  readonly #selected: Row | undefined;
  readonly #users: ReadonlySet<Container>;

  constructor(
    readonly graph: Graph,
    readonly choices: Choices,
    selected: string | null,
  ) {
    this.#selected = graph.get(selected ?? '');
    if (selected) this.#ancestry.add(selected);
    for (const id of this.#ancestry)
      for (const parent of linkSources(graph, id, 'CONTAINS')) this.#ancestry.add(parent.id);
    const users = this.#selected ? usersOf(graph, this.#selected).toSorted(byName) : [];
    this.#users = new Set(users);
    for (const id of [
      ...(selected ? [selected] : []),
      ...users.slice(0, STEP).map((user) => user.id),
      ...this.#ancestry,
    ])
      this.pinned.add(id);
  }

  addRuntime(runtime: Runtime, containers: readonly Container[]): void {
    const host = `host:${runtime.host}`;
    this.blocks.set(host, { kind: 'host', id: host, column: 'hosts', title: runtime.host });
    this.#addLine(host, this.#addResource(runtime, 'runtimes'), 'CONTAINS');

    const fold = `projects:${runtime.id}`;
    const projects = [...Map.groupBy(containers, ({ group }) => group ?? '')].toSorted(
      ([a], [b]) => Number(!a) - Number(!b) || compareNames(a, b),
    );
    const [shown, rest] = this.#truncate(
      projects,
      fold,
      FIRST_PROJECTS,
      ([name, members]) => !name || this.#hasPinned(members),
    );
    for (const [name, members] of shown) this.#addProject(runtime, name, members);
    if (rest.length > 0) {
      const folded = rest.flatMap(([, members]) => members);
      this.#addFold(runtime, fold, 'projects', counted(rest.length, 'more project'), folded);
      this.#addHiddenUsers(fold, folded);
    }

    const children = linkTargets(this.graph, runtime.id, 'CONTAINS');
    for (const type of UNUSED_TYPES) this.#addUnused(runtime, type, children);
  }

  #addProject(runtime: Runtime, name: string, containers: readonly Container[]): void {
    const id = `project:${runtime.id}:${name}`;
    const isOpen =
      this.choices.opened.get(id) ??
      (this.choices.startsOpen || this.choices.onlyProblems || this.#holdsSelected(containers));
    const isPinned = (container: Container): boolean => this.#hasPinned([container]);
    const [shown, rest] = isOpen
      ? this.#truncate(containers, id, STEP, isPinned)
      : [containers.filter(isPinned), containers.filter((container) => !isPinned(container))];
    const members = shown.map((container) => this.#addContainer(runtime, container));
    this.blocks.set(id, {
      kind: 'project',
      id,
      column: 'projects',
      title: name || 'No project',
      isOpen,
      containers,
      members,
    });
    if (members.length === 0) this.#addLine(runtime.id, id, 'CONTAINS');
    this.#addHiddenUsers(id, rest);
  }

  /** Users of the selected resource that are not drawn share one line, which ends at their project or fold. */
  #addHiddenUsers(groupId: string, hidden: readonly Container[]): void {
    const used = this.#selected;
    if (!used || !hidden.some((container) => this.#users.has(container))) return;
    if (used.type === 'CONTAINER_IMAGE')
      this.#addLine(this.#addResource(used, 'images'), groupId, 'CONTAINS');
    else {
      const kind = used.type === 'DIRECTORY' || used.type === 'FILE' ? 'EQUIVALENCE' : 'REFERENCES';
      this.#addLine(groupId, this.#addResource(used, 'shared'), kind);
    }
  }

  #addContainer(runtime: Runtime, container: Container): Member {
    const { id } = container;
    const image = linkSources(this.graph, id, 'CONTAINS').find(({ type }) => type === 'CONTAINER_IMAGE');
    if (image) this.#addLine(runtime.id, this.#addResource(image, 'images'), 'CONTAINS');
    this.#addLine(image?.id ?? runtime.id, id, 'CONTAINS');
    this.#addShared(id, id);

    const parts = linkTargets(this.graph, id, 'CONTAINS').toSorted(byName);
    const isOpen = this.choices.opened.get(id) ?? this.#holdsSelected(parts);
    for (const part of parts) {
      const isDrawn = isOpen || this.#hasPinned([part]);
      if (isDrawn) this.#addLine(id, this.#addResource(part, 'parts'), 'CONTAINS');
      this.#addShared(part.id, isDrawn ? part.id : id);
    }
    return { container, isOpen: parts.length > 0 ? isOpen : undefined };
  }

  /** The networks, volumes and shared paths of a container or a mount. */
  #addShared(ownerId: string, drawnAs: string): void {
    for (const used of linkTargets(this.graph, ownerId, 'REFERENCES'))
      this.#addLine(drawnAs, this.#addResource(used, 'shared'), 'REFERENCES');
    for (const root of linkTargets(this.graph, ownerId, 'CONTAINS')) {
      for (const virtual of linkSources(this.graph, root.id, 'EQUIVALENCE')) {
        if (virtual === this.#selected || this.#reachesHost(virtual, ownerId))
          this.#addLine(drawnAs, this.#addResource(virtual, 'shared'), 'EQUIVALENCE');
      }
    }
  }

  /** Storage that is shared only through a volume is drawn as the volume, not as a shared path. */
  #reachesHost(virtual: Row, mountId: string): boolean {
    const mount = this.graph.get(mountId);
    if (mount?.__typename === 'ContainerMount' && mount.mountType === 'BIND') return true;
    return linkTargets(this.graph, virtual.id, 'EQUIVALENCE').some(({ origin }) => origin === 'REGISTERED');
  }

  /** The images, volumes or networks that no drawn container uses. */
  #addUnused(runtime: Runtime, type: Row['type'], children: readonly Row[]): void {
    const fold = `${type}:${runtime.id}`;
    const all = children.filter((row) => row.type === type);
    const unused = all.filter(({ id }) => !this.blocks.has(id)).toSorted(byName);
    const [shown, rest] = this.#truncate(unused, fold, 0, (row) => this.#hasPinned([row]));
    for (const row of shown) this.#addLine(runtime.id, this.#addResource(row, 'images'), 'CONTAINS');
    const isAll = rest.length === all.length;
    if (rest.length > 0 && !this.choices.onlyProblems)
      this.#addFold(
        runtime,
        fold,
        'images',
        counted(rest.length, `${isAll ? '' : 'more '}${TYPE_NAMES[type]}`),
        [],
      );
  }

  #addFold(
    runtime: Runtime,
    id: string,
    column: Column,
    title: string,
    containers: readonly Container[],
  ): void {
    this.blocks.set(id, { kind: 'fold', id, column, title, containers });
    this.#addLine(runtime.id, id, 'CONTAINS');
  }

  #truncate<T>(
    items: readonly T[],
    listId: string,
    atFirst: number,
    isPinned: (item: T) => boolean,
  ): [T[], T[]] {
    const limit = atFirst + (this.choices.extended.get(listId) ?? 0) * STEP;
    const { shown = [], rest = [] } = Object.groupBy(items, (item, index) =>
      index < limit || isPinned(item) ? 'shown' : 'rest',
    );
    return [shown, rest];
  }

  #hasPinned(rows: readonly Row[]): boolean {
    return rows.some(({ id }) => this.pinned.has(id));
  }

  #holdsSelected(rows: readonly Row[]): boolean {
    return rows.some(({ id }) => this.#ancestry.has(id));
  }

  #addResource(row: Row, column: Column): string {
    this.blocks.set(row.id, { kind: 'resource', id: row.id, column, row });
    return row.id;
  }

  #addLine(from: string, to: string, kind: LinkKind): void {
    this.lines.set(`${from} ${to}`, { from, to, kind });
  }
}
