import type { Logger } from 'pino';
import { messageOf, PortolanError } from '../model/errors.js';
import type { Place } from '../model/facts.js';
import { newId } from '../model/ids.js';
import { unpause } from './capture.js';
import { anyOverlap, footprintOf } from './footprint.js';
import { marksOf, releaseHolds } from './holds.js';
import { Progress } from './progress.js';
import { hasDirectory, LeaseReclaimer } from './lease-handover.js';
import { isUnfinished, type Domain, type Operation } from './records.js';
import { Restore } from './restore.js';
import { Retries } from './retries.js';
import { explainFailure, Task } from './task.js';
import type { SnapshotContext } from './context.js';

const FRESH = {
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

/** Runs operations, those that touch the same things in turn, and sees through what a failure or a crash left open. */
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
  /** Those whose failure the database did not take. */
  readonly #unstored = new Set<string>();
  #isStopping = false;

  constructor(context: SnapshotContext, logger: Logger) {
    this.#context = context;
    this.#logger = logger;
    this.#progress = new Progress(context.records);
    this.reclaimer = new LeaseReclaimer(context, () => this.isIdle);
    // Before the engines are read, which would show what a crash left half done.
    for (const operation of context.records.all('operation')) context.watchers.holds.hold(marksOf(operation));
  }

  get isIdle(): boolean {
    return this.#active.size === 0;
  }

  /** `work` ends by committing its success. What it leaves open when it throws is put back. */
  async start(
    about: Partial<Operation>,
    domains: readonly Domain[],
    work: (task: Task) => Promise<void>,
  ): Promise<{ id: string; done: Promise<void> }> {
    await this.reclaimer.reclaimFor(domains);
    const task = this.#taskOf({ ...FRESH, id: newId(), ...about });
    const footprint = footprintOf(this.#context, domains);
    const stored = task.commit({});
    const done = this.#inTurn(task, footprint, async () => {
      try {
        await stored;
        this.#checkWayIsClear(footprint);
        if (!this.#mayTouch(domains))
          throw new PortolanError('CONFLICT', 'Another server has just taken this host. Try again.');
        await work(task);
      } catch (error) {
        await this.#fail(task, error, false);
      }
    });
    await stored.catch(() => done);
    return { id: task.operation.id, done };
  }

  /** Takes up what is unfinished and nobody works on. */
  recover(): void {
    const isOpen = (each: Operation): boolean => isUnfinished(each) || this.#unstored.has(each.id);
    for (const operation of this.#context.records.all('operation').filter(isOpen)) {
      if (this.#active.has(operation.id) || !this.#retries.isDue(operation.id)) continue;
      const task = this.#taskOf(operation);
      void this.#inTurn(task, this.#footprintOf(operation), () =>
        isUnfinished(operation) ? this.#resume(task) : this.#store(task, {}),
      );
    }
  }

  follow(id: string): AsyncIterableIterator<Operation> {
    return this.#progress.follow(id);
  }

  /** Lets what is under way end, and refuses what waits. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    if (!this.isIdle) this.#logger.info('Waiting for snapshots and restores to end');
    await Promise.all([...this.#active.values()].map(({ done }) => done));
  }

  #taskOf(operation: Operation): Task {
    const task = new Task(this.#context.records, operation, () => this.#progress.report(task.operation));
    return task;
  }

  #inTurn({ operation: { id } }: Task, footprint: readonly Place[], run: () => Promise<void>): Promise<void> {
    const earlier = [...this.#active.values()].filter((other) => anyOverlap(other.footprint, footprint));
    const done = Promise.all(earlier.map((other) => other.done))
      .then(run)
      .finally(() => this.#active.delete(id));
    this.#active.set(id, { footprint, done });
    return done;
  }

  #domainsOf({ snapshotId, journal }: Operation): readonly Domain[] {
    return this.#context.records.everywhere.get('snapshot', journal?.snapshotId ?? snapshotId)?.domains ?? [];
  }

  #footprintOf(operation: Operation): Place[] {
    return footprintOf(this.#context, this.#domainsOf(operation));
  }

  /** Two servers on one host see the same directories. */
  #mayTouch(domains: readonly Domain[]): boolean {
    return !hasDirectory(domains) || this.#context.cluster.holds({ host: this.#context.host.name });
  }

  #checkWayIsClear(footprint: readonly Place[]): void {
    if (this.#isStopping) throw new PortolanError('CONFLICT', 'The server is stopping.');
    const open = this.#context.records.everywhere
      .all('operation')
      .find(
        (other) =>
          (other.journal || other.paused.length > 0) && anyOverlap(this.#footprintOf(other), footprint),
      );
    if (open)
      throw new PortolanError(
        'CONFLICT',
        `The operation ${open.id} on the same storage was interrupted, and is still being seen through. Try again when it is.`,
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
    if (cluster.problem || !this.#mayTouch(domains) || !runtimeIds.every((id) => watchers.isConnected(id)))
      return;
    watchers.holds.hold(marksOf(task.operation));
    try {
      if (journal && Restore.isPastReturn(journal))
        return await new Restore(this.#context, task, journal).finish();
      throw new PortolanError('CONFLICT', 'The server stopped before this was done.');
    } catch (error) {
      await this.#fail(task, error, true, status === 'failed');
    }
  }

  /** It never rejects. */
  async #fail(task: Task, cause: unknown, unattended: boolean, wasReported = false): Promise<void> {
    const { code, message } = this.#explain(cause);
    const { id, journal } = task.operation;
    let outcome = journal ? ' Everything is as it was before.' : '';
    try {
      if (journal?.phase === 'finishing') throw cause;
      await unpause(this.#context, task);
      if (journal) await new Restore(this.#context, task, journal).revert(unattended);
    } catch (error) {
      const what =
        journal?.phase === 'finishing'
          ? 'The restore is done, and Portolan cleans up'
          : 'Nothing is lost: Portolan puts everything back';
      outcome = ` ${what} as soon as it can.`;
      this.#logger.warn(`The operation ${id} is still open: ${this.#explain(error).message}`);
      if (this.#retries.putOff(id, error)) await releaseHolds(this.#context, task.operation);
    }
    const failed = wasReported
      ? {}
      : ({ status: 'failed', step: 'Failed', error: { code, message: message + outcome } } as const);
    await this.#store(task, failed);
  }

  async #store(task: Task, changes: Partial<Operation>): Promise<void> {
    this.#unstored.delete(task.operation.id);
    await task.commit(changes).catch(() => {
      task.show(changes);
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
