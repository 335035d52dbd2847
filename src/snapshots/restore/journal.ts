// A restore's journal, and the steps that running, finishing and reverting it share.
import type { RunState } from '../../engines/snapshot-driver.js';
import { messageOf } from '../../model/errors.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import { removeMemoryImages } from '../memory.js';
import type { Task } from '../operations/task.js';
import type { AnyRecord, Interrupted, Operation, RestoreJournal, Swap } from '../records.js';
import { settleAll } from '../settle.js';
import { holdKeysOf, releaseHolds } from './holds.js';

export class Journal {
  constructor(
    readonly context: SnapshotContext,
    readonly task: Task,
  ) {}

  get state(): RestoreJournal {
    const { journal } = this.task.operation;
    if (journal) return journal;
    throw new Error('The operation has no journal.');
  }

  get recreated(): Swap[] {
    return this.state.swaps.filter(({ isInPlace }) => !isInPlace);
  }

  /** The containers that were there before the restore, and that it stops. */
  get interrupted(): Interrupted[] {
    return [...this.state.swaps.flatMap(({ old }) => old ?? []), ...this.state.bystanders];
  }

  /** Stores the journal and `others` atomically. */
  async write(journal: RestoreJournal, ...others: AnyRecord[]): Promise<void> {
    this.context.watchers.holds.hold(holdKeysOf({ ...this.task.operation, journal }));
    await this.task.commit({ journal, undoId: journal.undoId }, ...others);
  }

  update(changes: Partial<RestoreJournal>, ...others: AnyRecord[]): Promise<void> {
    return this.write({ ...this.state, ...changes }, ...others);
  }

  async close(changes: Partial<Operation>, ...others: AnyRecord[]): Promise<void> {
    const resumed = this.state.swaps.flatMap(({ resumesMemory, old }) => (resumesMemory && old) || []);
    await removeMemoryImages(this.context, resumed);
    await releaseHolds(this.context, this.task.operation);
    await this.task.commit({ ...changes, journal: null }, ...others);
  }

  /** Stopped and not paused, so that nothing is written after the copy. But a stop would delete an ephemeral one. */
  async stop(containers: readonly Interrupted[]): Promise<void> {
    await settleAll(
      containers.map(async ({ runtimeId, containerId, isEphemeral }) => {
        const driver = snapshotDriverOf(this.context, runtimeId);
        if (!isEphemeral) await driver.setRunState(containerId, 'stopped');
        else if ((await driver.readContainerConfig(containerId))?.state === 'running')
          await driver.setRunState(containerId, 'paused');
      }),
    );
  }

  /** Brings a stopped container into this state. */
  async start(runtimeId: string, containerId: string, state: RunState): Promise<void> {
    await snapshotDriverOf(this.context, runtimeId).setRunState(containerId, state);
  }

  /** A container that fails to start only causes a warning. Retrying could leave the restore unfinished for ever. */
  async resume({ runtimeId, containerId, state }: Interrupted): Promise<void> {
    const driver = snapshotDriverOf(this.context, runtimeId);
    await this.start(runtimeId, containerId, state).catch(async (error: unknown) => {
      const name = (await driver.readContainerConfig(containerId))?.name;
      if (name) this.task.warn('shared_storage', `${name} could not be started again: ${messageOf(error)}`);
    });
  }
}

/** A container can depend only on one that is older. */
export function inStartOrder<T extends { readonly createdAt?: string }>(containers: readonly T[]): T[] {
  return containers.toSorted((a, b) => (a.createdAt ?? '').localeCompare(b.createdAt ?? ''));
}
