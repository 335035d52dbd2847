// Brings what a fork changed in its directories to the originals. It is a restore whose trees are merged from the present
// ones, so it has the same journal and undo.
import { isDeepStrictEqual } from 'node:util';
import { PortolanError } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import { newSnapshot } from '../capture/capture.js';
import { takeSnapshot } from '../capture/take-snapshot.js';
import { newExpiry, type SnapshotContext } from '../context.js';
import { branchNameOf } from '../git/branch.js';
import { withForkCommits } from '../git/commits.js';
import type { Task } from '../operations/task.js';
import { checkNoOverlappingSandbox } from '../open-sandboxes.js';
import type { Owners } from '../repository/manifests.js';
import { formatPaths, toBytes } from '../trees/paths.js';
import { isFork, type DirectoryDomain, type Fork, type Snapshot } from '../records.js';
import { readManifest } from '../repository/read-manifest.js';
import { runRestore } from '../restore/restore.js';
import type { DirectoryEntry } from '../trees/entry.js';
import { isGitName, mergeTrees, type Merge } from '../trees/merge.js';
import { parsePatterns } from '../trees/patterns.js';
import { checkMountSources } from './mount-sources.js';

export interface DirectoryPair {
  readonly original: DirectoryDomain;
  readonly copy: DirectoryDomain;
}

/** An open fork, with the snapshot that it came from and its own base. */
export interface OpenFork {
  readonly sandbox: Fork;
  readonly origin: Snapshot;
  readonly base: Snapshot;
}

/** Rejects if there is nothing to apply, or it may not be applied now. */
export function directoryPairsOf(
  context: SnapshotContext,
  { sandbox, origin, base }: OpenFork,
): DirectoryPair[] {
  const pairs = sandbox.fork.directories.flatMap(({ originalId, copyId }) => {
    const original = origin.domains.find(({ boundaryId }) => boundaryId === originalId);
    const copy = base.domains.find(({ boundaryId }) => boundaryId === copyId);
    return original?.kind === 'directory' && copy?.kind === 'directory' ? [{ original, copy }] : [];
  });
  if (pairs.length === 0)
    throw new PortolanError(
      'UNSUPPORTED',
      'The fork has no copy of a host directory, and only those are applied.',
    );
  const inGit = pairs.find(({ original }) => toBytes(original.place.path).split('/').some(isGitName));
  if (inGit)
    throw new PortolanError(
      'UNSUPPORTED',
      `${inGit.original.title} is in a .git, to which nothing is applied.`,
    );
  if (context.records.get('sandbox', origin.sandboxId)?.state === 'discarded')
    throw new PortolanError(
      'NOT_FOUND',
      'The fork that it came from has been discarded, so there is nothing to apply it to.',
    );
  checkNoOverlappingSandbox(
    context,
    pairs.map(({ original }) => original),
    origin.sandboxId,
  );
  return pairs;
}

export interface ForkMerge extends Merge {
  /** The branches that the original gets. */
  readonly branches: readonly string[];
}

/** `present` and `theirs` are the original and the copy as they are now. */
export async function mergeDirectory(
  workers: Workers,
  { sandbox, origin }: OpenFork,
  { original, copy }: DirectoryPair,
  present: DirectoryEntry,
  theirs: DirectoryEntry,
  exclude: readonly string[],
): Promise<ForkMerge> {
  const { context, blobs } = workers;
  const base = await readTree(context, origin.id, original);
  const applied = context.records.readySnapshot(sandbox.fork.appliedId ?? null);
  const merged = applied && (await readTree(context, applied.id, copy));
  // Whoever applies an unchanged fork again wants all of it.
  const onlyNewChanges =
    !sandbox.fork.wasRestored &&
    merged?.listing !== theirs.listing &&
    isDeepStrictEqual(applied?.exclude ?? [], exclude);
  const merge = await mergeTrees(blobs, { base, theirs, ours: present, merged }, { exclude, onlyNewChanges });
  if (merge.conflicts.length > 0) return { ...merge, branches: [] };
  await checkMountSources(workers, original, present, merge.tree);
  if (original.strategy !== 'git_worktree') return { ...merge, branches: [] };
  const transfer = { base, fork: theirs, branch: branchNameOf(sandbox.id), path: original.place.path };
  return { ...merge, ...(await withForkCommits(workers, merge.tree, transfer)) };
}

async function readTree(
  context: SnapshotContext,
  snapshotId: string,
  domain: DirectoryDomain,
): Promise<DirectoryEntry> {
  const { tree } = await readManifest(context, snapshotId, domain);
  if (tree) return tree;
  throw new PortolanError('NOT_FOUND', `The snapshot has no files of ${domain.title}.`);
}

/** Call it before a restore. */
export async function markRestoredOriginals(
  { records }: SnapshotContext,
  { domains }: Snapshot,
): Promise<void> {
  const isRestored = (originalId: string): boolean =>
    domains.some(({ boundaryId }) => boundaryId === originalId);
  const forks = records
    .all('sandbox')
    .filter(isFork)
    .filter(
      ({ state, fork }) =>
        state === 'open' &&
        fork.appliedId &&
        !fork.wasRestored &&
        fork.directories.some(({ originalId }) => isRestored(originalId)),
    );
  if (forks.length > 0)
    await records.put(...forks.map((each) => ({ ...each, fork: { ...each.fork, wasRestored: true } })));
}

export interface ApplyOptions {
  readonly force: boolean;
  /** Also has the patterns of the fork's base. */
  readonly exclude: readonly string[];
}

export function excludeOf({ base }: OpenFork, patterns: readonly string[] | null | undefined): string[] {
  return [...(base.exclude ?? []), ...parsePatterns(patterns, 'exclude')];
}

export async function applyFork(
  context: SnapshotContext,
  task: Task,
  fork: OpenFork,
  { force, exclude }: ApplyOptions,
): Promise<void> {
  const { sandbox, origin, base } = fork;
  const pairs = directoryPairsOf(context, fork);
  const owners = new Map<string, Owners | undefined>();
  for (const { copy } of pairs)
    owners.set(copy.boundaryId, (await readManifest(context, base.id, copy)).owners);
  // It is garbage unless the apply succeeds.
  const applied = await takeSnapshot(
    context,
    task,
    newSnapshot(
      { domains: pairs.map(({ copy }) => copy), warnings: [] },
      {
        label: `What ${sandbox.label ?? sandbox.id} last applied`,
        exclude,
        expiresAt: newExpiry(context),
      },
    ),
    { owners },
  );

  const branches = new Map<string, readonly string[]>();
  const buildTree = async (
    workers: Workers,
    boundaryId: string,
    present: DirectoryEntry,
  ): Promise<DirectoryEntry> => {
    const pair = pairs.find(({ original }) => original.boundaryId === boundaryId);
    if (!pair) return present;
    const { title } = pair.original;
    const merge = await mergeDirectory(
      workers,
      fork,
      pair,
      present,
      await readTree(context, applied.id, pair.copy),
      exclude,
    );
    if (merge.conflicts.length > 0)
      throw new PortolanError(
        'CONFLICT',
        `Both the fork and ${title} have changed ${formatPaths(merge.conflicts)}, so nothing was written. Make them alike, or exclude them.`,
      );
    if (merge.disarmed.length > 0)
      task.warn(
        'not_restored',
        `In ${title}, no device, set-id bit or capability is applied: ${formatPaths(merge.disarmed)}.`,
        boundaryId,
      );
    branches.set(boundaryId, merge.branches);
    task.setInMemory({ branches: [...new Set([...branches.values()].flat())] });
    return merge.tree;
  };
  await runRestore(context, task, origin, {
    selection: new Map(pairs.map(({ original }) => [original.boundaryId, null])),
    force,
    closes: null,
    merge: {
      buildTree,
      undoLabel: `Before applying ${sandbox.label ?? sandbox.id}`,
      recordsOfSuccess: () => {
        const earlier = context.records.readySnapshot(sandbox.fork.appliedId ?? null);
        return [
          applied,
          { ...sandbox, fork: { ...sandbox.fork, appliedId: applied.id, wasRestored: false } },
          ...(earlier ? [{ ...earlier, status: 'deleted' } as const] : []),
        ];
      },
    },
  }).catch((error: unknown) => {
    task.setInMemory({ branches: [] });
    throw error;
  });
}
