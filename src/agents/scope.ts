import { mountsOf } from '../derive/mount-mappings.js';
import type { Graph } from '../graph/graph.js';
import { containerOf, enclosing } from '../graph/inherited-state.js';
import { PortolanError } from '../model/errors.js';
import type { Resource } from '../model/resource.js';
import { volumeOf } from '../snapshots/affected-resources.js';
import { Catalog } from '../snapshots/catalog.js';
import type { SnapshotContext } from '../snapshots/context.js';
import type { AnyRecord, Sandbox, SandboxToken, Snapshot } from '../snapshots/records.js';
import { containersOfSandbox } from '../snapshots/sandbox-containers.js';
import { FilteredGraph } from './filtered-graph.js';
import { findHostExposures } from './host-exposure.js';
import { mountedPartsOf, type MountedParts } from './mounted-parts.js';
import { isValid } from './tokens.js';

const MAX_REASONS_SHOWN = 5;

export async function requireContained(
  context: SnapshotContext,
  sandboxes: readonly Sandbox[],
): Promise<void> {
  const reasons = [
    ...new Set(
      (await Promise.all(sandboxes.map((each) => findHostExposures(context, each, sandboxes)))).flat(),
    ),
  ];
  if (reasons.length === 0) return;
  const shown = reasons.slice(0, MAX_REASONS_SHOWN).join(' ');
  throw new PortolanError(
    'FORBIDDEN',
    `A sandbox token is refused, since it could change the host. ${shown}`,
    { reasons },
  );
}

/** What one request with a sandbox token can see: the token's sandbox, the forks that descend from it, and their parts. */
export class SandboxScope {
  readonly graph: Graph;
  readonly catalog: Catalog;
  #records = new Map<string, AnyRecord>();
  #containerIds = new Set<string>();
  /** The storage of the sandboxes, and what their containers use. */
  #otherIds = new Set<string>();
  #checked: Promise<void> | undefined;

  constructor(
    readonly context: SnapshotContext,
    readonly token: SandboxToken,
  ) {
    this.graph = new FilteredGraph(context.changelog.graph, (resource) => this.#shows(resource));
    this.catalog = new Catalog(() => [this.#records]);
  }

  get containerIds(): ReadonlySet<string> {
    return this.#containerIds;
  }

  get openSandboxes(): Sandbox[] {
    return this.catalog.all('sandbox').filter(({ state }) => state === 'open');
  }

  /** Until this has passed, the scope is empty. The fields of one query share a check, unless `isFresh`. */
  authorize({ isFresh = false } = {}): Promise<void> {
    const check = async (): Promise<void> => {
      this.update();
      await requireContained(this.context, this.openSandboxes);
    };
    return (this.#checked = (!isFresh && this.#checked) || check());
  }

  /** Takes in new forks and snapshots. It throws once the token has ended. */
  update(): void {
    const { allServers } = this.context.records;
    if (!isValid(allServers, this.token))
      throw new PortolanError('UNAUTHENTICATED', 'The sandbox token has expired, or its sandbox has closed.');
    // A fork is younger than its parent, and so comes after it.
    const sandboxIds = new Set([this.token.sandboxId]);
    for (const { id, parentId } of allServers.all('sandbox'))
      if (parentId && sandboxIds.has(parentId)) sandboxIds.add(id);
    const snapshots = allServers.all('snapshot').filter(({ sandboxId }) => sandboxIds.has(sandboxId ?? ''));
    const records = [
      ...allServers.all('sandbox').filter(({ id }) => sandboxIds.has(id)),
      ...snapshots,
      ...allServers.all('operation').filter(({ sandboxId, snapshotId, forks }) =>
        // An apply, a commit and a discard have no snapshot, and are the admin's.
        forks
          ? snapshots.some(({ id }) => id === snapshotId)
          : snapshotId !== null && sandboxIds.has(sandboxId ?? ''),
      ),
    ];
    this.#records = new Map(records.map((record) => [record.id, record]));

    const { graph } = this.context.changelog;
    const containers = this.openSandboxes.flatMap((sandbox) =>
      containersOfSandbox(graph, allServers, sandbox),
    );
    const storage = this.openSandboxes
      .flatMap(({ baseId }) => this.catalog.readySnapshot(baseId)?.domains ?? [])
      .flatMap((domain) =>
        domain.kind === 'volume'
          ? (volumeOf(this.context, domain)?.id ?? [])
          : domain.kind === 'directory'
            ? domain.boundaryId
            : [],
      );
    const used = containers
      .flatMap((container) => [container, ...mountsOf(graph, container)])
      .flatMap(({ edges }) => edges.map(({ peerId }) => peerId));
    const runtimeIds = storage.flatMap((id) => graph.get(id)?.runtimeId ?? []);
    this.#containerIds = new Set(containers.map(({ id }) => id));
    this.#otherIds = new Set([...storage, ...used, ...runtimeIds]);
  }

  /** A restore or a fork makes containers from saved settings, and only those of a present container can be checked. */
  requireChecked({ domains }: Snapshot): void {
    const unchecked = domains.find(
      ({ kind, boundaryId }) =>
        kind === 'container' &&
        !this.#containerIds.has(boundaryId) &&
        !this.token.checkedIds.includes(boundaryId),
    );
    if (unchecked)
      throw new PortolanError(
        'FORBIDDEN',
        `${unchecked.title} has been removed or replaced since that snapshot, so only the admin can bring it back.`,
      );
  }

  mountedPartsOf(snapshot: Snapshot): MountedParts {
    const { graph } = this.context.changelog;
    const containers = this.openSandboxes.flatMap((each) => containersOfSandbox(graph, this.catalog, each));
    return mountedPartsOf(graph, containers, snapshot);
  }

  #shows(resource: Resource): boolean {
    const { graph } = this.context.changelog;
    const container = containerOf(graph, resource);
    if (container) return this.#containerIds.has(container.id);
    return this.#otherIds.has((enclosing(graph, resource, 'container-volume') ?? resource).id);
  }
}
