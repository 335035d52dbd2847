// The storage that a set of domains covers, and the other containers that use it.
import { hostname } from 'node:os';
import { contains, overlap, placeOf, unconfirmedPlaceOf } from '../derive/boundaries.js';
import { containerOf } from '../graph/inherited-state.js';
import type { Place } from '../model/facts.js';
import { engineIdOf } from '../model/ids.js';
import type { Container, Volume } from '../model/resource.js';
import { findByLocalName } from '../sync/container-rows.js';
import { helperNameOf } from './access/helpers.js';
import { isStorage, type Domain, type StorageDomain, type VolumeDomain } from './records.js';
import type { SnapshotContext } from './context.js';

/** Looks up by name, the only thing that stays the same when a volume is removed and recreated. */
export function volumeOf(
  { changelog }: SnapshotContext,
  { runtimeId, title }: Pick<VolumeDomain, 'runtimeId' | 'title'>,
): Volume | undefined {
  return findByLocalName(changelog.graph, runtimeId, 'container-volume', title);
}

/** A container's file system counts as a separate `space`. */
export function placesOf(context: SnapshotContext, domains: readonly Domain[]): Place[] {
  return domains.flatMap((domain) => {
    if (domain.kind === 'directory') return [domain.place];
    const space = (domain.kind === 'volume' && volumeOf(context, domain)?.id) || domain.boundaryId;
    return domain.kind === 'none' ? [] : [{ space, path: '/' }];
  });
}

export function anyOverlap(some: readonly Place[], others: readonly Place[]): boolean {
  return some.some((a) => others.some((b) => overlap(a, b)));
}

export interface StorageUser {
  readonly container: Container;
  readonly domain: StorageDomain;
  readonly writes: boolean;
}

/** The containers outside `domains`, in any state, that have some of their storage mounted. */
export function outsideUsers(context: SnapshotContext, domains: readonly Domain[]): StorageUser[] {
  const { graph } = context.changelog;
  const storages = domains
    .filter(isStorage)
    .flatMap((domain) => placesOf(context, [domain]).map((place) => ({ domain, place })));
  return graph.ofType('container-mount').flatMap((mount) => {
    const [mounted, container, writes] = [
      // A mount that may be of a host directory is treated as one.
      unconfirmedPlaceOf(graph, mount) ?? placeOf(graph, mount),
      containerOf(graph, mount),
      !mount.facts.readOnly,
    ];
    if (
      !mounted ||
      !container ||
      helperNameOf(container) !== null ||
      isOwnContainer(container) ||
      domains.some(({ boundaryId }) => boundaryId === container.id)
    )
      return [];
    // A read-only mount of a parent directory, such as a monitoring agent's mount of `/`, does not count.
    return storages
      .filter(({ place }) => contains(place, mounted) || (writes && contains(mounted, place)))
      .map(({ domain }) => ({ container, domain, writes }));
  });
}

/** Whether this server runs in the container. If it paused that one, it could never unpause it. */
export function isOwnContainer({ facts }: Container): boolean {
  return hostname().length >= 12 && engineIdOf(facts.containerId ?? '').startsWith(hostname());
}

/** Everything that an operation on these domains may pause, stop, read or write. */
export function affectedPlacesOf(context: SnapshotContext, domains: readonly Domain[]): Place[] {
  return [
    ...placesOf(context, domains),
    ...outsideUsers(context, domains).map(({ container }) => ({ space: container.id, path: '/' })),
  ];
}
