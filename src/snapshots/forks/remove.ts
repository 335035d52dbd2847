// Removes forks. A fork's directory is created first and removed last, so it shows that something of the fork may be left.
import { readdir, rm, rmdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { hostSpace } from '../../derive/mount-mappings.js';
import { nullIfNotThere } from '../../engines/local-host.js';
import { dependentsOfType, retainedOfType } from '../../graph/traversal.js';
import { PortolanError } from '../../model/errors.js';
import { FORK_LABEL } from '../../model/forks.js';
import { labelValue } from '../../model/resource.js';
import { unregister } from '../../registry/registration.js';
import { LiveTree } from '../access/live-tree.js';
import { withWorkers } from '../access/workers.js';
import { rebuilderOf, type SnapshotContext } from '../context.js';
import { explainFailure } from '../operations/task.js';
import type { AnyRecord, Sandbox } from '../records.js';
import { hostForksDirOf, isInForkCopies } from './paths.js';

/** A fork's changes reach the original only through its parent. */
export function checkNoOpenChild({ records }: SnapshotContext, { id }: Sandbox): void {
  const children = records
    .all('sandbox')
    .filter(({ state, parentId }) => state === 'open' && parentId === id);
  if (children.length > 0)
    throw new PortolanError(
      'CONFLICT',
      `Its own forks could then not be applied. Discard them first: ${children.map((each) => each.id).join(' ')}.`,
    );
}

/** The records that close it. Its snapshots expire at once. */
export function discardedRecordsOf({ records }: SnapshotContext, sandbox: Sandbox): AnyRecord[] {
  const own = records
    .readySnapshots()
    .filter(({ id, sandboxId }) => sandboxId === sandbox.id || id === sandbox.fork?.appliedId);
  const expiresAt = new Date().toISOString();
  return [{ ...sandbox, state: 'discarded' }, ...own.map((snapshot) => ({ ...snapshot, expiresAt }))];
}

/** It can be repeated. `containerIds` are those of its containers that may have been renamed. */
export async function removeFork(
  context: SnapshotContext,
  forkId: string,
  runtimeId: string,
  containerIds: readonly string[],
): Promise<void> {
  if (context.changelog.graph.get(runtimeId))
    await removeFromEngine(context, forkId, runtimeId, containerIds);
  await unregisterCopies(context, forkId);
  const directory = join(context.forksDir, forkId);
  for (const name of (await readdir(directory).catch(nullIfNotThere)) ?? []) {
    // The worker can also remove other users' files, and trees of any depth.
    const path = posix.join(hostForksDirOf(context) ?? '', forkId, name);
    const source = {
      kind: 'directory',
      title: path,
      path,
      space: hostSpace(context.host.name),
      owners: 'host',
      exclude: [],
    } as const;
    await withWorkers(context, async (workers) => (await LiveTree.open(workers, source)).removeEntries());
    await rmdir(join(directory, name));
  }
  await rm(directory, { recursive: true, force: true });
}

async function removeFromEngine(
  context: SnapshotContext,
  forkId: string,
  runtimeId: string,
  containerIds: readonly string[],
): Promise<void> {
  await rebuilderOf(context, runtimeId).forker.remove(forkId, containerIds);
  const { sync } = context.watchers.connectionTo(runtimeId);
  const shown = dependentsOfType(context.changelog.graph, runtimeId, 'container-instance').filter(
    ({ facts }) => labelValue(facts.labels, FORK_LABEL) === forkId,
  );
  await Promise.all(shown.map(({ facts }) => sync.readContainer(facts.containerId ?? '')));
  await Promise.all([sync.readCollection('volumes'), sync.readCollection('networks')]);
}

async function unregisterCopies(context: SnapshotContext, forkId: string): Promise<void> {
  const copies = retainedOfType(context.changelog.graph, 'fs-directory').filter(
    ({ runtimeId, facts }) =>
      runtimeId === null && context.host.is(facts.host) && isInForkCopies(context, forkId, facts.path),
  );
  if (copies.length === 0) return;
  await context.changelog.write((draft) => {
    for (const { id } of copies) {
      const copy = draft.get(id);
      if (copy?.origin === 'registered') unregister(draft, copy);
    }
  });
}

/** Removes what is left of discarded forks, and of those whose creation failed. Only a record is proof of either. */
export async function removeLeftoverForks(context: SnapshotContext, isIdle: () => boolean): Promise<void> {
  const { records, changelog, forksDir } = context;
  const onDisk = new Set(await readdir(forksDir).catch(nullIfNotThere));
  const failed = records
    .all('operation')
    .flatMap(({ status, forks }) => (status === 'failed' && forks) || []);
  // An engine may finish a call of a server that was killed after the next one has cleaned up.
  const types =
    failed.length > 0 ? (['container-instance', 'container-volume', 'container-network'] as const) : [];
  const onEngines = new Set(
    types.flatMap((type) =>
      changelog.graph
        .ofType(type)
        .flatMap(({ missing, facts }) => (!missing && labelValue(facts.labels, FORK_LABEL)) || []),
    ),
  );
  const leftovers = [
    ...failed.flatMap(({ ids, runtimeId }) =>
      ids
        .filter((id) => !records.get('sandbox', id) && (onDisk.has(id) || onEngines.has(id)))
        .map((id) => ({ id, runtimeId })),
    ),
    ...records
      .all('sandbox')
      .flatMap(({ id, state, fork }) =>
        fork && state === 'discarded' && onDisk.has(id) ? { id, ...fork } : [],
      ),
  ];
  for (const { id, runtimeId } of leftovers)
    if (isIdle()) await removeFork(context, id, runtimeId, []).catch(ignoreExpected);
}

/** Such as an engine that is away, or a volume that something else has mounted. The next sweep tries again. */
function ignoreExpected(error: unknown): void {
  if (!explainFailure(error)) throw error;
}
