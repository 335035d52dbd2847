// What a plan says of all that a restore would not bring back, or would take from others.
import { keeperOf as storageKeeperOf, overlap, placeOf, unconfirmedPlaceOf } from '../derive/boundaries.js';
import { hostSpace, isOnHost, mountsOf } from '../derive/windows.js';
import type { Blueprint, Keeper } from '../engines/keeper.js';
import { whyNotKept } from '../graph/standing.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Mount } from '../model/resource.js';
import { outsideUsers } from './footprint.js';
import { isContainer, type Domain, type Warning } from './records.js';
import { keeperOf, type Workshop } from './workshop.js';

export function fallbackWarning({ ledger: { graph } }: Workshop, { boundaryId, title }: Domain): Warning {
  const boundary = graph.get(boundaryId);
  const [wanted, place] = [boundary?.sandboxStrategyOverride, boundary && placeOf(graph, boundary)];
  const advice =
    place && isOnHost(place) && wanted !== 'copy_on_write'
      ? ` Register ${place.path} with the strategy copy_on_write.`
      : '';
  const reason =
    wanted === 'none'
      ? 'its strategy is none'
      : ((boundary && whyNotKept(boundary)) ??
        (wanted ? `it cannot do ${wanted} here` : 'nothing can keep it'));
  return {
    code: 'strategy_unavailable',
    message: `${title} is not kept: ${reason}.${advice}`,
    resourceId: boundaryId,
  };
}

export async function obstaclesTo(keeper: Keeper, blueprint: Blueprint): Promise<string[]> {
  const { whyNotStopped } = blueprint;
  return [...(whyNotStopped ? [whyNotStopped] : []), ...(await keeper.obstaclesTo(blueprint))];
}

export async function obstacleWarnings(shop: Workshop, domain: Domain): Promise<Warning[]> {
  const container = shop.ledger.graph.get(domain.boundaryId);
  if (!isContainer(domain) || !isA(container, 'container-instance')) return [];
  const keeper = keeperOf(shop, domain.runtimeId);
  const blueprint = await keeper.blueprintOf(container.facts.containerId ?? '');
  if (!blueprint) throw new PortolanError('NOT_FOUND', `The container ${domain.title} is gone.`);
  return (await obstaclesTo(keeper, blueprint)).map((obstacle) => ({
    code: 'strategy_unavailable',
    message: `${domain.title} cannot be restored: ${obstacle}.`,
    resourceId: domain.boundaryId,
  }));
}

export function uncoveredWarning({ ledger: { graph }, host }: Workshop, mount: Mount): Warning {
  const { mountType, source, target } = mount.facts;
  const place = placeOf(graph, mount);
  const canRegister = place?.space === hostSpace(host.name) && !storageKeeperOf(graph, place);
  const advice = canRegister
    ? ` To cover it, register ${mount.facts.site?.isFile ? 'its directory' : place.path} with the strategy copy_on_write.`
    : mount.facts.site?.isEngineOnly
      ? ' Its engine has a file system of its own, as in a VM. If that shares this path with the host, name it with --shared-path.'
      : '';
  const what =
    mountType === 'tmpfs'
      ? 'The tmpfs'
      : `The ${mountType === 'bind' ? 'bind mount of' : mountType} ${source}`;
  return {
    code: 'not_covered',
    message: `${what} at ${target} is not kept, and a restore does not bring it back.${advice}`,
    resourceId: mount.id,
  };
}

export function sharingWarnings(shop: Workshop, domains: readonly Domain[]): Warning[] {
  return outsideUsers(shop, domains)
    .filter(({ writes }) => writes)
    .map(({ container, domain }) => ({
      code: 'shared_storage',
      message: `${container.facts.containerName} also writes to ${domain.title}. A snapshot pauses it, and a restore undoes its writes too.`,
      resourceId: container.id,
    }));
}

/** A snapshot may have kept a host directory for a mount that has since turned out to be a VM's own. */
export function unsharedWarnings(shop: Workshop, domains: readonly Domain[]): Warning[] {
  const { graph } = shop.ledger;
  const containers = domains
    .map(({ boundaryId }) => graph.get(boundaryId))
    .filter((each) => isA(each, 'container-instance'));
  return containers
    .flatMap((container) => mountsOf(graph, container))
    .filter((mount) => {
      const place = unconfirmedPlaceOf(graph, mount);
      return place && domains.some((domain) => domain.kind === 'directory' && overlap(domain.place, place));
    })
    .map((mount) => uncoveredWarning(shop, mount));
}
