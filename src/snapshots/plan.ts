// What a snapshot of some resources covers, and what it does not.
import {
  boundariesOf,
  contains,
  storageBoundaryOf,
  placeOf,
  writableDirectories,
} from '../derive/boundaries.js';
import { isWithin } from '../derive/paths.js';
import { mountsOf } from '../derive/mount-mappings.js';
import { findAnything } from '../graph/refs.js';
import { strategyOf } from '../graph/inherited-state.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { isA, type Container, type Mount, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import { heldByOtherServerError } from '../cluster/cluster.js';
import { isOwnContainer, placesOf } from './affected-resources.js';
import type { Domain, Plan, StorageDomain, Warning } from './records.js';
import { findDirectPath } from './storage.js';
import { fallbackWarning, findBlockerWarnings, sharingWarnings, uncoveredWarning } from './warnings.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';

export interface SnapshotInput {
  readonly resources: readonly string[];
  readonly includeMounts?: boolean | null;
  readonly label?: string | null;
}

export interface CheckedPlan extends Plan {
  /** The warnings that mean a rollback would not restore everything. */
  readonly gaps: readonly Warning[];
}

export async function buildPlan(
  context: SnapshotContext,
  { resources: refs, includeMounts }: SnapshotInput,
): Promise<CheckedPlan> {
  const { graph } = context.changelog;
  if (refs.length === 0) throw badInput('resources', 'Name at least one container, volume or directory.');
  await syncNewResources(context);
  const named = refs
    .map((ref) => findAnything(graph, ref))
    .map((resource) => boundariesOf(graph, resource)[0] ?? resource);
  const mounted =
    includeMounts === false
      ? []
      : writableMountsOf(context, named).flatMap((mount) => coveringBoundariesOf(context, mount));
  return buildPlanForDomains(context, [...named, ...mounted]);
}

export async function buildPlanForDomains(
  context: SnapshotContext,
  boundaries: readonly Resource[],
): Promise<CheckedPlan> {
  const { graph } = context.changelog;
  const all = await Promise.all([...new Set(boundaries)].map((boundary) => buildDomain(context, boundary)));
  const isInner = (inner: Domain): boolean =>
    all.some(
      (outer) =>
        outer !== inner &&
        outer.kind === 'directory' &&
        inner.kind === 'directory' &&
        contains(outer.place, inner.place),
    );
  const domains = all.filter((domain) => !isInner(domain));

  const covered = placesOf(context, domains);
  const uncovered = writableMountsOf(context, boundaries).filter((mount) => {
    const place = placeOf(graph, mount);
    return !place || !covered.some((each) => contains(each, place));
  });
  const gaps = [
    ...domains.filter(({ kind }) => kind === 'none').map((domain) => fallbackWarning(context, domain)),
    ...(await Promise.all(domains.map((domain) => findBlockerWarnings(context, domain)))).flat(),
    ...uncovered
      .filter(({ facts }) => facts.mountType !== 'tmpfs')
      .map((mount) => uncoveredWarning(context, mount)),
  ];
  const volatile = uncovered
    .filter(({ facts }) => facts.mountType === 'tmpfs')
    .map((mount) => uncoveredWarning(context, mount));
  return { domains, gaps, warnings: [...gaps, ...volatile, ...sharingWarnings(context, domains)] };
}

/** A container or volume may be so new that its event has not arrived yet. */
export async function syncNewResources({ changelog, watchers }: SnapshotContext): Promise<void> {
  const live = changelog.graph.ofType('container-runtime').filter(({ facts }) => facts.connection === 'live');
  await Promise.allSettled(
    live.map(async ({ id }) => {
      await watchers.connectionTo(id).sync.readCollection('volumes');
      await watchers.connectionTo(id).sync.readNewContainers();
    }),
  );
}

/** Restoring Portolan's own data would overwrite the journal of that restore. Returns the direct path, if any. */
export async function checkNotOwnData(
  context: SnapshotContext,
  domain: StorageDomain,
): Promise<string | undefined> {
  const path = await findDirectPath(context, domain);
  const isEverything = domain.kind === 'directory' && domain.place.path === '/';
  if (
    isEverything ||
    context.ownPaths.some((own) => path !== undefined && (isWithin(path, own) || isWithin(own, path)))
  ) {
    const reason = isEverything ? 'is the whole host' : "holds Portolan's own data";
    throw new PortolanError(
      'UNSUPPORTED',
      `${domain.title} ${reason}, so it cannot be kept or restored. Choose a narrower directory.`,
    );
  }
  return path;
}

function writableMountsOf(
  { changelog: { graph } }: SnapshotContext,
  boundaries: readonly Resource[],
): Mount[] {
  const containers = [...new Set(boundaries)].filter((each): each is Container =>
    isA(each, 'container-instance'),
  );
  return containers.flatMap((container) => mountsOf(graph, container)).filter(({ facts }) => !facts.readOnly);
}

/** If no boundary covers a whole bind mount, registered directories may cover parts of it. */
function coveringBoundariesOf({ changelog: { graph }, host }: SnapshotContext, mount: Mount): Resource[] {
  const place = placeOf(graph, mount);
  const whole = place && storageBoundaryOf(graph, place);
  const covering = whole
    ? [whole]
    : writableDirectories(graph).filter(({ facts }) => place && contains(place, facts.storage));
  return covering.filter((each) => !isA(each, 'fs-directory') || host.is(each.facts.host));
}

async function buildDomain(context: SnapshotContext, boundary: Resource): Promise<Domain> {
  const { id: boundaryId, runtimeId, missing } = boundary;
  const title = displayNameOf<ResourceType>(boundary);
  if (missing) throw new PortolanError('NOT_FOUND', `${title} is missing, so there is nothing to keep.`);
  const strategy = strategyOf(context.changelog.graph, boundary);
  const common = { boundaryId, title, strategy, mechanism: null };
  const none = { ...common, kind: 'none', strategy: 'none' } as const;
  if (strategy === 'none') return none;

  if (isA(boundary, 'container-instance')) {
    if (isOwnContainer(boundary)) throw new PortolanError('UNSUPPORTED', `Portolan itself runs in ${title}.`);
    return {
      ...common,
      kind: 'container',
      runtimeId: runtimeId ?? '',
      mechanism: snapshotDriverOf(context, runtimeId).mechanism,
    };
  }
  const isLocalDirectory = isA(boundary, 'fs-directory') && context.host.is(boundary.facts.host);
  const holder =
    isA(boundary, 'fs-directory') &&
    !isLocalDirectory &&
    context.cluster.otherHolderOf({ host: boundary.facts.host });
  if (holder) throw heldByOtherServerError(title, holder);
  if (!isLocalDirectory && !isA(boundary, 'container-volume')) return none;
  const snapshotDriver = runtimeId ? snapshotDriverOf(context, runtimeId) : undefined;
  const domain: StorageDomain = isLocalDirectory
    ? {
        ...common,
        kind: 'directory',
        place: { space: boundary.facts.storage.space, path: boundary.facts.path },
      }
    : {
        ...common,
        kind: 'volume',
        runtimeId: runtimeId ?? '',
        isCaptured: snapshotDriver?.volumeSnapshots !== undefined,
      };
  const copy =
    (await checkNotOwnData(context, domain)) === undefined ? 'copy through a helper container' : 'copy';
  return { ...domain, mechanism: snapshotDriver?.volumeSnapshots ? snapshotDriver.mechanism : copy };
}
