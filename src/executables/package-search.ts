// Searches containers for a package.
import pLimit from 'p-limit';
import { defineRemoteCall } from '../cluster/cluster.js';
import { parsePackageRange } from '../derive/package-ranges.js';
import { badInput, PortolanError } from '../model/errors.js';
import type { Container } from '../model/resource.js';
import type { Finder } from './finder.js';
import { HangDetector } from './hang-detector.js';
import { ping, requireContainer } from './lookups.js';
import type { Installed } from './packages/installed.js';
import type { Inventory } from './packages/inventory.js';

export type PackageMatch = Installed & { readonly container: Container };

export interface PackageProblem {
  readonly container: Container;
  readonly reason: string;
}

export interface PackageSearch {
  readonly matches: readonly PackageMatch[];
  readonly problems: readonly PackageProblem[];
  readonly searchedCount: number;
}

const NAME = /^[^\s\p{Cc}<>=*?]{1,256}$/u;
/** Enough to keep each engine's limit on reads filled. */
const CONTAINERS_AT_ONCE = 32;

const isNamed = (name: string | null, wanted: string): boolean => name?.toLowerCase() === wanted;

export const FIND_PACKAGES = defineRemoteCall(
  'findPackages',
  async (
    finder: Finder,
    { containerId, name }: { containerId: string; name: string },
  ): Promise<Inventory> => {
    const { packages, problem } = await finder.readInventory(requireContainer(finder, containerId));
    return {
      packages: packages.filter((each) => isNamed(each.packageName, name) || isNamed(each.sourceName, name)),
      problem,
    };
  },
);

export async function searchPackages(
  finder: Finder,
  containers: readonly Container[],
  query: { readonly name: string; readonly version?: string | null },
): Promise<PackageSearch> {
  const name = query.name.trim().toLowerCase();
  if (!NAME.test(name))
    throw badInput(
      'name',
      "name must be a package's whole name, such as openssl, without a version or wildcards.",
    );
  const isInRange = query.version?.trim() ? parsePackageRange(query.version) : () => true;

  const hangDetector = new HangDetector((runtimeId) => ping(finder, runtimeId));
  const read = ({ id, runtimeId }: Container): Promise<Inventory> =>
    hangDetector
      .race(
        runtimeId ?? '',
        finder.services.cluster.runOnHolder({ runtimeId }, FIND_PACKAGES, finder, { containerId: id, name }),
      )
      .catch((error: unknown) => {
        if (error instanceof PortolanError) return { packages: [], problem: error.message };
        throw error;
      });
  const results = await pLimit(CONTAINERS_AT_ONCE)
    .map(containers, async (container) => ({ container, ...(await read(container)) }))
    .finally(() => hangDetector.end());

  const [matches, problems]: [PackageMatch[], PackageProblem[]] = [[], []];
  for (const { container, packages, problem } of results) {
    let reason = problem;
    for (const each of packages) {
      // A library can be numbered apart from its project, as libdevmapper 1.02 is from lvm2 2.03.
      const version = isNamed(each.packageName, name) ? each.version : (each.sourceVersion ?? each.version);
      const verdict = isInRange(each.ecosystem, version);
      if (verdict) matches.push({ ...each, container });
      else if (verdict === null)
        reason ??= `The version ${version} of ${each.packageName} cannot be compared with that range.`;
    }
    if (reason) problems.push({ container, reason });
  }
  return { matches, problems, searchedCount: containers.length };
}
