// How containers are set up: now, by their engines' word, and as a snapshot saved it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Blueprint } from '../engines/keeper.js';
import { codeOf, hasCode, messageOf, PortolanError } from '../model/errors.js';
import { isA } from '../model/resource.js';
import { outsideUsers } from './footprint.js';
import type { ContainerDomain, Domain, Interrupted } from './records.js';
import { directoryOf, keeperOf, type Workshop } from './workshop.js';

export const BLUEPRINT_FILE = 'blueprint.json';

/** Null where the container is gone. */
export async function currentBlueprint(
  shop: Workshop,
  { boundaryId, runtimeId }: ContainerDomain,
): Promise<Blueprint | null> {
  const container = shop.ledger.graph.get(boundaryId);
  const keeper = keeperOf(shop, runtimeId);
  return isA(container, 'container-instance') && !container.missing
    ? keeper.blueprintOf(container.facts.containerId ?? '')
    : null;
}

export async function savedBlueprint<T = Blueprint>(
  shop: Workshop,
  snapshotId: string,
  domain: Domain,
): Promise<T> {
  const file = join(directoryOf(shop, snapshotId, domain), BLUEPRINT_FILE);
  try {
    return JSON.parse(await readFile(file, 'utf8')) as T;
  } catch (error) {
    throw new PortolanError(
      'NOT_FOUND',
      `The snapshot's file ${file} is missing or damaged (${codeOf(error) ?? 'not JSON'}).`,
    );
  }
}

/** The running and paused containers outside `domains` that use their storage, by their engines' word. */
export async function activeOutsiders(
  shop: Workshop,
  domains: readonly Domain[],
  onlyWriters: boolean,
): Promise<{ blueprint: Blueprint; interrupted: Interrupted }[]> {
  const users = new Set(
    outsideUsers(shop, domains)
      .filter(({ writes }) => writes || !onlyWriters)
      .map(({ container }) => container),
  );
  const found = await Promise.all(
    [...users].map(async ({ runtimeId, facts }) => {
      const ask = async (): Promise<Blueprint | null> =>
        keeperOf(shop, runtimeId).blueprintOf(facts.containerId ?? '');
      const blueprint = await ask().catch((error: unknown) => {
        if (facts.state !== 'running' && facts.state !== 'paused') return null;
        throw new PortolanError(
          hasCode(error, 'UNSUPPORTED') ? 'CONFLICT' : 'ENGINE_UNREACHABLE',
          `${facts.containerName} uses the same storage, and cannot be held still: ${messageOf(error)}`,
        );
      });
      return blueprint && blueprint.state !== 'stopped'
        ? [{ blueprint, interrupted: interruptionOf(runtimeId ?? '', blueprint) }]
        : [];
    }),
  );
  return found.flat();
}

export function interruptionOf(runtimeId: string, { containerId, state }: Blueprint): Interrupted {
  return { runtimeId, containerId, state };
}
