// Queues writes for the next transaction, and retries or rejects them when one fails.
import { hasCode, PortolanError } from '../model/errors.js';
import type { LogEntry } from '../model/log.js';
import type { LeaseToken } from '../store/cluster-store.js';
import type { Edit, Plan } from './plan-log-entries.js';

/** Keeps a transaction short even where its writes turn out to change nothing. */
const WRITES_PER_TRANSACTION = 500;

/** A fencing token: a write that carries one is stored only while this server still holds the lease. */
export interface Fence extends LeaseToken {
  /** Aborted once the lease is released, or found to be another server's. */
  readonly ended: AbortController;
}

export interface WriteOptions {
  /** The write is refused once this has ended. */
  readonly fence?: Fence;
  /** Until this is aborted, the write is retried while the database is unavailable. */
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
  /** The last failed transaction. It may have been committed anyway, if only the reply was lost. */
  #unconfirmed: Attempt | undefined;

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

  /** Rejects the writes whose lease has ended, and returns those still queued. */
  rejectLapsedWrites(batch: readonly QueuedWrite[]): QueuedWrite[] {
    for (const write of batch) if (write.fence?.ended.signal.aborted) this.#reject(write, leaseLostError());
    return batch.filter((write) => this.#writes.has(write));
  }

  settle({ writes, outcomes }: Attempt): void {
    for (const [index, outcome] of outcomes.entries()) {
      const write = writes[index];
      if (write && this.#writes.delete(write)) write.settle(outcome);
    }
  }

  /** `sent` is the attempt that was passed to the database, if the transaction got that far. */
  fail(planned: Attempt, sent: Attempt | undefined, reason: unknown): void {
    if (sent) this.#unconfirmed = sent;
    const rejected = hasCode(reason, 'DATABASE_UNAVAILABLE')
      ? [...this.#writes].filter(({ retryUntil }) => retryUntil?.aborted ?? true)
      : (sent ?? planned).writes.slice(0, (sent ?? planned).outcomes.length);
    for (const write of rejected) this.#reject(write, reason);
  }

  /** Resolves the writes of the unconfirmed transaction if the log contains it, so that none is applied twice. */
  settleIfLogged(entries: readonly LogEntry[]): void {
    const ours = this.#unconfirmed?.entries.at(-1);
    const logged = ours && entries.find(({ sequence }) => sequence === ours.sequence);
    if (!this.#unconfirmed || !logged) return;
    if (fingerprintOf(logged) === fingerprintOf(ours)) this.settle(this.#unconfirmed);
    this.#unconfirmed = undefined;
  }

  /** A later transaction has committed, so an unconfirmed one no longer can. */
  succeed(attempt: Attempt): void {
    this.#unconfirmed = undefined;
    this.settle(attempt);
  }

  #reject(write: QueuedWrite, reason: unknown): void {
    if (this.#writes.delete(write)) write.settle({ status: 'rejected', reason });
  }
}

export function leaseLostError(): PortolanError {
  return new PortolanError('CONFLICT', 'This server gave up the runtime or host meanwhile. Try again.');
}

function fingerprintOf(entry: LogEntry): string {
  return JSON.stringify([
    entry.loggedAt,
    entry.kind === 'change' ? [entry.before, entry.after] : entry.event,
  ]);
}
