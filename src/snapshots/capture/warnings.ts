// A plan's warnings: what a restore would not bring back, and whose writes it would undo.
import {
  isKeptDirectoryStrategy,
  storageBoundaryOf,
  overlap,
  placeOf,
  unconfirmedPlaceOf,
} from '../../derive/boundaries.js';
import { hostSpace, isOnHost, mountsOf } from '../../derive/mount-mappings.js';
import type { ContainerConfig, SnapshotDriver } from '../../engines/snapshot-driver.js';
import { snapshotBlockerOf } from '../../graph/inherited-state.js';
import { nullIfPortolanError } from '../../model/errors.js';
import { isA, type Mount, type Resource } from '../../model/resource.js';
import { outsideUsers } from '../affected-resources.js';
import { findLocalPath, storageSourceOf } from '../access/sources.js';
import { findActiveUsers, requireCurrentConfig } from '../container-configs.js';
import { findMemoryBlocker, memoryWarning } from '../memory.js';
import { isContainer, isStorage, usesEngineSnapshot, type Domain, type Warning } from '../records.js';
import { formatPath } from '../trees/paths.js';
import { createMatcher } from '../trees/patterns.js';
import { listMountPoints } from '../worker/mounts.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';

/** A clause, and advice if there is any. */
export function unkeptReasonOf({ changelog: { graph } }: SnapshotContext, boundary: Resource): string {
  const [wanted, place] = [boundary.sandboxStrategyOverride, placeOf(graph, boundary)];
  const advice =
    place && isOnHost(place) && !isKeptDirectoryStrategy(wanted)
      ? `. Register ${place.path} with the strategy copy_on_write`
      : '';
  const reason =
    wanted === 'none'
      ? 'its strategy is none'
      : (snapshotBlockerOf(boundary) ?? (wanted ? `it cannot do ${wanted} here` : 'nothing can keep it'));
  return reason + advice;
}

export function fallbackWarning({ boundaryId, title, reason }: Domain & { kind: 'none' }): Warning {
  return {
    code: 'strategy_unavailable',
    message: `${title} is not kept: ${reason}.`,
    resourceId: boundaryId,
  };
}

/** Why the container cannot be restored in any way. One that a stop deletes can be, if its engine can recreate it. */
export async function findRestoreBlockers(
  driver: SnapshotDriver,
  config: ContainerConfig,
): Promise<string[]> {
  const stopBlocker = driver.restorer.kind === 'rewind' && config.whyNotStopped;
  return [...(stopBlocker ? [stopBlocker] : []), ...(await driver.findRestoreBlockers(config))];
}

export async function findContainerWarnings(
  context: SnapshotContext,
  domain: Domain,
): Promise<{ blockers: Warning[]; losses: Warning[] }> {
  if (!isContainer(domain)) return { blockers: [], losses: [] };
  const [driver, config] = [
    snapshotDriverOf(context, domain.runtimeId),
    await requireCurrentConfig(context, domain),
  ];
  const { title, boundaryId: resourceId } = domain;
  const when = config.isEphemeral
    ? `A restore recreates ${title}`
    : `If ${title} is removed or replaced, a restore recreates it`;
  return {
    blockers: (await findRestoreBlockers(driver, config)).map((blocker) => ({
      code: 'strategy_unavailable',
      message: `${title} cannot be restored: ${blocker}.`,
      resourceId,
    })),
    losses: (driver.restorer.kind === 'rebuild' ? driver.restorer.findRebuildLosses(config) : []).map(
      (loss) => ({
        code: 'not_restored',
        message: `${when}, but not exactly: ${loss}.`,
        resourceId,
      }),
    ),
  };
}

export async function findMemoryWarnings(
  context: SnapshotContext,
  domains: readonly Domain[],
): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const domain of domains.filter(isContainer)) {
    const config = await requireCurrentConfig(context, domain);
    const blocker =
      config.state !== 'stopped' && (await findMemoryBlocker(context, domain.runtimeId, config));
    if (blocker) warnings.push(memoryWarning(domain, blocker));
  }
  return warnings;
}

/** A copy does not cross into another mount. */
export async function findInnerMountWarnings(
  context: SnapshotContext,
  domain: Domain,
  exclude: readonly string[],
): Promise<Warning[]> {
  const isCopied = isStorage(domain) && !usesEngineSnapshot(domain) && process.platform === 'linux';
  const path = isCopied && (await findLocalPath(context, storageSourceOf(domain)));
  const isExcluded = createMatcher(exclude);
  return [...(path ? listMountPoints(path) : [])]
    .filter((mountPoint) => !isExcluded?.(mountPoint, true))
    .map((mountPoint) => ({
      code: 'not_covered',
      message: `What is mounted at ${formatPath(mountPoint)} in ${domain.title} is not kept, and a restore leaves it alone.`,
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

/** A restore has to stop whoever else uses the storage. */
export async function findUnstoppableUserWarnings(
  context: SnapshotContext,
  domains: readonly Domain[],
): Promise<Warning[]> {
  // Taking the snapshot fails in the same way if that container can write.
  const users = (await findActiveUsers(context, domains, false).catch(nullIfPortolanError)) ?? [];
  return users
    .filter(
      ({ config, resourceId }) =>
        config.whyNotStopped && !domains.some(({ boundaryId }) => boundaryId === resourceId),
    )
    .map(({ config, resourceId }) => ({
      code: 'strategy_unavailable',
      message: `${config.name} uses the same storage, and would go on running during a restore: ${config.whyNotStopped}. Name it too, to have it restored.`,
      resourceId,
    }));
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
