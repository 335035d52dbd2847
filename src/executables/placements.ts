// Checks containers and hosts against requirements.
import { hostView, mountViews, type PathView } from '../derive/path-views.js';
import { satisfies } from '../derive/versions.js';
import { hostSpace, transparentStorage, mountsOf } from '../derive/mount-mappings.js';
import { resolveHostPath, type PathSpec } from '../files/host-paths.js';
import { containerMatcher, type ContainerFilter } from '../graph/filters.js';
import { hostOf } from '../graph/inherited-state.js';
import { PortolanError } from '../model/errors.js';
import type { Requirement } from '../model/facts.js';
import { isSameHost } from '../model/hosts.js';
import type { Container, Executable } from '../model/resource.js';
import { servedHosts } from '../registry/hosts.js';
import type { LookupResult, Finder } from './finder.js';
import { isAbsent, ping, leaseScopeOf, which } from './lookups.js';
import { HangDetector } from './hang-detector.js';

export type Verdict = 'satisfied' | 'wrong_version' | 'version_unknown' | 'not_found' | 'unreadable';

export interface Finding {
  readonly requirement: Requirement;
  readonly verdict: Verdict;
  readonly executable?: Executable;
  readonly reason?: string;
}

export interface Placement {
  readonly host: string;
  readonly container: Container | undefined;
  readonly view: PathView | undefined;
  readonly satisfied: boolean;
  readonly findings: readonly Finding[];
}

export interface VisiblePathSpec extends PathSpec {
  readonly writable?: boolean | null;
}

export interface PlacementFilter {
  readonly containers?: ContainerFilter | null;
  readonly includeHosts?: boolean | null;
  readonly includeUnsatisfied?: boolean | null;
  readonly sees?: VisiblePathSpec | null;
}

type Candidate = Pick<Placement, 'host' | 'container' | 'view'>;

interface PlacementOptions {
  /** Disables hang detection, for long-lived results: nothing would trigger a retry after an engine's brief stall. */
  readonly waitForHungEngines?: boolean;
  /** Skips the targets whose lease another server holds. */
  readonly localOnly?: boolean;
  /** A path in `sees` that does not exist gives no placements, and no error. */
  readonly allowsMissingPath?: boolean;
}

export async function whereCanRun(
  finder: Finder,
  requirements: readonly Requirement[],
  filter: PlacementFilter | null | undefined,
  maxAgeSeconds: number,
  { waitForHungEngines, localOnly, allowsMissingPath = false }: PlacementOptions = {},
): Promise<Placement[]> {
  const hangDetector = new HangDetector((runtimeId) => ping(finder, runtimeId));
  const lookUp = ({ host, container }: Candidate, { command }: Requirement): Promise<LookupResult> => {
    const answer = which(finder, { host, container }, command, maxAgeSeconds);
    return container?.runtimeId && !waitForHungEngines
      ? hangDetector.race(container.runtimeId, answer)
      : answer;
  };
  const place = async (candidate: Candidate): Promise<Placement> => {
    const findings = await Promise.all(
      requirements.map((each) => resolveFinding(each, lookUp(candidate, each))),
    );
    return { ...candidate, findings, satisfied: findings.every(({ verdict }) => verdict === 'satisfied') };
  };
  const candidates = (await listCandidates(finder, filter ?? {}, allowsMissingPath)).filter(
    (each) => !localOnly || !finder.services.cluster.otherHolderOf(leaseScopeOf(finder, each)),
  );
  const placements = await Promise.all(candidates.map(place)).finally(() => hangDetector.end());
  const sortKey = ({ satisfied, host, container }: Placement): string =>
    [!satisfied, host, container?.facts.containerName].join('\0');
  return placements
    .filter(({ satisfied }) => satisfied || filter?.includeUnsatisfied)
    .toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : Number(sortKey(a) > sortKey(b))));
}

/** The same content under the same command, in the running containers and on the hosts. */
export async function findCopies(
  finder: Finder,
  { id, facts }: Executable,
  maxAgeSeconds: number,
): Promise<Executable[]> {
  const placements = await whereCanRun(
    finder,
    [{ command: facts.command, version: null }],
    { includeHosts: true },
    maxAgeSeconds,
  );
  return placements
    .flatMap(({ findings }) => findings[0]?.executable ?? [])
    .filter(
      (other) =>
        other.id !== id && facts.contentHash !== null && other.facts.contentHash === facts.contentHash,
    );
}

async function listCandidates(
  finder: Finder,
  { containers, includeHosts, sees }: PlacementFilter,
  allowsMissingPath: boolean,
): Promise<Candidate[]> {
  const { services } = finder;
  const { graph } = services.changelog;
  const wanted = sees && (await resolveHostPath(services, sees));
  if (wanted?.exists === false) {
    if (allowsMissingPath) return [];
    throw new PortolanError('NOT_FOUND', `There is nothing at ${wanted.path} on ${wanted.host}.`, {
      field: 'sees',
    });
  }
  const matches = containerMatcher(graph, { ...containers, states: containers?.states ?? ['running'] });
  const hosts = (includeHosts ? servedHosts(services) : []).filter(
    (host) => containers?.hosts?.some((each) => isSameHost(host, each.trim())) ?? true,
  );
  const all = [
    ...hosts.map((host) => ({ host, container: undefined })),
    ...graph
      .ofType('container-instance')
      .filter(matches)
      .map((container) => ({ host: hostOf(graph, container) ?? '', container })),
  ];
  if (!wanted) return all.map((candidate) => ({ ...candidate, view: undefined }));

  const storage = transparentStorage({ space: hostSpace(wanted.host), path: wanted.path });
  const seeing = all.flatMap(({ host, container }) => {
    const own = isSameHost(host, wanted.host) ? [hostView(host, wanted.path, 'transparent')] : [];
    const views = (container ? mountViews(graph, host, storage, mountsOf(graph, container)) : own).filter(
      ({ coherence }) => coherence === 'transparent',
    );
    const view = views.find(({ writable }) => writable) ?? (sees.writable ? undefined : views[0]);
    return view ? [{ host, container, view }] : [];
  });
  if (wanted.exists) return seeing;
  const absent = await Promise.all(
    seeing.map(async ({ container, view }) => container && isAbsent(finder, container, view.path)),
  );
  return seeing.filter((_, index) => !absent[index]);
}

async function resolveFinding(requirement: Requirement, answer: Promise<LookupResult>): Promise<Finding> {
  try {
    return { requirement, ...evaluate(requirement, await answer) };
  } catch (error) {
    if (!(error instanceof PortolanError)) throw error;
    return { requirement, verdict: 'unreadable', reason: error.message };
  }
}

function evaluate(
  { version: range }: Requirement,
  { executable, reason }: LookupResult,
): Omit<Finding, 'requirement'> {
  if (!executable) return { verdict: 'not_found', reason };
  const { path, version } = executable.facts;
  if (satisfies(version, range)) return { verdict: 'satisfied', executable };
  if (version !== null)
    return { verdict: 'wrong_version', executable, reason: `${path} is ${version}, and ${range} is needed.` };
  return {
    verdict: 'version_unknown',
    executable,
    reason: `The version of ${path} is unknown${reason ? `: ${reason}` : ''}.`,
  };
}
