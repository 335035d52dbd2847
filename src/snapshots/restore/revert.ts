// Reverts a restore that failed or crashed. It needs only the journal, and can be repeated.
import { isSameContainer, type ContainerConfig } from '../../engines/snapshot-driver.js';
import { hasCode, messageOf } from '../../model/errors.js';
import { withWorkers, type Workers } from '../access/workers.js';
import { volumeOf } from '../affected-resources.js';
import { syncNewResources } from '../capture/plan.js';
import { findActiveUsers } from '../container-configs.js';
import { readMergedTree } from '../container-files.js';
import { rebuilderOf, snapshotDriverOf, type SnapshotContext } from '../context.js';
import { hasEngineSnapshot } from '../engine-snapshots.js';
import type { Task } from '../operations/task.js';
import {
  isContainer,
  isStorage,
  usesEngineSnapshot,
  type ContainerDomain,
  type Snapshot,
  type Swap,
} from '../records.js';
import type { Owners } from '../repository/manifests.js';
import { readManifest } from '../repository/read-manifest.js';
import { transferResource } from './finish.js';
import { temporaryName } from './holds.js';
import { inStartOrder, Journal } from './journal.js';
import { Recreator } from './recreate.js';
import { saveFoundState, writeDomains, type DomainWrite } from './writes.js';

export async function revertRestore(context: SnapshotContext, task: Task): Promise<void> {
  const journal = new Journal(context, task);
  const { phase, undoId } = journal.state;
  // With a full disk this cannot be stored, and the containers must still be restarted.
  await journal.update({ isReverting: true }).catch((error: unknown) => {
    // If only the database's reply was lost, the stored journal may say `starting`, and a restart would finish it.
    if (phase === 'starting' || (phase === 'swapping' && hasCode(error, 'DATABASE_UNAVAILABLE'))) throw error;
  });
  task.step('Putting everything back');
  const undo = context.records.readySnapshot(undoId);
  await journal.stop(
    journal.recreated.flatMap(({ domain: { runtimeId }, newId }) =>
      newId ? [{ runtimeId, containerId: newId, state: 'stopped' }] : [],
    ),
  );

  if (undo && phase !== 'building' && phase !== 'saving') {
    await addNewUsers(journal, undo);
    await journal.stop(journal.interrupted);
    // It is only paused, and would go on with files that have been replaced. The new container keeps its volumes alive.
    for (const { runtimeId, containerId, isEphemeral } of journal.interrupted)
      if (isEphemeral) await rebuilderOf(context, runtimeId).remove(containerId);
    const isComplete = await withWorkers(context, (workers) => writeUndo(workers, journal, undo));
    // The storage is as it was. Once the containers run, it must not be written again.
    await journal.update({ phase: 'saving', keepsUndo: !isComplete });
  }
  for (const swap of journal.recreated.toReversed()) {
    const [driver, rebuilder] = [
      snapshotDriverOf(context, swap.domain.runtimeId),
      rebuilderOf(context, swap.domain.runtimeId),
    ];
    await rebuilder.remove(swap.newId ?? temporaryName(task.operation, swap, 'new'));
    const old = swap.old && (await driver.readContainerConfig(swap.old.containerId));
    if (old?.name.includes('-portolan-old-'))
      await rebuilder.rename(old.containerId, undoDomainOf(undo, swap)?.title ?? swap.name);
  }
  if (phase !== 'building') for (const each of inStartOrder(journal.interrupted)) await journal.resume(each);

  let isUndoNeeded = journal.state.keepsUndo ?? false;
  for (const swap of journal.state.swaps)
    if (undo && (await recoverIfGone(journal, undo, swap))) isUndoNeeded = true;
  const undoRecord = isUndoNeeded ? undefined : context.records.get('snapshot', undoId);
  await journal.close(
    isUndoNeeded ? {} : { undoId: null },
    ...(undoRecord ? [{ ...undoRecord, status: 'deleted' } as const] : []),
  );
}

/** Since a crash, other containers may have been started on the storage. They are stopped for the revert too. */
async function addNewUsers(journal: Journal, { domains }: Snapshot): Promise<void> {
  await syncNewResources(journal.context);
  const known = [
    ...journal.interrupted.map(({ containerId }) => containerId),
    ...journal.state.swaps.map(({ newId }) => newId),
  ];
  const users = (await findActiveUsers(journal.context, domains, false)).filter(
    ({ config }) => !config.whyNotStopped && !known.includes(config.containerId),
  );
  if (users.length > 0)
    await journal.update({
      bystanders: [...journal.state.bystanders, ...users.map(({ interrupted }) => interrupted)],
    });
}

function undoDomainOf(undo: Snapshot | undefined, swap: Swap): ContainerDomain | undefined {
  return undo?.domains
    .filter(isContainer)
    .find(({ boundaryId }) => boundaryId === (swap.undoBoundaryId ?? swap.domain.boundaryId));
}

/** Others may have written since, so the present state is saved first. False if something has been removed meanwhile. */
async function writeUndo(workers: Workers, { task, state }: Journal, undo: Snapshot): Promise<boolean> {
  const { context } = workers;
  const writes: DomainWrite[] = [];
  const [configs, owners] = [new Map<string, ContainerConfig>(), new Map<string, Owners | undefined>()];
  const gone: string[] = [];

  for (const domain of undo.domains.filter(isStorage)) {
    const manifest = usesEngineSnapshot(domain) ? null : await readManifest(context, undo.id, domain);
    const exists =
      domain.kind === 'volume' ? volumeOf(context, domain) : await context.host.files.stat(domain.place.path);
    if (exists) writes.push({ domain, presentId: domain.boundaryId, tree: manifest?.tree });
    else gone.push(domain.title);
    owners.set(domain.boundaryId, manifest?.owners);
  }
  for (const domain of state.swaps.flatMap((swap) => (swap.isInPlace && undoDomainOf(undo, swap)) || [])) {
    const { config, tree } = await readManifest<ContainerConfig>(context, undo.id, domain);
    const current = await snapshotDriverOf(context, domain.runtimeId).readContainerConfig(config.containerId);
    if (
      current &&
      isSameContainer(config, current) &&
      (tree || (await hasEngineSnapshot(context, undo.id, domain)))
    ) {
      writes.push({ domain, presentId: domain.boundaryId, tree });
      configs.set(domain.boundaryId, current);
    } else gone.push(domain.title);
  }
  const domains = writes.map(({ domain }) => domain);
  // A new container that has run is about to be removed, with whatever it has written.
  for (const { domain, newId } of state.swaps.filter(({ isInPlace }) => !isInPlace)) {
    const config = newId && (await snapshotDriverOf(context, domain.runtimeId).readContainerConfig(newId));
    if (!config || !config.startedAt) continue;
    domains.push(domain);
    configs.set(domain.boundaryId, config);
  }
  for (const title of gone)
    task.warn(
      'not_covered',
      `${title} was not put back, since it or its copy has been removed. The snapshot ${undo.id} is kept.`,
    );
  if (domains.length > 0)
    await writeDomains(
      await saveFoundState(workers, task, { ...undo, domains }, configs, owners),
      undo.id,
      writes,
    );
  return gone.length === 0;
}

/** True if the undo is now the only copy of the old container. One that the restore itself removed is recreated from it. */
async function recoverIfGone({ context, task }: Journal, undo: Snapshot, swap: Swap): Promise<boolean> {
  const domain = undoDomainOf(undo, swap);
  const driver = snapshotDriverOf(context, swap.domain.runtimeId);
  if (
    !domain ||
    !swap.old ||
    driver.restorer.kind !== 'rebuild' ||
    (await driver.readContainerConfig(swap.old.containerId))
  )
    return false;
  if (!swap.old.isEphemeral || (await driver.readContainerConfig(domain.title))) return true;
  try {
    const manifest = await readManifest<ContainerConfig>(context, undo.id, domain);
    const newId = await withWorkers(context, async (workers) => {
      if (!manifest.tree) throw new Error('The undo has no files of it.');
      const merged = await readMergedTree(workers, manifest, manifest.tree);
      return new Recreator(workers, task).create(
        { runtimeId: domain.runtimeId, manifest, merged },
        domain.title,
        [],
      );
    });
    await driver.setRunState(newId, swap.old.state);
    await transferResource(context, { ...swap, domain, newId });
  } catch (error) {
    task.warn(
      'not_restored',
      `${domain.title} is in the snapshot ${undo.id}, but could not be recreated: ${messageOf(error)}`,
    );
  }
  return true;
}
