// A plan's warnings: what a restore would not bring back, and whose writes it would undo.
import { storageBoundaryOf, overlap, placeOf, unconfirmedPlaceOf } from '../derive/boundaries.js';
import { hostSpace, isOnHost, mountsOf } from '../derive/mount-mappings.js';
import type { ContainerConfig, SnapshotDriver } from '../engines/snapshot-driver.js';
import { snapshotBlockerOf } from '../graph/inherited-state.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Mount } from '../model/resource.js';
import { outsideUsers } from './affected-resources.js';
import { isContainer, type Domain, type Warning } from './records.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';

export function fallbackWarning(
  { changelog: { graph } }: SnapshotContext,
  { boundaryId, title }: Domain,
): Warning {
  const boundary = graph.get(boundaryId);
  const [wanted, place] = [boundary?.sandboxStrategyOverride, boundary && placeOf(graph, boundary)];
  const advice =
    place && isOnHost(place) && wanted !== 'copy_on_write'
      ? ` Register ${place.path} with the strategy copy_on_write.`
      : '';
  const reason =
    wanted === 'none'
      ? 'its strategy is none'
      : ((boundary && snapshotBlockerOf(boundary)) ??
        (wanted ? `it cannot do ${wanted} here` : 'nothing can keep it'));
  return {
    code: 'strategy_unavailable',
    message: `${title} is not kept: ${reason}.${advice}`,
    resourceId: boundaryId,
  };
}

export async function findRestoreBlockers(
  snapshotDriver: SnapshotDriver,
  config: ContainerConfig,
): Promise<string[]> {
  const { whyNotStopped } = config;
  return [...(whyNotStopped ? [whyNotStopped] : []), ...(await snapshotDriver.findRestoreBlockers(config))];
}

export async function findBlockerWarnings(context: SnapshotContext, domain: Domain): Promise<Warning[]> {
  const container = context.changelog.graph.get(domain.boundaryId);
  if (!isContainer(domain) || !isA(container, 'container-instance')) return [];
  const snapshotDriver = snapshotDriverOf(context, domain.runtimeId);
  const config = await snapshotDriver.readContainerConfig(container.facts.containerId ?? '');
  if (!config) throw new PortolanError('NOT_FOUND', `The container ${domain.title} is gone.`);
  return (await findRestoreBlockers(snapshotDriver, config)).map((blocker) => ({
    code: 'strategy_unavailable',
    message: `${domain.title} cannot be restored: ${blocker}.`,
    resourceId: domain.boundaryId,
  }));
}

export function uncoveredWarning({ changelog: { graph }, host }: SnapshotContext, mount: Mount): Warning {
  const { mountType, source, target } = mount.facts;
  const place = placeOf(graph, mount);
  const canRegister = place?.space === hostSpace(host.name) && !storageBoundaryOf(graph, place);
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

export function sharingWarnings(context: SnapshotContext, domains: readonly Domain[]): Warning[] {
  return outsideUsers(context, domains)
    .filter(({ writes }) => writes)
    .map(({ container, domain }) => ({
      code: 'shared_storage',
      message: `${container.facts.containerName} also writes to ${domain.title}. A snapshot pauses it, and a restore undoes its writes too.`,
      resourceId: container.id,
    }));
}

/** A snapshot may contain a host directory for a mount whose source has since turned out to be inside a VM. */
export function vmMountWarnings(context: SnapshotContext, domains: readonly Domain[]): Warning[] {
  const { graph } = context.changelog;
  const containers = domains
    .map(({ boundaryId }) => graph.get(boundaryId))
    .filter((each) => isA(each, 'container-instance'));
  return containers
    .flatMap((container) => mountsOf(graph, container))
    .filter((mount) => {
      const place = unconfirmedPlaceOf(graph, mount);
      return place && domains.some((domain) => domain.kind === 'directory' && overlap(domain.place, place));
    })
    .map((mount) => uncoveredWarning(context, mount));
}
