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
  /** The containers that have it in any version. */
  readonly installedCount: number;
  /** Only where none has it. */
  readonly similarNames: readonly string[];
}

interface Found extends Inventory {
  readonly similarNames: readonly string[];
}

const NAME = /^[^\s\p{Cc}<>=*?]{1,256}$/u;
/** Enough to keep each engine's limit on reads filled. */
const CONTAINERS_AT_ONCE = 32;

const MAX_MATCHES_PER_CONTAINER = 1000;
const MAX_SIMILAR_NAMES = 5;
const MAX_REASON_LENGTH = 500;

const isNamed = (name: string | null, wanted: string): boolean => name?.toLowerCase() === wanted;

const shortestOf = (names: readonly string[]): string[] =>
  [...new Set(names)].toSorted((a, b) => a.length - b.length).slice(0, MAX_SIMILAR_NAMES);

export const FIND_PACKAGES = defineRemoteCall(
  'findPackages',
  async (finder: Finder, { containerId, name }: { containerId: string; name: string }): Promise<Found> => {
    const { packages, problem } = await finder.readInventory(requireContainer(finder, containerId));
    const named = packages.filter(
      (each) => isNamed(each.packageName, name) || isNamed(each.sourceName, name),
    );
    const isCut = named.length > MAX_MATCHES_PER_CONTAINER;
    return {
      packages: named.slice(0, MAX_MATCHES_PER_CONTAINER),
      problem: isCut
        ? `Only the first ${MAX_MATCHES_PER_CONTAINER} of its ${named.length} such packages were compared.`
        : problem,
      similarNames: shortestOf(
        packages.map(({ packageName }) => packageName).filter((each) => each.toLowerCase().includes(name)),
      ),
    };
  },
);

export async function searchPackages(
  finder: Finder,
  containers: readonly Container[],
  query: { readonly name: string; readonly version?: string | null },
): Promise<PackageSearch> {
  // dpkg-query prints `libssl3:amd64`.
  const name = query.name.trim().toLowerCase().replace(/:\w+$/, '');
  if (!NAME.test(name))
    throw badInput(
      'name',
      "name must be a package's whole name, such as openssl, without a version or wildcards.",
    );
  const isInRange = query.version?.trim() ? parsePackageRange(query.version) : () => true;

  const hangDetector = new HangDetector((runtimeId) => ping(finder, runtimeId));
  const read = ({ id, runtimeId }: Container): Promise<Found> =>
    hangDetector
      .race(
        runtimeId ?? '',
        finder.services.cluster.runOnHolder({ runtimeId }, FIND_PACKAGES, finder, { containerId: id, name }),
      )
      .catch((error: unknown) => {
        if (error instanceof PortolanError) return { packages: [], problem: error.message, similarNames: [] };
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
    if (reason) problems.push({ container, reason: reason.slice(0, MAX_REASON_LENGTH) });
  }
  const installedCount = results.filter(({ packages }) => packages.length > 0).length;
  const similarNames = installedCount > 0 ? [] : shortestOf(results.flatMap((each) => each.similarNames));
  return { matches, problems, searchedCount: containers.length, installedCount, similarNames };
}
