// The writes that wait for a transaction, and what becomes of them when one fails.
import { hasCode, PortolanError } from '../model/errors.js';
import type { LogEntry } from '../model/log.js';
import type { LeaseToken } from '../store/cluster-store.js';
import type { Edit, Plan } from './write-plan.js';

/** Keeps a transaction short even where its writes turn out to change nothing. */
const WRITES_PER_TRANSACTION = 500;

/** A lease, as a write needs it. */
export interface Fence extends LeaseToken {
  /** Aborted once it has been given up, or found to be another server's. */
  readonly ended: AbortController;
}

export interface WriteOptions {
  /** The write is refused once this has ended. */
  readonly fence?: Fence;
  /** Until this is aborted, the write waits for a database that is away. */
  readonly retryUntil?: AbortSignal;
}

export interface QueuedWrite extends WriteOptions {
  readonly edit: Edit<unknown>;
  readonly settle: (outcome: PromiseSettledResult<unknown>) => void;
}

/** The plan for the first of these writes. */
export interface Attempt extends Plan {
  readonly writes: readonly QueuedWrite[];
}

export class WriteQueue {
  readonly #writes = new Set<QueuedWrite>();
  /** A transaction that failed may have been committed all the same, if only the answer was lost. */
  #doubted: Attempt | undefined;

  get isEmpty(): boolean {
    return this.#writes.size === 0;
  }

  add<T>(edit: Edit<T>, options: WriteOptions): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#writes.add({
        ...options,
        edit,
        settle: (outcome) =>
          outcome.status === 'fulfilled' ? resolve(outcome.value as T) : reject(outcome.reason),
      });
    });
  }

  next(): QueuedWrite[] {
    const batch: QueuedWrite[] = [];
    for (const write of this.#writes) if (batch.push(write) === WRITES_PER_TRANSACTION) break;
    return batch;
  }

  /** Refuses those whose lease has ended, and gives those that still wait. */
  admit(batch: readonly QueuedWrite[]): QueuedWrite[] {
    for (const write of batch) if (write.fence?.ended.signal.aborted) this.#refuse(write, leaseLost());
    return batch.filter((write) => this.#writes.has(write));
  }

  settle({ writes, outcomes }: Attempt): void {
    for (const [index, outcome] of outcomes.entries()) {
      const write = writes[index];
      if (write && this.#writes.delete(write)) write.settle(outcome);
    }
  }

  /** `sent` is what the database was given to store, if it came to that. */
  fail(planned: Attempt, sent: Attempt | undefined, reason: unknown): void {
    if (sent) this.#doubted = sent;
    const refused = hasCode(reason, 'DATABASE_UNAVAILABLE')
      ? [...this.#writes].filter(({ retryUntil }) => retryUntil?.aborted ?? true)
      : (sent ?? planned).writes.slice(0, (sent ?? planned).outcomes.length);
    for (const write of refused) this.#refuse(write, reason);
  }

  /** Settles the writes of a doubted transaction where the log shows it, so that none is made twice. */
  settleIfLogged(entries: readonly LogEntry[]): void {
    const ours = this.#doubted?.entries.at(-1);
    const logged = ours && entries.find(({ sequence }) => sequence === ours.sequence);
    if (!this.#doubted || !logged) return;
    if (gistOf(logged) === gistOf(ours)) this.settle(this.#doubted);
    this.#doubted = undefined;
  }

  /** Its own transaction has come after any that was in doubt. */
  succeed(attempt: Attempt): void {
    this.#doubted = undefined;
    this.settle(attempt);
  }

  #refuse(write: QueuedWrite, reason: unknown): void {
    if (this.#writes.delete(write)) write.settle({ status: 'rejected', reason });
  }
}

export function leaseLost(): PortolanError {
  return new PortolanError('CONFLICT', 'This server gave up the runtime or host meanwhile. Try again.');
}

function gistOf(entry: LogEntry): string {
  return JSON.stringify([entry.loggedAt, entry.kind === 'event' ? entry.event : [entry.before, entry.after]]);
}
