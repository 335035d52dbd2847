// A restore, as steps that the journal names before they run. The old container is removed last, and nothing is
// written over until there is a copy of it, so that each step can be finished or reverted after a crash.
import { isSameContainer, type ContainerConfig, type Rebuilder } from '../engines/snapshot-driver.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import { findActiveOutsideUsers, readSavedConfig } from './container-configs.js';
import { flushToDisk, newSnapshot, saveDomains, settleAll } from './capture.js';
import { marksOf, passingName, releaseHolds } from './holds.js';
import { preflight } from './preflight.js';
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
import { unsharedWarnings } from './warnings.js';
import {
  engineSnapshotName,
  snapshotDriverOf,
  rebuilderOf,
  rewinderOf,
  type SnapshotContext,
} from './context.js';

export interface RestoreOptions {
  readonly force: boolean;
  /** The sandbox that closes when it is done. */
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
    const { swaps, bystanders, blueprints } = await preflight(context, snapshot, force);
    const domains = snapshot.domains.filter(
      (domain) => isStorage(domain) || blueprints.has(domain.boundaryId),
    );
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
    for (const { code, message } of unsharedWarnings(context, snapshot.domains)) restore.#warn(code, message);
    await restore.#record({}, undo);
    await restore.#replace(snapshot, undo, blueprints);
    await restore.finish();
  }

  /** True where a crash at this point is to be finished, and not reverted. */
  static isPastReturn({ phase, isReverting }: RestoreJournal): boolean {
    return phase === 'finishing' || (phase === 'starting' && !isReverting);
  }

  async #replace(
    snapshot: Snapshot,
    undo: Snapshot,
    blueprints: ReadonlyMap<string, ContainerConfig>,
  ): Promise<void> {
    const context = this.#context;
    const hasFreshVolumes = await this.#makeVolumes(snapshot);
    // First where that touches nothing, because only the attempt shows whether the engine takes every setting.
    await this.#build(snapshot, (builder) => !builder.buildFillsVolumes);

    await this.#record({ phase: 'saving' });
    this.#task.step('Stopping');
    // Stopped and not paused, so that nothing is written after the copy.
    await this.#stop(this.#interrupted());
    const saved = await saveDomains(context, this.#task, undo, blueprints);
    await flushToDisk(context, saved);
    const [latecomer] = await findActiveOutsideUsers(context, snapshot.domains, true);
    if (latecomer)
      throw new PortolanError(
        'CONFLICT',
        `${latecomer.blueprint.name} has started on the same storage meanwhile.`,
      );
    const write = await this.#writerOf(snapshot, saved);

    await this.#record({ phase: 'writing' }, saved);
    await this.#build(snapshot, (builder) => builder.buildFillsVolumes);
    for (const { domain, newId } of hasFreshVolumes ? this.#rebuilt() : [])
      await rebuilderOf(context, domain.runtimeId).initializeVolumes(newId ?? '');
    await write();
    await this.#rewindTo(snapshot, this.#inPlace());

    await this.#record({ phase: 'swapping' });
    this.#task.step('Swapping containers');
    for (const swap of this.#rebuilt()) {
      const builder = rebuilderOf(context, swap.domain.runtimeId);
      if (swap.old)
        await builder.rename(swap.old.containerId, passingName(this.#task.operation, swap, 'old'));
      await builder.rename(swap.newId ?? '', swap.name);
    }
    await this.#record({ phase: 'starting' });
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
      await this.#record({ phase: 'finishing' });
    }

    this.#task.step('Cleaning up');
    for (const { domain, old, newId, isInPlace } of swaps) {
      if (old && !isInPlace) await rebuilderOf(this.#context, domain.runtimeId).remove(old.containerId);
      const { sync } = watchers.connectionTo(domain.runtimeId);
      await sync.readCollection('images');
      await watchers.holds.passOn(domain.boundaryId, newId ?? '', () => sync.readReleased(newId ?? ''));
      const failure = sync.failureOf(newId ?? '');
      if (failure) throw new PortolanError('ENGINE_UNREACHABLE', failure);
      watchers.connectionTo(domain.runtimeId);
    }
    await this.#resume(bystanders);

    const sandbox = records.get('sandbox', closes);
    const spent = records
      .readySnapshots()
      .filter(({ sandboxId, isUndo }) => sandbox && sandboxId === sandbox.id && !isUndo);
    await this.#close(
      { status: 'succeeded', step: 'Done', error: null },
      ...(sandbox ? [{ ...sandbox, state: 'rolled_back' } as const] : []),
      ...spent.map((snapshot) => ({ ...snapshot, status: 'deleted' }) as const),
    );
  }

  /** `unattended` says that time has passed, in which others may have written to the storage. */
  async revert(unattended: boolean): Promise<void> {
    const context = this.#context;
    const { phase, undoId } = this.#journal;
    // With a full disk this cannot be stored, and the containers have to run again all the same.
    await this.#record({ isReverting: true }).catch((error: unknown) => {
      // Where only the answer was lost, the stored journal may say `starting`, and a restart would finish it.
      if (phase === 'starting' || (phase === 'swapping' && hasCode(error, 'DATABASE_UNAVAILABLE')))
        throw error;
    });
    this.#task.step('Putting everything back');
    const undo = context.records.readySnapshot(undoId);
    const news = this.#rebuilt().flatMap(({ domain: { runtimeId }, newId }) =>
      newId ? [{ runtimeId, containerId: newId, state: 'stopped' } as const] : [],
    );
    await this.#stop(news);

    if (undo && phase !== 'building' && phase !== 'saving') {
      await this.#stop(this.#interrupted());
      const storage = { ...undo, domains: undo.domains.filter(isStorage) };
      const rescue = unattended || phase === 'starting' ? await this.#rescue(storage) : undefined;
      const written = rescue ?? context.records.get('snapshot', this.#journal.snapshotId) ?? undo;
      const write = await this.#writerOf(storage, written);
      await this.#rewindTo(undo, await this.#survivorsOf(undo));
      await write();
      // The storage is as it was. Once the containers run, it must not be written again.
      await this.#record({ phase: 'saving' });
    }
    for (const swap of this.#rebuilt()) {
      const [snapshotDriver, builder] = [
        snapshotDriverOf(context, swap.domain.runtimeId),
        rebuilderOf(context, swap.domain.runtimeId),
      ];
      await builder.remove(swap.newId ?? passingName(this.#task.operation, swap, 'new'));
      if (
        swap.old &&
        (await snapshotDriver.readContainerConfig(swap.old.containerId))?.name.includes('-portolan-old-')
      )
        await builder.rename(swap.old.containerId, swap.name);
    }
    if (phase !== 'building') await this.#resume(this.#interrupted());
    const made = context.records.get('snapshot', undoId);
    await this.#close({ undoId: null }, ...(made ? [{ ...made, status: 'deleted' } as const] : []));
  }

  /** True where any was gone. */
  async #makeVolumes(snapshot: Snapshot): Promise<boolean> {
    const context = this.#context;
    let hasMade = false;
    for (const domain of snapshot.domains.filter((each) => each.kind === 'volume')) {
      const { volumes } = snapshotDriverOf(context, domain.runtimeId);
      if (!volumes || (await volumes.readVolumeConfig(domain.title))) continue;
      await volumes.createVolume(await readSavedConfig<object>(context, snapshot.id, domain));
      await context.watchers.connectionTo(domain.runtimeId).sync.readCollection('volumes');
      hasMade = true;
    }
    return hasMade;
  }

  async #build(snapshot: Snapshot, isDue: (builder: Rebuilder) => boolean): Promise<void> {
    const context = this.#context;
    for (const swap of this.#rebuilt()) {
      const { domain } = swap;
      if (!isDue(rebuilderOf(context, domain.runtimeId))) continue;
      this.#task.step(`Making ${swap.name} again`);
      const blueprint = await readSavedConfig(context, snapshot.id, domain);
      const newId = await rebuilderOf(context, domain.runtimeId).build(
        blueprint,
        engineSnapshotName(snapshot.id, domain),
        passingName(this.#task.operation, swap, 'new'),
      );
      await this.#record({
        swaps: this.#journal.swaps.map((each) => (each === swap ? { ...swap, newId } : each)),
      });
    }
  }

  /** One that has been removed meanwhile cannot be put back, and must not keep the rest from it. */
  async #survivorsOf({ id }: Snapshot): Promise<Swap[]> {
    const survivors: Swap[] = [];
    for (const swap of this.#inPlace()) {
      const [snapshotDriver, saved] = [
        snapshotDriverOf(this.#context, swap.domain.runtimeId),
        await readSavedConfig(this.#context, id, swap.domain),
      ];
      if (
        isSameContainer(saved, await snapshotDriver.readContainerConfig(saved.containerId)) &&
        (await snapshotDriver.hasSnapshot(saved, engineSnapshotName(id, swap.domain)))
      )
        survivors.push(swap);
      else this.#warn('not_covered', `${swap.name} was not put back, since it or its copy has been removed.`);
    }
    return survivors;
  }

  async #rewindTo({ id }: Snapshot, swaps: readonly Swap[]): Promise<void> {
    for (const { domain, name } of swaps) {
      this.#task.step(`Writing ${name}`);
      const blueprint = await readSavedConfig(this.#context, id, domain);
      await rewinderOf(this.#context, domain.runtimeId).rewind(blueprint, engineSnapshotName(id, domain));
    }
  }

  /** Refuses before anything is written where some storage could not be written, or not be written back. */
  async #writerOf(snapshot: Snapshot, present: Snapshot): Promise<() => Promise<void>> {
    const context = this.#context;
    const domains = snapshot.domains.filter(isStorage);
    const writers = await Promise.all(
      domains.map(async (domain) => {
        const copyIn = ({ id }: Snapshot): Promise<Copy> => openCopy(context, id, domain);
        return openStorageWriter(context, domain, await copyIn(snapshot), await copyIn(present));
      }),
    );
    return async () => {
      const meter = this.#task.metered(
        `Writing ${domains.map(({ title }) => title).join(', ')}`,
        snapshot.sizeBytes,
      );
      await settleAll(writers.map((write) => write(meter)));
    };
  }

  /** Saves all that a revert writes over. Undefined where that is nothing. */
  async #rescue(storage: Snapshot): Promise<Snapshot | undefined> {
    const [domains, blueprints] = [[...storage.domains], new Map<string, ContainerConfig>()];
    for (const { domain, newId } of this.#inPlace()) {
      const blueprint = await snapshotDriverOf(this.#context, domain.runtimeId).readContainerConfig(
        newId ?? '',
      );
      if (!blueprint) continue;
      domains.push(domain);
      blueprints.set(domain.boundaryId, blueprint);
    }
    if (domains.length === 0) return undefined;
    const rescue = newSnapshot({ domains, warnings: [] }, { label: 'Found after an interrupted restore' });
    await this.#context.records.put(rescue);
    const saved = await saveDomains(this.#context, this.#task, rescue, blueprints);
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

  /** One that will not start is reported. Waiting for it would leave the restore open for ever. */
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
    this.#task.show({ warnings: [...others, { code, message, resourceId: null }] });
  }

  async #record(changes: Partial<RestoreJournal>, ...others: AnyRecord[]): Promise<void> {
    const journal = { ...this.#journal, ...changes };
    this.#context.watchers.holds.hold(marksOf({ ...this.#task.operation, journal }));
    await this.#task.commit({ journal, undoId: journal.undoId }, ...others);
    this.#journal = journal;
  }

  async #close(changes: Partial<Operation>, ...others: AnyRecord[]): Promise<void> {
    await releaseHolds(this.#context, this.#task.operation);
    await this.#task.commit({ ...changes, journal: null }, ...others);
  }
}
