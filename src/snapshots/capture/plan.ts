// What a snapshot of some resources covers, and what it does not.
import { contains, storageBoundaryOf, placeOf, writableDirectories } from '../../derive/boundaries.js';
import { isWithin } from '../../derive/paths.js';
import { mountsOf } from '../../derive/mount-mappings.js';
import { snapshotBlockerOf, strategyOf } from '../../graph/inherited-state.js';
import { badInput, PortolanError } from '../../model/errors.js';
import type { Place } from '../../model/facts.js';
import { displayNameOf } from '../../model/presentation.js';
import { isA, type Container, type Mount, type Resource } from '../../model/resource.js';
import type { ResourceType } from '../../model/vocabulary.js';
import { heldByOtherServerError } from '../../cluster/cluster.js';
import { isOwnContainer, placesOf } from '../affected-resources.js';
import { forkIdOfPath } from '../forks/paths.js';
import type { Domain, Plan, StorageDomain, Warning } from '../records.js';
import { findLocalPath, findRoute, storageSourceOf } from '../access/sources.js';
import { parsePatterns } from '../trees/patterns.js';
import { findTargets } from './targets.js';
import {
  fallbackWarning,
  findContainerWarnings,
  findInnerMountWarnings,
  findMemoryWarnings,
  findUnstoppableUserWarnings,
  sharingWarnings,
  uncoveredWarning,
  unkeptReasonOf,
} from './warnings.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';

export interface SnapshotInput {
  readonly resources: readonly string[];
  readonly includeMounts?: boolean | null;
  readonly label?: string | null;
  readonly memory?: boolean | null;
  readonly exclude?: readonly string[] | null;
}

export interface CheckedPlan extends Plan {
  /** The warnings that mean a rollback would not restore everything. */
  readonly gaps: readonly Warning[];
  readonly exclude: readonly string[];
}

export async function buildPlan(context: SnapshotContext, input: SnapshotInput): Promise<CheckedPlan> {
  if (input.resources.length === 0)
    throw badInput('resources', 'Name at least one container, volume or directory.');
  const exclude = parsePatterns(input.exclude, 'exclude');
  await syncNewResources(context);
  const named = (await Promise.all(input.resources.map((ref) => findTargets(context, ref)))).flat();
  const mounted =
    input.includeMounts === false
      ? []
      : allMountsOf(context, named).flatMap((mount) => coveringBoundariesOf(context, mount));
  const plan = await buildPlanForDomains(context, [...named, ...mounted], exclude);
  if (!input.memory) return plan;
  return { ...plan, warnings: [...plan.warnings, ...(await findMemoryWarnings(context, plan.domains))] };
}

export async function buildPlanForDomains(
  context: SnapshotContext,
  boundaries: readonly Resource[],
  exclude: readonly string[],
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
  const uncovered = allMountsOf(context, boundaries).filter((mount) => {
    const place = placeOf(graph, mount);
    const hasRow = (each: Place): boolean => domains.some(({ boundaryId }) => boundaryId === each.space);
    return !place || !(hasRow(place) || covered.some((each) => contains(each, place)));
  });
  const writable = uncovered.filter(({ facts }) => !facts.readOnly);
  const mountWarnings = (isTmpfs: boolean): Warning[] =>
    writable
      .filter(({ facts }) => (facts.mountType === 'tmpfs') === isTmpfs)
      .map((mount) => uncoveredWarning(context, mount));
  const containers = await Promise.all(domains.map((domain) => findContainerWarnings(context, domain)));
  const gaps = [
    ...domains.filter((domain) => domain.kind === 'none').map(fallbackWarning),
    ...containers.flatMap(({ blockers }) => blockers),
    ...(await findUnstoppableUserWarnings(context, domains)),
    ...mountWarnings(false),
    ...(await Promise.all(domains.map((domain) => findInnerMountWarnings(context, domain, exclude)))).flat(),
  ];
  return {
    domains: [...domains, ...readOnlyRowsOf(uncovered)],
    gaps,
    exclude,
    warnings: [
      ...gaps,
      ...mountWarnings(true),
      ...containers.flatMap(({ losses }) => losses),
      ...sharingWarnings(context, domains),
    ],
  };
}

/** The container cannot change these, so they do not keep a sandbox from opening. But others can, so the plan shows them. */
function readOnlyRowsOf(uncovered: readonly Mount[]): Domain[] {
  const isFirstOfSource = ({ facts }: Mount, index: number): boolean =>
    uncovered.every(
      (other, at) => other.facts.source !== facts.source || (other.facts.readOnly && at >= index),
    );
  return uncovered
    .filter(isFirstOfSource)
    .filter(
      ({ facts }) => facts.mountType === 'volume' || (facts.mountType === 'bind' && !facts.site?.isFile),
    )
    .map(({ id, facts }) => ({
      kind: 'none',
      boundaryId: id,
      title: facts.source,
      strategy: 'none',
      mechanism: null,
      reason: `it is mounted read-only, at ${facts.target}`,
    }));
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

/** Restoring Portolan's own data would overwrite the journal of that restore. A fork's copies are not part of it. */
export async function checkNotOwnData(context: SnapshotContext, domain: StorageDomain): Promise<void> {
  if (domain.kind === 'directory' && forkIdOfPath(context, domain.place.path)) return;
  const path = await findLocalPath(context, storageSourceOf(domain));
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
}

function allMountsOf({ changelog: { graph } }: SnapshotContext, boundaries: readonly Resource[]): Mount[] {
  const containers = [...new Set(boundaries)].filter((each): each is Container =>
    isA(each, 'container-instance'),
  );
  return containers.flatMap((container) => mountsOf(graph, container));
}

/** If no boundary covers a whole bind mount, registered directories may cover parts of it. */
function coveringBoundariesOf({ changelog: { graph }, host }: SnapshotContext, mount: Mount): Resource[] {
  const place = placeOf(graph, mount);
  const volume = graph.get(place?.space ?? '');
  if (volume && mount.facts.readOnly) return [];
  // So that a volume which cannot be kept, such as one on a tmpfs, has a row that says why.
  if (volume && snapshotBlockerOf(volume)) return [volume];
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
  const none = {
    ...common,
    kind: 'none',
    strategy: 'none',
    reason: unkeptReasonOf(context, boundary),
  } as const;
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
  await checkNotOwnData(context, domain);
  if (snapshotDriver?.volumeSnapshots) return { ...domain, mechanism: snapshotDriver.mechanism };
  return { ...domain, mechanism: await findCopyMechanism(context, domain) };
}

export async function findCopyMechanism(context: SnapshotContext, domain: StorageDomain): Promise<string> {
  const route = await findRoute(context, storageSourceOf(domain));
  return route.runtimeId === null ? 'copy' : 'copy through a helper container';
}
