// A restore, as steps that are written to the journal before they run. Nothing is overwritten until there is a copy of it,
// and a replaced container is removed last, so that each step can be finished or reverted after a crash.
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import { hasCode, PortolanError } from '../../model/errors.js';
import type { LiveTree } from '../access/live-tree.js';
import { withWorkers, type Workers } from '../access/workers.js';
import { Capture, newSnapshot, type Configs } from '../capture/capture.js';
import { findActiveUsers } from '../container-configs.js';
import { newExpiry, rebuilderOf, snapshotDriverOf, type SnapshotContext } from '../context.js';
import type { Task } from '../operations/task.js';
import type { AnyRecord, Domain, Plan, Snapshot, Warning } from '../records.js';
import type { Owners } from '../repository/manifests.js';
import { checkDifferences } from '../trees/differences.js';
import { finishRestore } from './finish.js';
import { temporaryName } from './holds.js';
import { Journal } from './journal.js';
import { writeMemoryImages } from './memory.js';
import { createMissingStorage } from './plan-storage.js';
import { planRestore, type RestorePlan } from './plan.js';
import { Recreator } from './recreate.js';
import type { Selection } from './selection.js';
import { buildRecreation, buildWrites, type TreeMerger } from './targets.js';
import { findMountedLayer, waitUntilUnmounted } from './unmounted.js';
import { revertWrites, saveFoundState, writeDomains, type DomainWrite } from './writes.js';

/** How often a container may be started by something else during the write before the restore gives up. */
const MAX_RESTARTS = 3;

export interface RestoreOptions {
  readonly selection: Selection | null;
  readonly force: boolean;
  /** The id of the sandbox to close when the restore is done. */
  readonly closes: string | null;
  /** Set to write trees that are built from the present ones, in place of the snapshot's. */
  readonly merge?: {
    /** Called before the containers stop, and again after. If it rejects, nothing is written. */
    readonly buildTree: TreeMerger;
    readonly undoLabel: string;
    /** Gives the records to store at the point from which the restore is no longer reverted after a crash. */
    readonly recordsOfSuccess: () => AnyRecord[];
  };
}

export async function runRestore(
  context: SnapshotContext,
  task: Task,
  snapshot: Snapshot,
  options: RestoreOptions,
): Promise<void> {
  const { selection, force, closes, merge } = options;
  await withWorkers(context, async (workers) => {
    task.step('Checking');
    const plan = await planRestore(workers, snapshot, selection, { isMerge: merge !== undefined });
    if (plan.forcedUsers.length > 0 && !force)
      throw new PortolanError(
        'CONFLICT',
        `The storage that would be restored is in use by ${plan.forcedUsers.join(', ')}. Stop that first, or use force to have it stopped and started again.`,
      );
    for (const { code, message, resourceId } of plan.warnings) task.warn(code, message, resourceId);
    const undo = newSnapshot(planUndo(snapshot, plan), {
      label: merge?.undoLabel ?? `Before restoring ${snapshot.label ?? snapshot.id}`,
      isUndo: true,
      // A fork's undos go when it is discarded.
      sandboxId: closes && !context.records.get('sandbox', closes)?.fork ? null : snapshot.sandboxId,
      exclude: snapshot.exclude,
      expiresAt: newExpiry(context),
    });
    await new Restore(workers, task, snapshot, plan, options, undo).run();
    // The helpers are removed while the containers start.
    const stopped = workers.stop();
    await finishRestore(context, task).finally(() => stopped);
  });
}

/** The snapshot's other containers have rows too, so that the undo treats them as the restore did, and needs no force. */
function planUndo({ domains, warnings }: Snapshot, { presentDomains, leftRunning }: RestorePlan): Plan {
  const others = domains
    .filter(
      ({ kind, boundaryId }) =>
        kind === 'container' && !presentDomains.some((each) => each.boundaryId === boundaryId),
    )
    .map(({ boundaryId, title }): Domain => ({
      kind: 'none',
      boundaryId,
      title,
      strategy: 'none',
      mechanism: null,
      reason: 'the restore replaced nothing of it',
    }));
  return {
    domains: [...presentDomains, ...others, ...domains.filter(({ kind }) => kind === 'none')],
    warnings: leftRunning.map(
      (resourceId): Warning =>
        warnings.find((each) => each.code === 'strategy_unavailable' && each.resourceId === resourceId) ?? {
          code: 'strategy_unavailable',
          message: 'A container that a stop would delete goes on running during a restore.',
          resourceId,
        },
    ),
  };
}

class Restore {
  readonly #journal: Journal;
  readonly #undo: Capture;
  readonly #recreator: Recreator;
  readonly #configs: Configs;
  readonly #owners: ReadonlyMap<string, Owners | undefined>;
  /** When each stopped container last started. */
  #startTimes = '';

  constructor(
    readonly workers: Workers,
    readonly task: Task,
    readonly snapshot: Snapshot,
    readonly plan: RestorePlan,
    readonly options: RestoreOptions,
    undo: Snapshot,
  ) {
    this.#journal = new Journal(workers.context, task);
    this.#undo = new Capture(workers, task, undo);
    this.#recreator = new Recreator(workers, task);
    this.#configs = new Map(
      plan.containers.flatMap(({ present }) =>
        present ? [[present.domain.boundaryId, present.config]] : [],
      ),
    );
    this.#owners = new Map(plan.storage.map(({ domain, saved }) => [domain.boundaryId, saved?.owners]));
  }

  /** Up to the point from which a crash is finished, and not reverted. */
  async run(): Promise<void> {
    const [journal, undo, { containers, bystanders }] = [this.#journal, this.#undo, this.plan];
    const swaps = containers.map(({ swap }) => swap);
    await journal.write(
      {
        phase: 'building',
        isReverting: false,
        snapshotId: this.snapshot.id,
        undoId: undo.snapshot.id,
        swaps,
        bystanders,
        closes: this.options.closes,
      },
      undo.snapshot,
    );
    await this.#prepare();

    await journal.update({ phase: 'saving' });
    await this.#stopContainers();
    this.task.step('Saving what has changed meanwhile');
    await undo.copyChanges(this.#configs);
    const [saved, writes] = [
      await undo.save(),
      await buildWrites(this.plan, undo, this.options.merge?.buildTree),
    ];
    await this.#checkNoNewWriter();

    await journal.update({ phase: 'writing' }, saved);
    await this.#createContainers();
    await this.#write(writes);

    await journal.update({ phase: 'swapping' });
    for (const swap of journal.recreated) {
      this.task.step('Swapping containers');
      const rebuilder = rebuilderOf(this.workers.context, swap.domain.runtimeId);
      if (swap.old)
        await rebuilder.rename(swap.old.containerId, temporaryName(this.task.operation, swap, 'old'));
      await rebuilder.rename(swap.newId ?? '', swap.name);
    }
    await journal.update({ phase: 'starting' }, ...(this.options.merge?.recordsOfSuccess() ?? []));
  }

  /** Everything that is slow or may fail, and can be done while the containers run: above all, most of the undo. */
  async #prepare(): Promise<void> {
    const [{ context, blobs }, { plan }, undo] = [this.workers, this, this.#undo];
    await createMissingStorage(
      context,
      plan.storage.map(({ domain }) => domain),
      plan.missingVolumes,
    );
    await undo.copyAll(this.#configs, this.#owners);
    await blobs.flush();
    this.task.step('Checking the snapshot');
    for (const { presentId, tree } of await buildWrites(plan, undo, this.options.merge?.buildTree)) {
      if (!tree) continue;
      await checkDifferences(blobs, undo.treeOf(presentId), tree);
      await undo.liveTrees.get(presentId)?.stage(undo.treeOf(presentId), tree);
    }
    for (const container of plan.containers.filter(({ swap }) => !swap.isInPlace)) {
      this.task.step(`Preparing to recreate ${container.swap.name}`);
      await this.#recreator.prepare(await buildRecreation(container, undo));
    }
    await writeMemoryImages(this.workers, plan.containers);
  }

  async #stopContainers(): Promise<void> {
    this.task.step('Stopping');
    const stop = async (): Promise<void> => {
      await this.#journal.stop(this.#journal.interrupted);
      this.#startTimes = await this.#readStartTimes();
    };
    await stop();
    await waitUntilUnmounted(this.workers, this.#layers(), stop);
  }

  async #checkNoNewWriter(): Promise<void> {
    const { plan, snapshot, workers } = this;
    const unkept = snapshot.domains.filter(({ kind }) => kind === 'none');
    const writer = (await findActiveUsers(workers.context, [...plan.presentDomains, ...unkept], true)).find(
      ({ resourceId, config }) =>
        !plan.leftRunning.includes(resourceId) &&
        !plan.bystanders.some(({ containerId }) => containerId === config.containerId),
    );
    if (writer)
      throw new PortolanError('CONFLICT', `${writer.config.name} has started on the same storage meanwhile.`);
  }

  async #createContainers(): Promise<void> {
    for (const container of this.plan.containers.filter(({ swap }) => !swap.isInPlace)) {
      const { swap } = container;
      this.task.step(`Recreating ${swap.name}`);
      const newId = await this.#recreator.create(
        await buildRecreation(container, this.#undo),
        temporaryName(this.task.operation, swap, 'new'),
        swap.old ? [swap.old.containerId] : [],
      );
      await this.#journal.update({
        swaps: this.#journal.state.swaps.map((each) => (each === swap ? { ...swap, newId } : each)),
      });
      if (this.plan.missingVolumes.length > 0)
        await rebuilderOf(this.workers.context, swap.domain.runtimeId).initializeVolumes(newId);
    }
  }

  /** A restart policy, systemd or a user may start a container meanwhile. Then it is stopped and saved again. */
  async #write(writes: readonly DomainWrite[]): Promise<void> {
    let present = this.#undo;
    for (let restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
      if (restarts > 0) {
        await this.#stopContainers();
        const domains = this.plan.presentDomains.filter(({ boundaryId }) =>
          writes.some(({ presentId }) => presentId === boundaryId),
        );
        present = await saveFoundState(
          this.workers,
          this.task,
          { ...this.#undo.snapshot, domains },
          this.#configs,
          this.#owners,
        );
      }
      if (await this.#wasDisturbed()) continue;
      await writeDomains(present, this.snapshot.id, writes).catch(async (error: unknown) => {
        if (restarts === 0 && !hasCode(error, 'ENGINE_UNREACHABLE'))
          await this.#revertAtOnce(writes).catch(() => {});
        throw error;
      });
      if (!(await this.#wasDisturbed())) return;
    }
    throw new PortolanError(
      'CONFLICT',
      'Something keeps starting the containers while they are restored. Stop that first.',
    );
  }

  /** If this fails or is skipped, `revertRestore` does the same, but has to save the present state first. */
  async #revertAtOnce(writes: readonly DomainWrite[]): Promise<void> {
    // A paused container would go on with files that have been replaced.
    if (this.#journal.interrupted.some(({ isEphemeral }) => isEphemeral) || (await this.#wasDisturbed()))
      return;
    this.task.step('Putting everything back');
    if (await revertWrites(this.#undo, writes)) await this.#journal.update({ phase: 'saving' });
  }

  async #wasDisturbed(): Promise<boolean> {
    const [startTimes, mounted] = await Promise.all([
      this.#readStartTimes(),
      findMountedLayer(this.workers, this.#layers()),
    ]);
    return startTimes !== this.#startTimes || startTimes.includes('running') || mounted !== undefined;
  }

  async #readStartTimes(): Promise<string> {
    const configs: (ContainerConfig | null)[] = await Promise.all(
      this.#journal.interrupted.map(({ runtimeId, containerId }) =>
        snapshotDriverOf(this.workers.context, runtimeId).readContainerConfig(containerId),
      ),
    );
    return configs.map((config) => `${config?.state} ${config?.startedAt}`).join();
  }

  /** The writable layers that are written in place. */
  #layers(): LiveTree[] {
    return this.plan.containers.flatMap(
      ({ swap }) => (swap.isInPlace && this.#undo.liveTrees.get(swap.undoBoundaryId ?? '')) || [],
    );
  }
}
