import type { LimitFunction } from 'p-limit';
import { lastLineOf } from '../model/errors.js';
import type { LogTail, Store } from '../store/store.js';
import type { DatabaseHealth } from './database-health.js';
import type { LiveGraph } from './live-graph.js';
import type { WriteQueue } from './write-queue.js';

interface ReplicatorOptions {
  readonly store: Store;
  readonly live: LiveGraph;
  readonly health: DatabaseHealth;
  readonly queue: WriteQueue;
  readonly withCommitMutex: LimitFunction;
}

/** Applies the entries that other servers wrote to this server's graph. */
export class Replicator {
  readonly #options: ReplicatorOptions;
  #nextCatchUp: Promise<void> | null = null;

  constructor(options: ReplicatorOptions) {
    this.#options = options;
  }

  /** Applies all that was written by the time of the call. */
  catchUp(): Promise<void> {
    const { store, live, health, withCommitMutex } = this.#options;
    return (this.#nextCatchUp ??= withCommitMutex(async () => {
      this.#nextCatchUp = null;
      try {
        const tail = await store.readAfter(live.position);
        if (tail) this.apply(tail);
        else await this.reload();
        health.report('read', null);
      } catch (error) {
        health.report('read', lastLineOf(error));
        throw error;
      }
    }));
  }

  /** Reads the database only where the graph lacks this entry. */
  async catchUpTo(sequence: number): Promise<void> {
    const { live, withCommitMutex } = this.#options;
    // A transaction in progress may apply the entry, such as the one that sent the notice.
    if (sequence > live.head) await withCommitMutex(() => {});
    if (sequence > live.head) await this.catchUp();
  }

  /** The caller holds the commit mutex. */
  apply({ entries, prunedThrough }: LogTail): void {
    const { live, queue } = this.#options;
    live.markPruned(prunedThrough);
    live.apply(entries);
    queue.settleIfLogged(entries);
  }

  /** For a server whose next entries have been pruned. The caller holds the commit mutex. */
  async reload(): Promise<void> {
    const { store, live } = this.#options;
    live.reset(await store.load(live.maxBacklog));
  }
}
