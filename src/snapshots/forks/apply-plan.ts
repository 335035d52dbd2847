// What applying a fork would do now.
import { LiveTree } from '../access/live-tree.js';
import { storageSourceOf } from '../access/sources.js';
import { withWorkers } from '../access/workers.js';
import type { SnapshotContext } from '../context.js';
import type { FileChange } from '../diff/diff.js';
import { readManifest } from '../repository/read-manifest.js';
import { planRestore, type RestorePlan } from '../restore/plan.js';
import { listChanges } from '../trees/compare.js';
import { isDirectory } from '../trees/entry.js';
import { formatPath } from '../trees/paths.js';
import { directoryPairsOf, mergeDirectory, type OpenFork } from './apply.js';

export interface ApplyPlan {
  /** In the originals. */
  readonly changes: readonly FileChange[];
  readonly conflicts: readonly { readonly boundaryId: string; readonly path: string }[];
  readonly branches: readonly string[];
  readonly restore: RestorePlan;
}

export function planApply(
  context: SnapshotContext,
  fork: OpenFork,
  exclude: readonly string[],
): Promise<ApplyPlan> {
  const [pairs, { origin }] = [directoryPairsOf(context, fork), fork];
  return withWorkers(context, async (workers) => {
    const selection = new Map(pairs.map(({ original }) => [original.boundaryId, null]));
    const restore = await planRestore(workers, origin, selection, { isMerge: true });
    const plans: Omit<ApplyPlan, 'restore'>[] = [];
    try {
      for (const pair of pairs) {
        const { boundaryId } = pair.original;
        const { owners } = await readManifest(context, origin.id, pair.original);
        const original = await LiveTree.open(workers, storageSourceOf(pair.original, origin.exclude, owners));
        const copy = await LiveTree.open(workers, storageSourceOf(pair.copy, exclude, owners));
        const present = await original.scan({ waitsForLargeFiles: false });
        const theirs = await copy.scan({ waitsForLargeFiles: false });
        const { tree, conflicts, branches } = await mergeDirectory(
          workers,
          fork,
          pair,
          present,
          theirs,
          exclude,
        );
        const changes = await listChanges(workers.blobs, present, tree, { exclude: ['/.git'] });
        plans.push({
          changes: changes.map((change) => ({
            ...change,
            boundaryId,
            path: formatPath(change.path) || '.',
            isDirectory: isDirectory(change.after ?? change.before),
          })),
          conflicts: conflicts.map((path) => ({ boundaryId, path: formatPath(path) || '.' })),
          branches,
        });
      }
    } finally {
      context.repository.hasGarbage ||= workers.blobs.hasWritten;
    }
    return {
      changes: plans.flatMap(({ changes }) => changes),
      conflicts: plans.flatMap(({ conflicts }) => conflicts),
      branches: [...new Set(plans.flatMap(({ branches }) => branches))],
      restore,
    };
  });
}
