// Compares a snapshot with the present state, or with another snapshot. It compares content, because the engines' own
// lists of changes are relative to the image, and miss an edit that keeps a file's size and time.
import { isWithin } from '../../derive/paths.js';
import { badInput } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import type { Domain, Snapshot } from '../records.js';
import { listChanges, type Change } from '../trees/compare.js';
import { isDirectory, type BlobId } from '../trees/entry.js';
import { formatPath } from '../trees/paths.js';
import { createMatcher } from '../trees/patterns.js';
import { SideReader, type Side } from './sides.js';

export interface DiffRequest {
  readonly snapshot: Snapshot;
  /** Null for the present state. */
  readonly to: Snapshot | null;
  readonly boundaryId: string | null;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

export interface FileChange extends Change {
  readonly boundaryId: string;
  /** As the API shows it. */
  readonly path: string;
  readonly isDirectory: boolean;
}

/** Engines write these, or mount something on them. */
const ENGINE_PATHS = [
  '/.dockerenv',
  '/dev',
  '/proc',
  '/sys',
  '/etc/hosts',
  '/etc/hostname',
  '/etc/resolv.conf',
  '/etc/mtab',
  '/run/.containerenv',
  '/run/secrets',
  '/run/podman-init',
  '/sbin/docker-init',
  '/usr/sbin/docker-init',
];

/** Afterwards the workers' blobs include those of the `wanted` chunks that either side has. */
export async function readChanges(
  workers: Workers,
  request: DiffRequest,
  wanted: ReadonlySet<BlobId>,
): Promise<FileChange[]> {
  const { snapshot, to, boundaryId } = request;
  const reader = new SideReader(workers, wanted);
  const pairs: [Domain, () => Promise<Side>, () => Promise<Side>][] = [];
  for (const domain of snapshot.domains) {
    if (domain.kind === 'none' || (boundaryId ?? domain.boundaryId) !== domain.boundaryId) continue;
    const readBefore = (): Promise<Side> => reader.readSaved(snapshot, domain);
    const other =
      to?.domains.find((each) => each.boundaryId === domain.boundaryId) ??
      to?.domains.find((each) => isNamedAlike(each, domain));
    if (!to) pairs.push([domain, readBefore, await reader.openPresent(snapshot, domain)]);
    else if (other && other.kind !== 'none')
      pairs.push([domain, readBefore, () => reader.readSaved(to, other)]);
  }
  if (to && pairs.length === 0) throw badInput('to', 'The two snapshots have nothing in common to compare.');

  const changes: FileChange[][] = [];
  for (const [domain, readBefore, readAfter] of pairs)
    changes.push(await compareSides(workers, request, domain, await readBefore(), await readAfter()));
  return changes.flat();
}

/** A replaced container or a recreated volume has another id. */
function isNamedAlike(a: Domain, b: Domain): boolean {
  return (
    a.kind === b.kind &&
    a.title === b.title &&
    ('runtimeId' in a && a.runtimeId) === ('runtimeId' in b && b.runtimeId)
  );
}

async function compareSides(
  { blobs }: Workers,
  { snapshot, to, include, exclude }: DiffRequest,
  { kind, boundaryId }: Domain,
  before: Side,
  after: Side,
): Promise<FileChange[]> {
  // What only one of two snapshots left out has not changed.
  const matchers =
    to && kind !== 'container' ? [snapshot, to].map((each) => createMatcher(each.exclude ?? [])) : [];
  const changes = (await listChanges(blobs, before.root, after.root, { include, exclude }))
    .map((change) => ({ ...change, boundaryId, isDirectory: isDirectory(change.after ?? change.before) }))
    .filter(
      (change) =>
        !matchers.some((matches) => change.path !== '' && matches?.(change.path, change.isDirectory)),
    )
    .map((change) => ({
      ...change,
      path: kind === 'container' ? `/${formatPath(change.path)}` : formatPath(change.path) || '.',
    }));
  return kind === 'container'
    ? withoutEnginePaths(changes, [...ENGINE_PATHS, ...before.mountTargets, ...after.mountTargets])
    : changes;
}

function withoutEnginePaths(all: readonly FileChange[], enginePaths: readonly string[]): FileChange[] {
  const changes = all.filter(({ path }) => path !== '/' && !enginePaths.some((each) => isWithin(each, path)));
  // A directory that exists only as the parent of a mount point was also created by the engine.
  const isMountParent = (change: FileChange): boolean =>
    change.isDirectory &&
    change.kind !== 'updated' &&
    enginePaths.some((each) => isWithin(change.path, each));
  return changes.filter(
    (each) =>
      !isMountParent(each) ||
      changes.some((other) => !isMountParent(other) && isWithin(each.path, other.path)),
  );
}
