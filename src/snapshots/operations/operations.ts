import type { Logger } from 'pino';
import { messageOf, PortolanError } from '../../model/errors.js';
import type { Place } from '../../model/facts.js';
import { newId } from '../../model/ids.js';
import { unpause } from '../capture/take-snapshot.js';
import { anyOverlap, affectedPlacesOf } from '../affected-resources.js';
import { holdKeysOf, releaseHolds } from '../restore/holds.js';
import { removeOrphanedHelpers } from './garbage-collection.js';
import { Progress } from './progress.js';
import { hasDirectory, LeaseReclaimer } from './lease-handover.js';
import { isUnfinished, type Domain, type Operation } from '../records.js';
import { finishRestore, mustRollForward } from '../restore/finish.js';
import { revertRestore } from '../restore/revert.js';
import { Retries } from './retries.js';
import { explainFailure, Task } from './task.js';
import type { SnapshotContext } from '../context.js';

const NEW_OPERATION = {
  kind: 'operation',
  status: 'running',
  step: 'Waiting for other work on the same storage',
  bytesDone: null,
  bytesTotal: null,
  error: null,
  snapshotId: null,
  sandboxId: null,
  undoId: null,
  warnings: [],
  paused: [],
  journal: null,
} as const;

/** Runs operations, serializing those that overlap, and recovers those that a failure or a crash left unfinished. */
export class Operations {
  readonly reclaimer: LeaseReclaimer;
  readonly #context: SnapshotContext;
  readonly #logger: Logger;
  readonly #active = new Map<
    string,
    { readonly footprint: readonly Place[]; readonly done: Promise<void> }
  >();
  readonly #retries = new Retries();
  readonly #progress: Progress;
  /** The ids of operations whose failure could not be written to the database. */
  readonly #unstored = new Set<string>();
  #isStopping = false;

  constructor(context: SnapshotContext, logger: Logger) {
    this.#context = context;
    this.#logger = logger;
    this.#progress = new Progress(context.records);
    this.reclaimer = new LeaseReclaimer(context, () => this.isIdle);
    // Before the first sync, which would otherwise publish a restore that a crash left half done.
    for (const operation of context.records.all('operation'))
      context.watchers.holds.hold(holdKeysOf(operation));
  }

  get isIdle(): boolean {
    return this.#active.size === 0;
  }

  /** `work` ends by committing its success. If it throws, its unfinished changes are reverted. */
  async start(
    initial: Partial<Operation>,
    domains: readonly Domain[],
    work: (task: Task) => Promise<void>,
  ): Promise<{ id: string; done: Promise<void> }> {
    await this.reclaimer.reclaimFor(domains);
    const task = this.#createTask({ ...NEW_OPERATION, id: newId(), ...initial });
    const footprint = affectedPlacesOf(this.#context, domains);
    this.recover(footprint);
    const stored = task.commit({});
    const done = this.#enqueue(task, footprint, async () => {
      try {
        await stored;
        this.#checkCanStart(footprint);
        if (!this.#holdsRequiredHostLease(domains))
          throw new PortolanError('CONFLICT', 'Another server has just taken this host. Try again.');
        await work(task);
      } catch (error) {
        await this.#fail(task, error);
      }
    });
    await stored.catch(() => done);
    return { id: task.operation.id, done };
  }

  /** Resumes the unfinished operations that are not running. One that overlaps `needed` does not wait for its retry. */
  recover(needed: readonly Place[] = []): void {
    if (!this.#context.watchers.ready || this.#isStopping) return;
    const isOpen = (each: Operation): boolean => isUnfinished(each) || this.#unstored.has(each.id);
    for (const operation of this.#context.records.all('operation').filter(isOpen)) {
      if (this.#active.has(operation.id)) continue;
      const footprint = this.#footprintOf(operation);
      if (!this.#retries.isDue(operation.id) && !anyOverlap(footprint, needed)) continue;
      const task = this.#createTask(operation);
      void this.#enqueue(task, footprint, () =>
        isUnfinished(operation) ? this.#resume(task) : this.#store(task, {}),
      );
    }
  }

  follow(id: string): AsyncIterableIterator<Operation> {
    return this.#progress.follow(id);
  }

  /** Waits for running operations, and fails the queued ones. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    if (!this.isIdle) this.#logger.info('Waiting for snapshots and restores to end');
    await Promise.all([...this.#active.values()].map(({ done }) => done));
  }

  #createTask(operation: Operation): Task {
    const task = new Task(this.#context.records, operation, () => this.#progress.report(task.operation));
    return task;
  }

  #enqueue(
    { operation: { id } }: Task,
    footprint: readonly Place[],
    run: () => Promise<void>,
  ): Promise<void> {
    const earlier = [...this.#active.values()].filter((other) => anyOverlap(other.footprint, footprint));
    const done = Promise.all(earlier.map((other) => other.done))
      .then(run)
      .finally(() => this.#active.delete(id));
    this.#active.set(id, { footprint, done });
    return done;
  }

  #domainsOf({ snapshotId, journal }: Operation): readonly Domain[] {
    return this.#context.records.allServers.get('snapshot', journal?.snapshotId ?? snapshotId)?.domains ?? [];
  }

  #footprintOf(operation: Operation): Place[] {
    return affectedPlacesOf(this.#context, this.#domainsOf(operation));
  }

  /** Two servers on one host share its directories, so work on a directory needs the host's lease. */
  #holdsRequiredHostLease(domains: readonly Domain[]): boolean {
    return !hasDirectory(domains) || this.#context.cluster.holds({ host: this.#context.host.name });
  }

  #checkCanStart(footprint: readonly Place[]): void {
    if (this.#isStopping) throw new PortolanError('CONFLICT', 'The server is stopping.');
    const open = this.#context.records.allServers
      .all('operation')
      .find(
        (other) =>
          (other.journal || other.paused.length > 0) && anyOverlap(this.#footprintOf(other), footprint),
      );
    if (open)
      throw new PortolanError(
        'CONFLICT',
        `The operation ${open.id} on the same storage was interrupted, and is still being finished or reverted. Try again when that is done.`,
      );
  }

  async #resume(task: Task): Promise<void> {
    const { journal, paused, status } = task.operation;
    const { watchers, cluster } = this.#context;
    const runtimeIds = [
      ...paused,
      ...(journal?.swaps.map(({ domain }) => domain) ?? []),
      ...(journal?.bystanders ?? []),
    ].map(({ runtimeId }) => runtimeId);
    const domains = this.#domainsOf(task.operation);
    await this.reclaimer.reclaimFor(domains, runtimeIds).catch(() => {});
    if (
      cluster.problem ||
      !this.#holdsRequiredHostLease(domains) ||
      !runtimeIds.every((id) => watchers.isConnected(id))
    )
      return;
    // One that has outlived its server may still be writing.
    if (journal?.phase === 'writing' && !(await removeOrphanedHelpers(this.#context))) return;
    watchers.holds.hold(holdKeysOf(task.operation));
    try {
      if (journal && mustRollForward(journal)) return await finishRestore(this.#context, task);
      throw new PortolanError('CONFLICT', 'The server stopped before this was done.');
    } catch (error) {
      await this.#fail(task, error, status === 'failed');
    }
  }

  /** Never rejects. */
  async #fail(task: Task, cause: unknown, wasReported = false): Promise<void> {
    const { code, message } = this.#explain(cause);
    const { id, journal } = task.operation;
    let outcome = journal ? ' Everything is as it was before.' : '';
    try {
      if (journal?.phase === 'finishing') throw cause;
      await unpause(this.#context, task);
      if (journal) await revertRestore(this.#context, task);
    } catch (error) {
      const what =
        journal?.phase === 'finishing'
          ? 'The restore is done, and Portolan cleans up'
          : 'Nothing is lost: Portolan puts everything back';
      outcome = ` ${what} as soon as it can.`;
      this.#logger.warn(`The operation ${id} is still open: ${this.#explain(error).message}`);
      if (this.#retries.recordFailure(id, error)) await releaseHolds(this.#context, task.operation);
    }
    const failed = wasReported
      ? {}
      : ({ status: 'failed', step: 'Failed', error: { code, message: message + outcome } } as const);
    await this.#store(task, failed);
  }

  async #store(task: Task, changes: Partial<Operation>): Promise<void> {
    this.#unstored.delete(task.operation.id);
    await task.commit(changes).catch(() => {
      task.setInMemory(changes);
      this.#unstored.add(task.operation.id);
    });
  }

  #explain(error: unknown): { code: string; message: string } {
    const known = explainFailure(error);
    if (!known) this.#logger.error(error, `An operation failed: ${messageOf(error)}`);
    return (
      known ?? { code: 'INTERNAL_SERVER_ERROR', message: "Unexpected error. The server's log has the cause." }
    );
  }
}
