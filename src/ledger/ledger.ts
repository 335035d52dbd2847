import { setImmediate } from 'node:timers/promises';
import { Graph } from '../graph/graph.js';
import type { LogEntry } from '../model/log.js';
import type { Store, StoredState } from '../store/store.js';
import { planWrites, type Deriver, type Edit, type Plan } from './plan.js';
import { RecentLog } from './recent-log.js';
import { formatRevision, parseRevision } from './revision.js';

/** Short enough that writes waiting behind it are not held up. */
const PRUNE_STEP = 5000;

export interface LedgerOptions {
  /** How many entries a subscriber may fall behind before it is reset. */
  readonly maxBacklog: number;
  readonly derivers?: readonly Deriver[];
}

interface QueuedWrite {
  readonly edit: Edit<unknown>;
  readonly settle: (outcome: PromiseSettledResult<unknown>) => void;
}

/** The one write path. A change is stored first, then applied to the graph, then published. */
export class Ledger {
  readonly graph = new Graph();
  readonly #recent: RecentLog;
  readonly #derivers: readonly Deriver[];
  readonly #queue: QueuedWrite[] = [];
  readonly #listeners = new Set<() => void>();
  #draining: Promise<void> | null = null;
  #prunedThrough: number;
  /** A transaction that failed may have been committed all the same, if only the answer was lost. */
  #mayBeBehind = false;

  private constructor(
    readonly store: Store,
    state: StoredState,
    readonly options: LedgerOptions,
  ) {
    for (const resource of state.resources) this.graph.set(resource);
    this.#recent = new RecentLog(options.maxBacklog, state.head, state.recent);
    this.#prunedThrough = state.prunedThrough;
    this.#derivers = options.derivers ?? [];
  }

  static async open(store: Store, options: LedgerOptions): Promise<Ledger> {
    return new Ledger(store, await store.load(options.maxBacklog), options);
  }

  /** The sequence of the last entry that the graph has. */
  get head(): number {
    return this.#recent.head;
  }

  get prunedThrough(): number {
    return this.#prunedThrough;
  }

  revisionAt(sequence: number = this.head): string {
    return formatRevision(this.store.databaseId, sequence);
  }

  /** The position of a revision, or null for one that is foreign, pruned or in the future. */
  sequenceOf(revision: string, field: string): number | null {
    const { databaseId, sequence } = parseRevision(revision, field);
    const known =
      databaseId === this.store.databaseId && sequence >= this.#prunedThrough && sequence <= this.head;
    return known ? sequence : null;
  }

  /** The entries from `sequence` to the head, or null where they are more than the backlog allows. */
  entriesAfter(sequence: number): LogEntry[] | null {
    return this.#recent.after(sequence);
  }

  /** Runs `edit` as one revision. It resolves once the graph has the change. */
  write<T>(edit: Edit<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#queue.push({
        edit,
        settle: (outcome) =>
          outcome.status === 'fulfilled' ? resolve(outcome.value as T) : reject(outcome.reason),
      });
      this.#draining ??= this.#drain();
    });
  }

  /** Resolves when the head is past `sequence`, the signal is aborted, or `timeoutMs` have passed. */
  async headPast(sequence: number, signal: AbortSignal, timeoutMs?: number): Promise<void> {
    if (this.head > sequence || signal.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.#listeners.delete(wake);
        signal.removeEventListener('abort', wake);
        clearTimeout(timer);
        resolve();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(wake, timeoutMs);
      this.#listeners.add(wake);
      signal.addEventListener('abort', wake);
    });
  }

  /** Drops what is older than `olderThan`, or beyond `maxEntries`, from the log. */
  async prune(olderThan: Date, maxEntries: number): Promise<void> {
    let previous: number;
    do {
      previous = this.#prunedThrough;
      this.#prunedThrough = await this.store.prune(olderThan, maxEntries, PRUNE_STEP);
      await setImmediate();
    } while (this.#prunedThrough > previous);
  }

  /** Resolves when every write so far has ended. */
  async settled(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    do {
      // Gathers the writes of this turn, and lets readers finish with the graph as it is.
      await setImmediate();
      const outcomes = await this.#commit();
      for (const outcome of outcomes) this.#queue.shift()?.settle(outcome);
    } while (this.#queue.length > 0);
    this.#draining = null;
  }

  async #commit(): Promise<Plan['outcomes']> {
    // Planning ahead of the lock keeps a read that changes nothing away from the database.
    let plan = this.#plan();
    if (plan.entries.length === 0 && !this.#mayBeBehind) return plan.outcomes;
    try {
      await this.store.append(this.head, (unseen) => {
        if (unseen.length > 0) {
          this.#apply(unseen);
          plan = this.#plan();
        }
        return plan.entries;
      });
    } catch (reason) {
      this.#mayBeBehind = true;
      return plan.outcomes.map(() => ({ status: 'rejected', reason }));
    }
    this.#mayBeBehind = false;
    this.#apply(plan.entries);
    return plan.outcomes;
  }

  #plan(): Plan {
    const options = { head: this.head, now: new Date().toISOString(), derivers: this.#derivers };
    return planWrites(this.graph, this.#queue, options);
  }

  #apply(entries: readonly LogEntry[]): void {
    for (const entry of entries) {
      if (entry.kind !== 'change') continue;
      if (entry.after === null) this.graph.delete(entry.before.id);
      else this.graph.set(entry.after);
    }
    this.#recent.append(entries);
    for (const wake of this.#listeners) wake();
  }
}
