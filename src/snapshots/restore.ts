// A restore, as steps that are written to the journal before they run. The old container is removed last, and nothing is
// overwritten until there is a copy of it, so that each step can be finished or reverted after a crash.
import { isSameContainer, type ContainerConfig, type Rebuilder } from '../engines/snapshot-driver.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import { findActiveOutsideUsers, readSavedConfig } from './container-configs.js';
import { flushToDisk, newSnapshot, saveDomains, settleAll } from './capture.js';
import { holdKeysOf, temporaryName, releaseHolds } from './holds.js';
import { checkRestore } from './preflight.js';
import {
  isStorage,
  type AnyRecord,
  type Interrupted,
  type Operation,
  type RestoreJournal,
  type Snapshot,
  type Swap,
  type Warning,
} from './records.js';
import { openCopy, openStorageWriter, type Copy } from './storage.js';
import type { Task } from './task.js';
import { vmMountWarnings } from './warnings.js';
import {
  engineSnapshotName,
  snapshotDriverOf,
  rebuilderOf,
  rewinderOf,
  type SnapshotContext,
} from './context.js';

export interface RestoreOptions {
  readonly force: boolean;
  /** The id of the sandbox to close when the restore is done. */
  readonly closes: string | null;
}

export class Restore {
  readonly #context: SnapshotContext;
  readonly #task: Task;
  #journal: RestoreJournal;

  constructor(context: SnapshotContext, task: Task, journal: RestoreJournal) {
    this.#context = context;
    this.#task = task;
    this.#journal = journal;
  }

  static async run(
    context: SnapshotContext,
    task: Task,
    snapshot: Snapshot,
    { force, closes }: RestoreOptions,
  ): Promise<void> {
    task.step('Checking');
    const { swaps, bystanders, configs } = await checkRestore(context, snapshot, force);
    const domains = snapshot.domains.filter((domain) => isStorage(domain) || configs.has(domain.boundaryId));
    const label = `Before restoring ${snapshot.label ?? snapshot.id}`;
    const undo = newSnapshot(
      { domains, warnings: [] },
      { label, isUndo: true, sandboxId: closes ? null : snapshot.sandboxId },
    );
    const restore = new Restore(context, task, {
      phase: 'building',
      isReverting: false,
      snapshotId: snapshot.id,
      undoId: undo.id,
      swaps,
      bystanders,
      closes,
    });
    for (const { code, message } of vmMountWarnings(context, snapshot.domains)) restore.#warn(code, message);
    await restore.#writeJournal({}, undo);
    await restore.#replace(snapshot, undo, configs);
    await restore.finish();
  }

  /** True if a restore that crashed at this point must be finished, and not reverted. */
  static mustRollForward({ phase, isReverting }: RestoreJournal): boolean {
    return phase === 'finishing' || (phase === 'starting' && !isReverting);
  }

  async #replace(
    snapshot: Snapshot,
    undo: Snapshot,
    configs: ReadonlyMap<string, ContainerConfig>,
  ): Promise<void> {
    const context = this.#context;
    const hasFreshVolumes = await this.#createMissingVolumes(snapshot);
    // Build early if that writes to no volume, because only an attempt shows whether the engine accepts every setting.
    await this.#build(snapshot, (builder) => !builder.buildFillsVolumes);

    await this.#writeJournal({ phase: 'saving' });
    this.#task.step('Stopping');
    // Stopped and not paused, so that nothing is written after the copy.
    await this.#stop(this.#interrupted());
    const saved = await saveDomains(context, this.#task, undo, configs);
    await flushToDisk(context, saved);
    const [newWriter] = await findActiveOutsideUsers(context, snapshot.domains, true);
    if (newWriter)
      throw new PortolanError(
        'CONFLICT',
        `${newWriter.config.name} has started on the same storage meanwhile.`,
      );
    const write = await this.#openWriter(snapshot, saved);

    await this.#writeJournal({ phase: 'writing' }, saved);
    await this.#build(snapshot, (builder) => builder.buildFillsVolumes);
    for (const { domain, newId } of hasFreshVolumes ? this.#rebuilt() : [])
      await rebuilderOf(context, domain.runtimeId).initializeVolumes(newId ?? '');
    await write();
    await this.#rewindTo(snapshot, this.#inPlace());

    await this.#writeJournal({ phase: 'swapping' });
    this.#task.step('Swapping containers');
    for (const swap of this.#rebuilt()) {
      const builder = rebuilderOf(context, swap.domain.runtimeId);
      if (swap.old)
        await builder.rename(swap.old.containerId, temporaryName(this.#task.operation, swap, 'old'));
      await builder.rename(swap.newId ?? '', swap.name);
    }
    await this.#writeJournal({ phase: 'starting' });
  }

  async finish(): Promise<void> {
    const { watchers, records } = this.#context;
    const { swaps, bystanders, closes } = this.#journal;
    if (this.#journal.phase === 'starting') {
      this.#task.step('Starting');
      // An engine that restarts also starts an old container whose policy is `always`.
      await this.#stop(this.#rebuilt().flatMap(({ old }) => old ?? []));
      for (const { domain, newId, newState } of swaps)
        await snapshotDriverOf(this.#context, domain.runtimeId).setRunState(newId ?? '', newState);
      await this.#writeJournal({ phase: 'finishing' });
    }

    this.#task.step('Cleaning up');
    for (const { domain, old, newId, isInPlace } of swaps) {
      if (old && !isInPlace) await rebuilderOf(this.#context, domain.runtimeId).remove(old.containerId);
      const { sync } = watchers.connectionTo(domain.runtimeId);
      await sync.readCollection('images');
      await watchers.holds.transferResource(domain.boundaryId, newId ?? '', () =>
        sync.readReleased(newId ?? ''),
      );
      const failure = sync.failureOf(newId ?? '');
      if (failure) throw new PortolanError('ENGINE_UNREACHABLE', failure);
      watchers.connectionTo(domain.runtimeId);
    }
    await this.#resume(bystanders);

    const sandbox = records.get('sandbox', closes);
    const obsolete = records
      .readySnapshots()
      .filter(({ sandboxId, isUndo }) => sandbox && sandboxId === sandbox.id && !isUndo);
    await this.#close(
      { status: 'succeeded', step: 'Done', error: null },
      ...(sandbox ? [{ ...sandbox, state: 'rolled_back' } as const] : []),
      ...obsolete.map((snapshot) => ({ ...snapshot, status: 'deleted' }) as const),
    );
  }

  /** `unattended` means that the revert runs some time after the failure, so others may have written to the storage. */
  async revert(unattended: boolean): Promise<void> {
    const context = this.#context;
    const { phase, undoId } = this.#journal;
    // With a full disk this cannot be stored, and the containers must still be restarted.
    await this.#writeJournal({ isReverting: true }).catch((error: unknown) => {
      // If only the database's reply was lost, the stored journal may say `starting`, and a restart would finish it.
      if (phase === 'starting' || (phase === 'swapping' && hasCode(error, 'DATABASE_UNAVAILABLE')))
        throw error;
    });
    this.#task.step('Putting everything back');
    const undo = context.records.readySnapshot(undoId);
    const newContainers = this.#rebuilt().flatMap(({ domain: { runtimeId }, newId }) =>
      newId ? [{ runtimeId, containerId: newId, state: 'stopped' } as const] : [],
    );
    await this.#stop(newContainers);

    if (undo && phase !== 'building' && phase !== 'saving') {
      await this.#stop(this.#interrupted());
      const storage = { ...undo, domains: undo.domains.filter(isStorage) };
      const backup = unattended || phase === 'starting' ? await this.#saveBeforeRevert(storage) : undefined;
      const written = backup ?? context.records.get('snapshot', this.#journal.snapshotId) ?? undo;
      const write = await this.#openWriter(storage, written);
      await this.#rewindTo(undo, await this.#findRewindableSwaps(undo));
      await write();
      // The storage is as it was. Once the containers run, it must not be written again.
      await this.#writeJournal({ phase: 'saving' });
    }
    for (const swap of this.#rebuilt()) {
      const [snapshotDriver, builder] = [
        snapshotDriverOf(context, swap.domain.runtimeId),
        rebuilderOf(context, swap.domain.runtimeId),
      ];
      await builder.remove(swap.newId ?? temporaryName(this.#task.operation, swap, 'new'));
      if (
        swap.old &&
        (await snapshotDriver.readContainerConfig(swap.old.containerId))?.name.includes('-portolan-old-')
      )
        await builder.rename(swap.old.containerId, swap.name);
    }
    if (phase !== 'building') await this.#resume(this.#interrupted());
    const undoRecord = context.records.get('snapshot', undoId);
    await this.#close(
      { undoId: null },
      ...(undoRecord ? [{ ...undoRecord, status: 'deleted' } as const] : []),
    );
  }

  /** True if any volume had to be created. */
  async #createMissingVolumes(snapshot: Snapshot): Promise<boolean> {
    const context = this.#context;
    let hasCreated = false;
    for (const domain of snapshot.domains.filter((each) => each.kind === 'volume')) {
      const { volumes } = snapshotDriverOf(context, domain.runtimeId);
      if (!volumes || (await volumes.readVolumeConfig(domain.title))) continue;
      await volumes.createVolume(await readSavedConfig<object>(context, snapshot.id, domain));
      await context.watchers.connectionTo(domain.runtimeId).sync.readCollection('volumes');
      hasCreated = true;
    }
    return hasCreated;
  }

  async #build(snapshot: Snapshot, shouldBuild: (builder: Rebuilder) => boolean): Promise<void> {
    const context = this.#context;
    for (const swap of this.#rebuilt()) {
      const { domain } = swap;
      if (!shouldBuild(rebuilderOf(context, domain.runtimeId))) continue;
      this.#task.step(`Making ${swap.name} again`);
      const config = await readSavedConfig(context, snapshot.id, domain);
      const newId = await rebuilderOf(context, domain.runtimeId).build(
        config,
        engineSnapshotName(snapshot.id, domain),
        temporaryName(this.#task.operation, swap, 'new'),
      );
      await this.#writeJournal({
        swaps: this.#journal.swaps.map((each) => (each === swap ? { ...swap, newId } : each)),
      });
    }
  }

  /** A container or engine snapshot that was removed meanwhile is skipped, so that the others are still reverted. */
  async #findRewindableSwaps({ id }: Snapshot): Promise<Swap[]> {
    const rewindable: Swap[] = [];
    for (const swap of this.#inPlace()) {
      const [snapshotDriver, saved] = [
        snapshotDriverOf(this.#context, swap.domain.runtimeId),
        await readSavedConfig(this.#context, id, swap.domain),
      ];
      if (
        isSameContainer(saved, await snapshotDriver.readContainerConfig(saved.containerId)) &&
        (await snapshotDriver.hasSnapshot(saved, engineSnapshotName(id, swap.domain)))
      )
        rewindable.push(swap);
      else this.#warn('not_covered', `${swap.name} was not put back, since it or its copy has been removed.`);
    }
    return rewindable;
  }

  async #rewindTo({ id }: Snapshot, swaps: readonly Swap[]): Promise<void> {
    for (const { domain, name } of swaps) {
      this.#task.step(`Writing ${name}`);
      const config = await readSavedConfig(this.#context, id, domain);
      await rewinderOf(this.#context, domain.runtimeId).rewind(config, engineSnapshotName(id, domain));
    }
  }

  /** Throws before anything is written if some storage could not be restored, or could not be reverted afterwards. */
  async #openWriter(snapshot: Snapshot, present: Snapshot): Promise<() => Promise<void>> {
    const context = this.#context;
    const domains = snapshot.domains.filter(isStorage);
    const writers = await Promise.all(
      domains.map(async (domain) => {
        const openCopyOf = ({ id }: Snapshot): Promise<Copy> => openCopy(context, id, domain);
        return openStorageWriter(context, domain, await openCopyOf(snapshot), await openCopyOf(present));
      }),
    );
    return async () => {
      const meter = this.#task.startMeteredStep(
        `Writing ${domains.map(({ title }) => title).join(', ')}`,
        snapshot.sizeBytes,
      );
      await settleAll(writers.map((write) => write(meter)));
    };
  }

  /** Saves everything that a revert overwrites. Undefined if there is nothing to save. */
  async #saveBeforeRevert(storage: Snapshot): Promise<Snapshot | undefined> {
    const [domains, configs] = [[...storage.domains], new Map<string, ContainerConfig>()];
    for (const { domain, newId } of this.#inPlace()) {
      const config = await snapshotDriverOf(this.#context, domain.runtimeId).readContainerConfig(newId ?? '');
      if (!config) continue;
      domains.push(domain);
      configs.set(domain.boundaryId, config);
    }
    if (domains.length === 0) return undefined;
    const backup = newSnapshot({ domains, warnings: [] }, { label: 'Found after an interrupted restore' });
    await this.#context.records.put(backup);
    const saved = await saveDomains(this.#context, this.#task, backup, configs);
    await flushToDisk(this.#context, saved);
    await this.#context.records.put(saved);
    return saved;
  }

  #inPlace(): Swap[] {
    return this.#journal.swaps.filter(({ isInPlace }) => isInPlace);
  }

  #rebuilt(): Swap[] {
    return this.#journal.swaps.filter(({ isInPlace }) => !isInPlace);
  }

  #interrupted(): Interrupted[] {
    return [...this.#journal.swaps.flatMap(({ old }) => old ?? []), ...this.#journal.bystanders];
  }

  async #stop(containers: readonly Interrupted[]): Promise<void> {
    await settleAll(
      containers.map(async ({ runtimeId, containerId }) =>
        snapshotDriverOf(this.#context, runtimeId).setRunState(containerId, 'stopped'),
      ),
    );
  }

  /** A container that fails to start only causes a warning. Retrying could leave the restore unfinished for ever. */
  async #resume(containers: readonly Interrupted[]): Promise<void> {
    for (const { runtimeId, containerId, state } of containers) {
      const snapshotDriver = snapshotDriverOf(this.#context, runtimeId);
      await snapshotDriver.setRunState(containerId, state).catch(async (error: unknown) => {
        const name = (await snapshotDriver.readContainerConfig(containerId))?.name;
        if (name) this.#warn('shared_storage', `${name} could not be started again: ${messageOf(error)}`);
      });
    }
  }

  #warn(code: Warning['code'], message: string): void {
    const others = this.#task.operation.warnings.filter((each) => each.message !== message);
    this.#task.setInMemory({ warnings: [...others, { code, message, resourceId: null }] });
  }

  async #writeJournal(changes: Partial<RestoreJournal>, ...others: AnyRecord[]): Promise<void> {
    const journal = { ...this.#journal, ...changes };
    this.#context.watchers.holds.hold(holdKeysOf({ ...this.#task.operation, journal }));
    await this.#task.commit({ journal, undoId: journal.undoId }, ...others);
    this.#journal = journal;
  }

  async #close(changes: Partial<Operation>, ...others: AnyRecord[]): Promise<void> {
    await releaseHolds(this.#context, this.#task.operation);
    await this.#task.commit({ ...changes, journal: null }, ...others);
  }
}
