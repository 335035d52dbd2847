// Deletes what Portolan created and no longer needs. Only a record, or a name that Portolan gave, is proof of ownership.
import { nullIfPortolanError } from '../../model/errors.js';
import { helperNameOf } from '../access/helpers.js';
import { engineSnapshotName, rebuilderOf, snapshotDriverOf, type SnapshotContext } from '../context.js';
import { removeLeftoverForks } from '../forks/remove.js';
import { isStoredByEngine, isUnfinished, type Snapshot } from '../records.js';
import { removeOldCopy } from '../repository/migration.js';

const MAX_STORED_OPERATIONS = 1000;
/** An engine snapshot that a crash interrupted may still be running in the engine. */
const GRACE_MS = 10 * 60_000;

export class GarbageCollector {
  /** The deleted snapshots whose manifests this process has removed. */
  readonly #purged = new Set<string>();

  constructor(readonly context: SnapshotContext) {}

  /** `isIdle` says that no operation is running, so no snapshot is being created or read. */
  async sweep(isIdle: () => boolean): Promise<void> {
    const { records, repository } = this.context;
    const operations = records.all('operation');
    const unfinished = operations.filter(isUnfinished);
    const needed = new Set(unfinished.flatMap(({ snapshotId, undoId }) => [snapshotId, undoId]));
    const isObsolete = ({ status, expiresAt }: Snapshot): boolean =>
      status === 'making' ? isIdle() : status === 'ready' && Date.parse(expiresAt ?? '') <= Date.now();
    const obsolete = records
      .all('snapshot')
      .filter((each) => isObsolete(each) && !needed.has(each.id) && !records.openForkOf(each.id));
    // In memory first, so that no restore starts from one, and since the write would fail while the disk is full.
    for (const snapshot of obsolete) records.setInMemory({ ...snapshot, status: 'deleted' });

    const deleted = records.all('snapshot').filter(({ status }) => status === 'deleted');
    for (const { id } of deleted.filter((each) => !this.#purged.has(each.id))) {
      await repository.manifests.remove(id);
      await removeOldCopy(this.context.oldCopiesDir, id);
      this.#purged.add(id);
      repository.hasGarbage = true;
    }
    try {
      await repository.prune();
    } finally {
      if (obsolete.length > 0)
        await records.put(...obsolete.map((each) => ({ ...each, status: 'deleted' }) as const));
      await removeOrphanedHelpers(this.context);
    }
    await removeLeftoverForks(this.context, isIdle);
    repository.dropIndexIfIdle();
    await this.#removeUnusedImages(isIdle);

    // The record is what makes a restarted server prune again.
    const gone = (await this.#deleteEngineSnapshots(deleted)).filter(() => !repository.hasGarbage);
    const oldOperations = operations
      .slice(0, -MAX_STORED_OPERATIONS)
      .filter((each) => !unfinished.includes(each));
    await records.drop([...gone, ...oldOperations.map(({ id }) => id)]);
    for (const id of gone) this.#purged.delete(id);
  }

  /** Returns the ids of those that their engines have nothing more of. An engine snapshot remains while it is in use. */
  async #deleteEngineSnapshots(deleted: readonly Snapshot[]): Promise<string[]> {
    const { context } = this;
    const engineSnapshots = deleted.flatMap(({ id, domains }) =>
      domains
        .filter(isStoredByEngine)
        .map((domain) => ({ id, runtimeId: domain.runtimeId, name: engineSnapshotName(id, domain) })),
    );
    const undeleted = new Set<string>();
    for (const runtimeId of new Set(engineSnapshots.map((each) => each.runtimeId))) {
      const names = engineSnapshots.filter((each) => each.runtimeId === runtimeId).map(({ name }) => name);
      const deleteNamed = async (): Promise<string[]> =>
        snapshotDriverOf(context, runtimeId).deleteSnapshots(names);
      const remaining = await deleteNamed().catch(nullIfPortolanError);
      for (const name of remaining ?? (context.changelog.graph.get(runtimeId) ? names : []))
        undeleted.add(name);
    }
    const mayStillAppear = ({ sizeBytes, createdAt }: Snapshot): boolean =>
      sizeBytes === null && Date.now() - Date.parse(createdAt) < GRACE_MS;
    return deleted
      .filter(
        (each) =>
          !engineSnapshots.some(
            ({ id, name }) => id === each.id && (undeleted.has(name) || mayStillAppear(each)),
          ),
      )
      .map(({ id }) => id);
  }

  /** A running restore may be about to use one. */
  async #removeUnusedImages(isIdle: () => boolean): Promise<void> {
    const { context } = this;
    const { graph } = context.changelog;
    for (const { runtimeId, facts } of graph.ofType('container-image'))
      for (const tag of facts.tags.filter((each) => context.helpers.isOwnImageTag(each))) {
        const isUsed = graph
          .ofType('container-instance')
          .some((each) => !each.missing && each.facts.imageId === facts.imageId);
        const remove = async (): Promise<unknown> => rebuilderOf(context, runtimeId ?? '').images.remove(tag);
        if (!isUsed && isIdle()) await remove().catch(nullIfPortolanError);
      }
  }
}

/** False if one could not be removed. */
export async function removeOrphanedHelpers(context: SnapshotContext): Promise<boolean> {
  const { graph } = context.changelog;
  const all = [...graph.ofType('container-instance'), ...graph.ofType('container-volume')];
  let areGone = true;
  for (const helper of all.filter(
    (each) => context.helpers.isOrphaned(each) && context.watchers.isConnected(each.runtimeId ?? ''),
  )) {
    const remove = async (): Promise<true> => {
      await snapshotDriverOf(context, helper.runtimeId).removeHelper?.(helperNameOf(helper) ?? '');
      return true;
    };
    if (!(await remove().catch(nullIfPortolanError))) areGone = false;
  }
  return areGone;
}
