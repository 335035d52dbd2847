// Reads container configs: the current one from the engine, and the one saved in a snapshot.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ContainerConfig } from '../engines/snapshot-driver.js';
import { codeOf, hasCode, messageOf, PortolanError } from '../model/errors.js';
import { isA } from '../model/resource.js';
import { outsideUsers } from './affected-resources.js';
import type { ContainerDomain, Domain, Interrupted } from './records.js';
import { directoryOf, snapshotDriverOf, type SnapshotContext } from './context.js';

export const CONFIG_FILE = 'blueprint.json';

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

export async function readSavedConfig<T = ContainerConfig>(
  context: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<T> {
  const file = join(directoryOf(context, snapshotId, domain), CONFIG_FILE);
  try {
    return JSON.parse(await readFile(file, 'utf8')) as T;
  } catch (error) {
    throw new PortolanError(
      'NOT_FOUND',
      `The snapshot's file ${file} is missing or damaged (${codeOf(error) ?? 'not JSON'}).`,
    );
  }
}

/** The running and paused containers outside `domains` that use their storage, with their state read from the engine. */
export async function findActiveOutsideUsers(
  context: SnapshotContext,
  domains: readonly Domain[],
  onlyWriters: boolean,
): Promise<{ config: ContainerConfig; interrupted: Interrupted }[]> {
  const users = new Set(
    outsideUsers(context, domains)
      .filter(({ writes }) => writes || !onlyWriters)
      .map(({ container }) => container),
  );
  const found = await Promise.all(
    [...users].map(async ({ runtimeId, facts }) => {
      const readConfig = async (): Promise<ContainerConfig | null> =>
        snapshotDriverOf(context, runtimeId).readContainerConfig(facts.containerId ?? '');
      const config = await readConfig().catch((error: unknown) => {
        if (facts.state !== 'running' && facts.state !== 'paused') return null;
        throw new PortolanError(
          hasCode(error, 'UNSUPPORTED') ? 'CONFLICT' : 'ENGINE_UNREACHABLE',
          `${facts.containerName} uses the same storage, and cannot be held still: ${messageOf(error)}`,
        );
      });
      return config && config.state !== 'stopped'
        ? [{ config, interrupted: interruptionOf(runtimeId ?? '', config) }]
        : [];
    }),
  );
  return found.flat();
}

export function interruptionOf(runtimeId: string, { containerId, state }: ContainerConfig): Interrupted {
  return { runtimeId, containerId, state };
}
