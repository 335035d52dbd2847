// What a snapshot of some resources covers, and what it does not.
import {
  boundariesOf,
  contains,
  keeperOf as storageKeeperOf,
  placeOf,
  writableDirectories,
} from '../derive/boundaries.js';
import { isWithin } from '../derive/paths.js';
import { mountsOf } from '../derive/windows.js';
import { findAnything } from '../graph/refs.js';
import { strategyOf } from '../graph/standing.js';
import { badInput, PortolanError } from '../model/errors.js';
import { displayNameOf } from '../model/presentation.js';
import { isA, type Container, type Mount, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import { heldElsewhere } from '../peers/peers.js';
import { hostSubject } from '../peers/subjects.js';
import { isOwnContainer, placesOf } from './footprint.js';
import type { Domain, Plan, StorageDomain, Warning } from './records.js';
import { directPathOf } from './storage.js';
import { fallbackWarning, obstacleWarnings, sharingWarnings, uncoveredWarning } from './warnings.js';
import { keeperOf, type Workshop } from './workshop.js';

export interface SnapshotInput {
  readonly resources: readonly string[];
  readonly includeMounts?: boolean | null;
  readonly label?: string | null;
}

export interface CheckedPlan extends Plan {
  /** The warnings for which a rollback would not bring everything back. */
  readonly gaps: readonly Warning[];
}

export async function planFor(
  shop: Workshop,
  { resources: refs, includeMounts }: SnapshotInput,
): Promise<CheckedPlan> {
  const { graph } = shop.ledger;
  if (refs.length === 0) throw badInput('resources', 'Name at least one container, volume or directory.');
  await catchUp(shop);
  const named = refs
    .map((ref) => findAnything(graph, ref))
    .map((resource) => boundariesOf(graph, resource)[0] ?? resource);
  const mounted =
    includeMounts === false ? [] : writableMountsOf(shop, named).flatMap((mount) => keepersOf(shop, mount));
  return planOver(shop, [...named, ...mounted]);
}

export async function planOver(shop: Workshop, boundaries: readonly Resource[]): Promise<CheckedPlan> {
  const { graph } = shop.ledger;
  const all = await Promise.all([...new Set(boundaries)].map((boundary) => domainOf(shop, boundary)));
  const isInner = (inner: Domain): boolean =>
    all.some(
      (outer) =>
        outer !== inner &&
        outer.kind === 'directory' &&
        inner.kind === 'directory' &&
        contains(outer.place, inner.place),
    );
  const domains = all.filter((domain) => !isInner(domain));

  const covered = placesOf(shop, domains);
  const uncovered = writableMountsOf(shop, boundaries).filter((mount) => {
    const place = placeOf(graph, mount);
    return !place || !covered.some((each) => contains(each, place));
  });
  const gaps = [
    ...domains.filter(({ kind }) => kind === 'none').map((domain) => fallbackWarning(shop, domain)),
    ...(await Promise.all(domains.map((domain) => obstacleWarnings(shop, domain)))).flat(),
    ...uncovered
      .filter(({ facts }) => facts.mountType !== 'tmpfs')
      .map((mount) => uncoveredWarning(shop, mount)),
  ];
  const volatile = uncovered
    .filter(({ facts }) => facts.mountType === 'tmpfs')
    .map((mount) => uncoveredWarning(shop, mount));
  return { domains, gaps, warnings: [...gaps, ...volatile, ...sharingWarnings(shop, domains)] };
}

/** A container or volume may have been made a moment ago, with its event still on the way. */
export async function catchUp({ ledger, fleet }: Workshop): Promise<void> {
  const live = ledger.graph.ofType('container-runtime').filter(({ facts }) => facts.connection === 'live');
  await Promise.allSettled(
    live.map(async ({ id }) => {
      await fleet.sessionOf(id).mirror.readCollection('volumes');
      await fleet.sessionOf(id).mirror.readNewContainers();
    }),
  );
}

/** Restoring such a directory would restore Portolan's memory of the restore. */
export async function checkNotOwnData(shop: Workshop, domain: StorageDomain): Promise<string | undefined> {
  const path = await directPathOf(shop, domain);
  const isEverything = domain.kind === 'directory' && domain.place.path === '/';
  if (
    isEverything ||
    shop.ownPaths.some((own) => path !== undefined && (isWithin(path, own) || isWithin(own, path)))
  ) {
    const reason = isEverything ? 'is the whole host' : "holds Portolan's own data";
    throw new PortolanError(
      'UNSUPPORTED',
      `${domain.title} ${reason}, so it cannot be kept or restored. Choose a narrower directory.`,
    );
  }
  return path;
}

function writableMountsOf({ ledger: { graph } }: Workshop, boundaries: readonly Resource[]): Mount[] {
  const containers = [...new Set(boundaries)].filter((each): each is Container =>
    isA(each, 'container-instance'),
  );
  return containers.flatMap((container) => mountsOf(graph, container)).filter(({ facts }) => !facts.readOnly);
}

/** Where nothing keeps all of a bind mount, registered directories may keep parts of it. */
function keepersOf({ ledger: { graph }, host }: Workshop, mount: Mount): Resource[] {
  const place = placeOf(graph, mount);
  const whole = place && storageKeeperOf(graph, place);
  const keepers = whole
    ? [whole]
    : writableDirectories(graph).filter(({ facts }) => place && contains(place, facts.storage));
  return keepers.filter((each) => !isA(each, 'fs-directory') || host.is(each.facts.host));
}

async function domainOf(shop: Workshop, boundary: Resource): Promise<Domain> {
  const { id: boundaryId, runtimeId, missing } = boundary;
  const title = displayNameOf<ResourceType>(boundary);
  if (missing) throw new PortolanError('NOT_FOUND', `${title} is missing, so there is nothing to keep.`);
  const strategy = strategyOf(shop.ledger.graph, boundary);
  const common = { boundaryId, title, strategy, mechanism: null };
  const none = { ...common, kind: 'none', strategy: 'none' } as const;
  if (strategy === 'none') return none;

  if (isA(boundary, 'container-instance')) {
    if (isOwnContainer(boundary)) throw new PortolanError('UNSUPPORTED', `Portolan itself runs in ${title}.`);
    return {
      ...common,
      kind: 'container',
      runtimeId: runtimeId ?? '',
      mechanism: keeperOf(shop, runtimeId).mechanism,
    };
  }
  const isLocalDirectory = isA(boundary, 'fs-directory') && shop.host.is(boundary.facts.host);
  const holder =
    isA(boundary, 'fs-directory') &&
    !isLocalDirectory &&
    shop.peers.elsewhere(hostSubject(boundary.facts.host ?? ''));
  if (holder) throw heldElsewhere(title, holder);
  if (!isLocalDirectory && !isA(boundary, 'container-volume')) return none;
  const keeper = runtimeId ? keeperOf(shop, runtimeId) : undefined;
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
        isCaptured: keeper?.volumeCaptures !== undefined,
      };
  const copy =
    (await checkNotOwnData(shop, domain)) === undefined ? 'copy through a helper container' : 'copy';
  return { ...domain, mechanism: keeper?.volumeCaptures ? keeper.mechanism : copy };
}
