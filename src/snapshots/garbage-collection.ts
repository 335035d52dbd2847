// Deletes what Portolan created and no longer needs. Only a record or a helper's name counts as proof of ownership.
import { rm } from 'node:fs/promises';
import { PortolanError } from '../model/errors.js';
import { helperNameOf } from './helpers.js';
import { usesEngineSnapshot, isContainer, isUnfinished, type Snapshot } from './records.js';
import { engineSnapshotName, directoryOf, snapshotDriverOf, type SnapshotContext } from './context.js';

const UNDOS_PER_BOUNDARY = 3;
const MAX_STORED_OPERATIONS = 1000;
/** A commit that a crash interrupted may still be running in the engine. */
const GRACE_MS = 10 * 60_000;

/** `isIdle` means that no operation is running, so no snapshot is being created or read. */
export async function sweep(context: SnapshotContext, isIdle: boolean): Promise<void> {
  const { records } = context;
  const operations = records.all('operation');
  const unfinished = operations.filter(isUnfinished);
  const needed = new Set(unfinished.flatMap(({ snapshotId, undoId }) => [snapshotId, undoId]));
  const abandoned = records.all('snapshot').filter(({ status }) => status === 'making' && isIdle);
  const obsolete = [...abandoned, ...surplusUndos(records.readySnapshots())].filter(
    ({ id }) => !needed.has(id),
  );
  // Delete the copies before updating their record, since that write would fail on a full disk.
  for (const { id } of abandoned.filter((each) => obsolete.includes(each)))
    await rm(directoryOf(context, id), { recursive: true, force: true });
  if (obsolete.length > 0)
    await records.put(...obsolete.map((snapshot) => ({ ...snapshot, status: 'deleted' }) as const));

  await removeHelpers(context);
  await records.drop([
    ...(await purgeDeleted(context)),
    ...operations
      .slice(0, -MAX_STORED_OPERATIONS)
      .flatMap((each) => (unfinished.includes(each) ? [] : each.id)),
  ]);
}

function surplusUndos(snapshots: readonly Snapshot[]): Snapshot[] {
  const newer = new Map<string, number>();
  return snapshots
    .filter(({ isUndo }) => isUndo)
    .toReversed()
    .filter(({ domains }) => {
      const counts = domains.map(({ boundaryId }) => newer.get(boundaryId) ?? 0);
      for (const { boundaryId } of domains) newer.set(boundaryId, (newer.get(boundaryId) ?? 0) + 1);
      return counts.every((count) => count >= UNDOS_PER_BOUNDARY);
    });
}

/** Returns the ids of the fully removed snapshots. An engine snapshot remains while a container is based on it. */
async function purgeDeleted(context: SnapshotContext): Promise<string[]> {
  const deleted = context.records.all('snapshot').filter(({ status }) => status === 'deleted');
  for (const { id } of deleted) await rm(directoryOf(context, id), { recursive: true, force: true });

  const engineSnapshots = deleted.flatMap(({ id, domains }) =>
    domains
      .filter((domain) => isContainer(domain) || usesEngineSnapshot(domain))
      .map((domain) => ({ id, runtimeId: domain.runtimeId, name: engineSnapshotName(id, domain) })),
  );
  const undeleted = new Set<string>();
  for (const runtimeId of new Set(engineSnapshots.map((each) => each.runtimeId))) {
    const names = engineSnapshots.filter((each) => each.runtimeId === runtimeId).map(({ name }) => name);
    const remaining = await ignoringPortolanErrors(async () =>
      snapshotDriverOf(context, runtimeId).deleteSnapshots(names),
    );
    for (const name of remaining ?? (context.changelog.graph.get(runtimeId) ? names : []))
      undeleted.add(name);
  }
  const mayStillBeCommitting = ({ sizeBytes, createdAt }: Snapshot): boolean =>
    sizeBytes === null && Date.now() - Date.parse(createdAt) < GRACE_MS;
  return deleted
    .filter(
      (each) =>
        !mayStillBeCommitting(each) &&
        !engineSnapshots.some(({ id, name }) => id === each.id && undeleted.has(name)),
    )
    .map(({ id }) => id);
}

async function removeHelpers(context: SnapshotContext): Promise<void> {
  const { graph } = context.changelog;
  const all = [...graph.ofType('container-instance'), ...graph.ofType('container-volume')];
  for (const helper of all.filter((each) => context.helpers.isOrphaned(each))) {
    await ignoringPortolanErrors(async () =>
      snapshotDriverOf(context, helper.runtimeId).removeHelper?.(helperNameOf(helper) ?? ''),
    );
  }
}

function ignoringPortolanErrors<T>(work: () => Promise<T>): Promise<T | undefined> {
  return work().catch((error: unknown) => {
    if (error instanceof PortolanError) return undefined;
    throw error;
  });
}
