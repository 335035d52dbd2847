// The last steps of a restore. They need only the journal, and can be repeated after a crash.
import { refreshEntry } from '../../files/refresh.js';
import { PortolanError } from '../../model/errors.js';
import { isA } from '../../model/resource.js';
import { resumeProcesses } from '../memory.js';
import { closeSandbox } from '../open-sandboxes.js';
import { rebuilderOf, type SnapshotContext } from '../context.js';
import type { Task } from '../operations/task.js';
import type { RestoreJournal, Swap } from '../records.js';
import { inStartOrder, Journal } from './journal.js';

/** True if a restore that crashed at this point must be finished, and not reverted. */
export function mustRollForward({ phase, isReverting }: RestoreJournal): boolean {
  return phase === 'finishing' || (phase === 'starting' && !isReverting);
}

export async function finishRestore(context: SnapshotContext, task: Task): Promise<void> {
  const journal = new Journal(context, task);
  const { phase, swaps, bystanders, closes, undoId } = journal.state;
  // Podman does not remove a container before those that depend on it.
  const replaced = inStartOrder(journal.recreated.flatMap(({ old }) => old ?? [])).toReversed();
  if (phase === 'starting') {
    task.step('Starting');
    // An engine that restarts also starts an old container whose policy is `always`.
    await journal.stop(replaced);
    for (const { runtimeId, containerId, isEphemeral } of replaced)
      if (isEphemeral) await rebuilderOf(context, runtimeId).remove(containerId);
    for (const each of inStartOrder([...swaps, ...bystanders]))
      if (!('domain' in each)) await journal.resume(each);
      else if (!each.resumesMemory)
        await journal.start(each.domain.runtimeId, each.newId ?? '', each.newState);
      else await resumeProcesses(context, task, each.domain.runtimeId, each.newId ?? '');
    await journal.update({ phase: 'finishing' });
  }

  task.step('Cleaning up');
  for (const { runtimeId, containerId } of replaced)
    await rebuilderOf(context, runtimeId).remove(containerId);
  for (const swap of swaps) await transferResource(context, swap);
  for (const { boundaryId } of context.records.get('snapshot', undoId)?.domains ?? []) {
    const directory = context.changelog.graph.get(boundaryId);
    if (isA(directory, 'fs-directory') && directory.missing) await refreshEntry(context, directory);
  }
  const sandbox = context.records.get('sandbox', closes);
  await journal.close(
    { status: 'succeeded', step: 'Done', error: null },
    ...(sandbox ? closeSandbox(context, sandbox, 'rolled_back') : []),
  );
}

/** Gives the saved container's resource to the container that now stands for it, in one revision. */
export async function transferResource(
  { watchers }: SnapshotContext,
  { domain, newId, isInPlace }: Swap,
): Promise<void> {
  const { sync } = watchers.connectionTo(domain.runtimeId);
  if (!isInPlace) await Promise.all([sync.readCollection('images'), sync.readCollection('networks')]);
  await watchers.holds.transferResource(domain.boundaryId, newId ?? '', () => sync.readReleased(newId ?? ''));
  const failure = sync.failureOf(newId ?? '');
  if (failure) throw new PortolanError('ENGINE_UNREACHABLE', failure);
  // Throws if the connection ended during the read, which then wrote nothing.
  watchers.connectionTo(domain.runtimeId);
}
