import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { feed } from '../ledger/feed.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { Place } from '../model/facts.js';
import { newId } from '../model/ids.js';
import { hostSubject } from '../peers/subjects.js';
import { unpause } from './capture.js';
import { anyOverlap, footprintOf } from './footprint.js';
import { hasDirectory, Reclaimer } from './reclaiming.js';
import type { Domain, Operation } from './records.js';
import { marksOf, releaseHolds, Restore } from './restore.js';
import { explainFailure, Task } from './task.js';
import type { Workshop } from './workshop.js';

/** Subscribers see progress this often. */
const PROGRESS_INTERVAL_MS = 100;
/** After a failure that is not the engine's absence, such as a full disk. Each attempt may copy much, so it doubles. */
const FIRST_RETRY_MS = 30_000;
const LAST_RETRY_MS = 6 * 60 * 60_000;
/** An attempt is made only while the engine is connected. After so many, it is not away: it refuses. */
const QUICK_RETRIES = 3;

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

const isUnfinished = ({ status, paused, journal }: Operation): boolean =>
  status === 'running' || paused.length > 0 || journal !== null;

/** Runs operations, those that touch the same things in turn, and sees through what a failure or a crash left open. */
export class Operations {
  readonly reclaimer: Reclaimer;
  readonly #shop: Workshop;
  readonly #logger: Logger;
  readonly #active = new Map<
    string,
    { readonly footprint: readonly Place[]; readonly done: Promise<void> }
  >();
  readonly #retries = new Map<string, { readonly failures: number; readonly at: number }>();
  readonly #followers = new Set<(operation: Operation) => void>();
  /** Those whose failure the database did not take. */
  readonly #unstored = new Set<string>();
  #isStopping = false;

  constructor(shop: Workshop, logger: Logger) {
    this.#shop = shop;
    this.#logger = logger;
    this.reclaimer = new Reclaimer(shop, () => this.isIdle);
    // Before the engines are read, which would show what a crash left half done.
    for (const operation of shop.records.all('operation')) shop.fleet.holds.hold(marksOf(operation));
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
    const footprint = footprintOf(this.#shop, domains);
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
    for (const operation of this.#shop.records.all('operation').filter(isOpen)) {
      if (this.#active.has(operation.id) || performance.now() < (this.#retries.get(operation.id)?.at ?? 0))
        continue;
      const task = this.#taskOf(operation);
      void this.#inTurn(task, this.#footprintOf(operation), () =>
        isUnfinished(operation) ? this.#resume(task) : this.#store(task, {}),
      );
    }
  }

  /** Its state now, then each step until it ends. */
  follow(id: string): AsyncIterableIterator<Operation> {
    const [{ records }, followers] = [this.#shop, this.#followers];
    return feed(async function* (signal) {
      let last = records.everywhere.get('operation', id);
      const steps = last ? [last] : [];
      // Progress within one step is merged, so that this stays short however slow the subscriber.
      const hear = (operation: Operation): void => {
        if (operation.id === id)
          steps.splice(steps.length - Number(steps.at(-1)?.step === operation.step), 1, operation);
      };
      followers.add(hear);
      try {
        while (!signal.aborted) {
          for (const step of steps.splice(0)) {
            yield step;
            if (step.status !== 'running') return;
          }
          await sleep(PROGRESS_INTERVAL_MS, undefined, { signal }).catch(() => {});
          // Of another server's, only the steps that it stores are seen.
          const stored = records.ownerOf(id) && records.everywhere.get('operation', id);
          if (stored && !isDeepStrictEqual(stored, last)) hear((last = stored));
        }
      } finally {
        followers.delete(hear);
      }
    });
  }

  /** Lets what is under way end, and refuses what waits. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    if (!this.isIdle) this.#logger.info('Waiting for snapshots and restores to end');
    await Promise.all([...this.#active.values()].map(({ done }) => done));
  }

  #taskOf(operation: Operation): Task {
    const task = new Task(this.#shop.records, operation, () =>
      this.#followers.forEach((hear) => hear(task.operation)),
    );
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
    return this.#shop.records.everywhere.get('snapshot', journal?.snapshotId ?? snapshotId)?.domains ?? [];
  }

  #footprintOf(operation: Operation): Place[] {
    return footprintOf(this.#shop, this.#domainsOf(operation));
  }

  /** Two servers on one host see the same directories. */
  #mayTouch(domains: readonly Domain[]): boolean {
    return !hasDirectory(domains) || this.#shop.peers.holds(hostSubject(this.#shop.host.name));
  }

  #checkWayIsClear(footprint: readonly Place[]): void {
    if (this.#isStopping) throw new PortolanError('CONFLICT', 'The server is stopping.');
    const open = this.#shop.records.everywhere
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
    const { fleet, peers } = this.#shop;
    const runtimeIds = [
      ...paused,
      ...(journal?.swaps.map(({ domain }) => domain) ?? []),
      ...(journal?.bystanders ?? []),
    ].map(({ runtimeId }) => runtimeId);
    const domains = this.#domainsOf(task.operation);
    await this.reclaimer.reclaimFor(domains, runtimeIds).catch(() => {});
    if (peers.problem || !this.#mayTouch(domains) || !runtimeIds.every((id) => fleet.isConnected(id))) return;
    fleet.holds.hold(marksOf(task.operation));
    try {
      if (journal && Restore.isPastReturn(journal))
        return await new Restore(this.#shop, task, journal).finish();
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
      await unpause(this.#shop, task);
      if (journal) await new Restore(this.#shop, task, journal).revert(unattended);
    } catch (error) {
      const what =
        journal?.phase === 'finishing'
          ? 'The restore is done, and Portolan cleans up'
          : 'Nothing is lost: Portolan puts everything back';
      outcome = ` ${what} as soon as it can.`;
      this.#logger.warn(`The operation ${id} is still open: ${this.#explain(error).message}`);
      if (this.#putOff(id, error)) await releaseHolds(this.#shop, task.operation);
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

  /** True where the next attempt has to wait. */
  #putOff(id: string, error: unknown): boolean {
    const failures = (this.#retries.get(id)?.failures ?? 0) + 1;
    const slowOnes =
      failures -
      (hasCode(error, 'ENGINE_UNREACHABLE') || hasCode(error, 'DATABASE_UNAVAILABLE') ? QUICK_RETRIES : 0);
    const delay = slowOnes > 0 ? Math.min(FIRST_RETRY_MS * 2 ** (slowOnes - 1), LAST_RETRY_MS) : 0;
    this.#retries.set(id, { failures, at: performance.now() + delay });
    return delay > 0;
  }

  #explain(error: unknown): { code: string; message: string } {
    const known = explainFailure(error);
    if (!known) this.#logger.error(error, `An operation failed: ${messageOf(error)}`);
    return (
      known ?? { code: 'INTERNAL_SERVER_ERROR', message: "Unexpected error. The server's log has the cause." }
    );
  }
}
