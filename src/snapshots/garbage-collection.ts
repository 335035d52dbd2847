// Clears away what Portolan made and no longer needs. Only what a record or a helper's name says is its own.
import { rm } from 'node:fs/promises';
import { PortolanError } from '../model/errors.js';
import { helperNameOf } from './helpers.js';
import { isCapturedVolume, isContainer, isUnfinished, type Snapshot } from './records.js';
import { engineSnapshotName, directoryOf, snapshotDriverOf, type SnapshotContext } from './context.js';

const UNDOS_PER_BOUNDARY = 3;
const KEPT_OPERATIONS = 1000;
/** A commit that a crash cut short may still be going on in the engine. */
const GRACE_MS = 10 * 60_000;

/** `isIdle` says that no operation runs, so that no snapshot is being made or read. */
export async function sweep(context: SnapshotContext, isIdle: boolean): Promise<void> {
  const { records } = context;
  const operations = records.all('operation');
  const open = operations.filter(isUnfinished);
  const needed = new Set(open.flatMap(({ snapshotId, undoId }) => [snapshotId, undoId]));
  const abandoned = records.all('snapshot').filter(({ status }) => status === 'making' && isIdle);
  const spent = [...abandoned, ...surplusUndos(records.readySnapshots())].filter(({ id }) => !needed.has(id));
  // The copies go before their record changes, since a full disk takes no write.
  for (const { id } of abandoned.filter((each) => spent.includes(each)))
    await rm(directoryOf(context, id), { recursive: true, force: true });
  if (spent.length > 0)
    await records.put(...spent.map((snapshot) => ({ ...snapshot, status: 'deleted' }) as const));

  await removeHelpers(context);
  await records.drop([
    ...(await clearDeleted(context)),
    ...operations.slice(0, -KEPT_OPERATIONS).flatMap((each) => (open.includes(each) ? [] : each.id)),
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

/** Gives those of which nothing is left. A capture stays for as long as a container is made from it. */
async function clearDeleted(context: SnapshotContext): Promise<string[]> {
  const deleted = context.records.all('snapshot').filter(({ status }) => status === 'deleted');
  for (const { id } of deleted) await rm(directoryOf(context, id), { recursive: true, force: true });

  const captures = deleted.flatMap(({ id, domains }) =>
    domains
      .filter((domain) => isContainer(domain) || isCapturedVolume(domain))
      .map((domain) => ({ id, runtimeId: domain.runtimeId, name: engineSnapshotName(id, domain) })),
  );
  const left = new Set<string>();
  for (const runtimeId of new Set(captures.map((each) => each.runtimeId))) {
    const names = captures.filter((each) => each.runtimeId === runtimeId).map(({ name }) => name);
    const remaining = await unlessUnreachable(async () =>
      snapshotDriverOf(context, runtimeId).deleteSnapshots(names),
    );
    for (const name of remaining ?? (context.changelog.graph.get(runtimeId) ? names : [])) left.add(name);
  }
  const mayStillCome = ({ sizeBytes, createdAt }: Snapshot): boolean =>
    sizeBytes === null && Date.now() - Date.parse(createdAt) < GRACE_MS;
  return deleted
    .filter(
      (each) => !mayStillCome(each) && !captures.some(({ id, name }) => id === each.id && left.has(name)),
    )
    .map(({ id }) => id);
}

async function removeHelpers(context: SnapshotContext): Promise<void> {
  const { graph } = context.changelog;
  const all = [...graph.ofType('container-instance'), ...graph.ofType('container-volume')];
  for (const helper of all.filter((each) => context.helpers.isLeftOver(each))) {
    await unlessUnreachable(async () =>
      snapshotDriverOf(context, helper.runtimeId).removeHelper?.(helperNameOf(helper) ?? ''),
    );
  }
}

function unlessUnreachable<T>(work: () => Promise<T>): Promise<T | undefined> {
  return work().catch((error: unknown) => {
    if (error instanceof PortolanError) return undefined;
    throw error;
  });
}
