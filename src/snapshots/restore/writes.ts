// Writes saved trees and engine snapshots over what is there now.
import type { Workers } from '../access/workers.js';
import { Capture, newSnapshot, type Configs } from '../capture/capture.js';
import { newExpiry } from '../context.js';
import { rewindTo } from '../engine-snapshots.js';
import type { Task } from '../operations/task.js';
import type { ContainerDomain, Snapshot, StorageDomain } from '../records.js';
import type { Owners } from '../repository/manifests.js';
import { settleAll } from '../settle.js';
import { visitDifferences } from '../trees/differences.js';
import { storedSizeOf, type Bytes, type DirectoryEntry, type Entry } from '../trees/entry.js';
import { formatPaths } from '../trees/paths.js';
import { Journal } from './journal.js';
import { waitUntilUnmounted } from './unmounted.js';

export interface DomainWrite {
  /** The domain as the snapshot that is written has it. */
  readonly domain: ContainerDomain | StorageDomain;
  /** Its boundary id in the capture of the present state. */
  readonly presentId: string;
  /** Left out for an engine snapshot. */
  readonly tree?: DirectoryEntry;
  /** An engine fills an empty volume from the image of a container that is created on it. */
  readonly mayBeFilled?: boolean;
}

/** `present` is on disk. It also gets each file that someone saves meanwhile, if that is replaced. */
export async function writeDomains(
  present: Capture,
  snapshotId: string,
  writes: readonly DomainWrite[],
): Promise<void> {
  const { task, workers } = present;
  let bytesTotal = 0;
  const count = (_: unknown, entry: Entry | undefined): void =>
    void (bytesTotal += entry?.type === 'file' ? storedSizeOf(entry) : 0);
  for (const { presentId, tree } of writes)
    if (tree) await visitDifferences(workers.blobs, present.treeOf(presentId), tree, count);
  const meter = task.startMeteredStep(
    `Writing ${writes.map(({ domain }) => domain.title).join(', ')}`,
    bytesTotal || null,
  );
  await settleAll(
    writes.map(async ({ domain, presentId, tree: to, mayBeFilled }) => {
      const live = present.liveTrees.get(presentId);
      if (!to || !live) return;
      const saved = present.treeOf(presentId);
      const from = mayBeFilled && saved.size === 0 ? await live.scan() : saved;
      const onSave = (path: Bytes, entry: Entry): Promise<void> => present.addEntry(presentId, path, entry);
      const skipped = await live.write({ from, to, onUnknown: 'save' }, { meter, onSave });
      if (skipped.length === 0) return;
      const message = `In ${domain.title}, a mount or a directory with new files is in the way of ${formatPaths(skipped)}, and stays.`;
      task.warn('not_restored', message, domain.boundaryId);
    }),
  );
  for (const { domain, tree } of writes)
    if (!tree && domain.kind !== 'directory') await rewindTo(workers.context, snapshotId, domain);
}

/**
 * Takes back what `writeDomains` has just done, wholly or in part. It stores nothing, so it works on a full disk.
 * False if it had to leave a file that someone has written since.
 */
export async function revertWrites(present: Capture, writes: readonly DomainWrite[]): Promise<boolean> {
  let isComplete = true;
  for (const { domain, presentId, tree } of writes) {
    const onSave = (path: Bytes, entry: Entry): Promise<void> => present.addEntry(presentId, path, entry);
    const options = tree && { from: tree, to: present.treeOf(presentId), onUnknown: 'leave' as const };
    const left = options && (await present.liveTrees.get(presentId)?.write(options, { onSave }));
    if (left?.length) isComplete = false;
    if (!tree && domain.kind !== 'directory')
      await rewindTo(present.workers.context, present.snapshot.id, domain);
  }
  return isComplete;
}

/** Saves domains that may have been written since their undo was taken. Their containers must be stopped. */
export async function saveFoundState(
  workers: Workers,
  task: Task,
  { domains, exclude }: Pick<Snapshot, 'domains' | 'exclude'>,
  configs: Configs,
  owners: ReadonlyMap<string, Owners | undefined>,
): Promise<Capture> {
  const { context } = workers;
  const label = 'Found after an interrupted restore';
  const snapshot = newSnapshot({ domains, warnings: [] }, { label, exclude, expiresAt: newExpiry(context) });
  await context.records.put(snapshot);
  const capture = new Capture(workers, task, snapshot);
  await capture.copyAll(configs, owners);
  const journal = new Journal(context, task);
  await waitUntilUnmounted(workers, [...capture.liveTrees.values()], () => journal.stop(journal.interrupted));
  await capture.copyChanges(configs);
  await context.records.put(await capture.save());
  return capture;
}
