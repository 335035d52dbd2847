// Finds containers, and reads their configs from their engines.
import type { ContainerConfig } from '../engines/snapshot-driver.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import { isA, type Container } from '../model/resource.js';
import { findByLocalName } from '../sync/container-rows.js';
import { outsideUsers } from './affected-resources.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';
import type { ContainerDomain, Domain, Interrupted } from './records.js';

/** Null if the container no longer exists. */
export async function readCurrentConfig(
  context: SnapshotContext,
  { boundaryId, runtimeId }: ContainerDomain,
): Promise<ContainerConfig | null> {
  const container = context.changelog.graph.get(boundaryId);
  const snapshotDriver = snapshotDriverOf(context, runtimeId);
  return isA(container, 'container-instance') && !container.missing
    ? snapshotDriver.readContainerConfig(container.facts.containerId ?? '')
    : null;
}

export async function requireCurrentConfig(
  context: SnapshotContext,
  domain: ContainerDomain,
): Promise<ContainerConfig> {
  const config = await readCurrentConfig(context, domain);
  if (config) return config;
  throw new PortolanError('NOT_FOUND', `The container ${domain.title} is gone.`);
}

/** The saved container, or on an engine that can recreate it, the one that has taken its place. */
export async function findCurrentContainer(
  context: SnapshotContext,
  domain: ContainerDomain,
  saved: ContainerConfig,
): Promise<ContainerConfig | null> {
  const driver = snapshotDriverOf(context, domain.runtimeId);
  if (driver.restorer.kind === 'rewind') return readCurrentConfig(context, domain);
  const own = await driver.readContainerConfig(saved.containerId);
  if (own?.containerId === saved.containerId) return own;
  return (await readCurrentConfig(context, domain)) ?? driver.restorer.findSuccessor(saved);
}

export function resourceOf(
  { changelog }: SnapshotContext,
  runtimeId: string,
  { containerId }: Pick<ContainerConfig, 'containerId'>,
): Container | undefined {
  return findByLocalName(changelog.graph, runtimeId, 'container-instance', containerId);
}

export interface ActiveUser {
  readonly resourceId: string;
  readonly config: ContainerConfig;
  readonly interrupted: Interrupted;
}

/**
 * The running and paused containers that use the storage of `domains` and are not kept in them, with their state read
 * from the engine. One that `domains` lists as not kept is left out if its engine cannot pause it.
 */
export async function findActiveUsers(
  context: SnapshotContext,
  domains: readonly Domain[],
  onlyWriters: boolean,
): Promise<ActiveUser[]> {
  const kept = domains.filter(({ kind }) => kind !== 'none');
  const users = new Set(
    outsideUsers(context, kept)
      .filter(({ writes }) => writes || !onlyWriters)
      .map(({ container }) => container),
  );
  const found = await Promise.all(
    [...users].map(async ({ id, runtimeId, facts }) => {
      const readConfig = async (): Promise<ContainerConfig | null> =>
        snapshotDriverOf(context, runtimeId).readContainerConfig(facts.containerId ?? '');
      const config = await readConfig().catch((error: unknown) => {
        const isListed = hasCode(error, 'UNSUPPORTED') && domains.some(({ boundaryId }) => boundaryId === id);
        if (isListed || (facts.state !== 'running' && facts.state !== 'paused')) return null;
        throw new PortolanError(
          hasCode(error, 'UNSUPPORTED') ? 'CONFLICT' : 'ENGINE_UNREACHABLE',
          `${facts.containerName} uses the same storage, and cannot be held still: ${messageOf(error)}`,
        );
      });
      return config && config.state !== 'stopped'
        ? [{ resourceId: id, config, interrupted: interruptionOf(runtimeId ?? '', config) }]
        : [];
    }),
  );
  return found.flat();
}

export function interruptionOf(
  runtimeId: string,
  { containerId, state, createdAt, isEphemeral }: ContainerConfig,
): Interrupted {
  return { runtimeId, containerId, state, createdAt, isEphemeral };
}
