import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Graph } from '../graph/graph.js';
import { hasCode, lastLineOf } from '../model/errors.js';
import type { Store, StoredState } from '../store/store.js';
import { DatabaseHealth } from './database-health.js';
import { LiveGraph } from './live-graph.js';
import { PastGraphs } from './past-graphs.js';
import { Replicator } from './replicator.js';
import { planWrites, type Deriver, type Edit } from './plan-log-entries.js';
import { WatchLog } from './watch-log.js';
import {
  leaseLostError,
  WriteQueue,
  type Attempt,
  type QueuedWrite,
  type WriteOptions,
} from './write-queue.js';

const OUTAGE_RETRY_MS = 250;
const PROBE_TIMEOUT_MS = 1000;

export interface ChangelogOptions {
  readonly maxBacklog: number;
  readonly derivers?: readonly Deriver[];
}

export type Writer = Pick<Changelog, 'graph' | 'write'>;

/** The one write path. A change is stored first, then applied to the graph, which publishes it. */
export class Changelog {
  readonly graph: Graph;
  readonly live: LiveGraph;
  readonly health = new DatabaseHealth(() => this.live.notify());
  readonly replicator: Replicator;
  readonly pastGraphs: PastGraphs;
  readonly watchLog: WatchLog;
  readonly #queue = new WriteQueue();
  /** Commits and catch-ups both move the head, so they run one at a time. */
  readonly #withCommitMutex = pLimit(1);
  #draining: Promise<void> | null = null;

  private constructor(
    readonly store: Store,
    state: StoredState,
    readonly options: ChangelogOptions,
  ) {
    this.live = new LiveGraph(store.databaseId, state, options.maxBacklog);
    this.graph = this.live.graph;
    this.pastGraphs = new PastGraphs(store, this.live);
    this.watchLog = new WatchLog(store);
    this.replicator = new Replicator({
      store,
      live: this.live,
      health: this.health,
      queue: this.#queue,
      withCommitMutex: this.#withCommitMutex,
    });
  }

  static async open(store: Store, options: ChangelogOptions): Promise<Changelog> {
    return new Changelog(store, await store.load(options.maxBacklog), options);
  }

  /** Runs `edit` as one revision. It resolves once the graph has the change. */
  write<T>(edit: Edit<T>, options: WriteOptions = {}): Promise<T> {
    const written = this.#queue.add(edit, options);
    this.#draining ??= this.#drain();
    return written;
  }

  writerWith(options: WriteOptions): Writer {
    return { graph: this.graph, write: (edit) => this.write(edit, options) };
  }

  /** Returns the database's problem, if any. After a failed write, it first tries an empty write to check for recovery. */
  async probeDatabase(): Promise<string | null> {
    if (this.health.isFailing('write') && !this.health.isFailing('heartbeat'))
      await Promise.race([
        this.write(() => {}).catch(() => {}),
        sleep(PROBE_TIMEOUT_MS, undefined, { ref: false }),
      ]);
    return this.health.problem;
  }

  /** Resolves when every write so far has ended. */
  async flush(): Promise<void> {
    await this.#draining;
    await this.watchLog.flush();
    await this.#withCommitMutex(() => {});
  }

  async #drain(): Promise<void> {
    do {
      // Collects the writes of this tick, and lets readers finish with the graph as it is.
      await setImmediate();
      const isUnavailable = await this.#withCommitMutex(() => this.#commit(this.#queue.next()));
      if (isUnavailable && !this.#queue.isEmpty) await sleep(OUTAGE_RETRY_MS);
    } while (!this.#queue.isEmpty);
    this.#draining = null;
  }

  /** True where the database is unavailable. */
  async #commit(batch: readonly QueuedWrite[]): Promise<boolean> {
    // Planned before the transaction, so that a read which changes nothing never reaches the database.
    const planned = this.#plan(batch);
    if (planned.entries.length === 0 && !this.health.isFailing('write')) {
      this.#queue.settle(planned);
      return false;
    }
    const fences = [...new Set(batch.flatMap(({ fence }) => fence ?? []))];
    let sent: Attempt | undefined;
    try {
      await this.store.append(this.live.position, fences, (tail, lapsed) => {
        for (const fence of fences) if (lapsed.includes(fence)) fence.ended.abort(leaseLostError());
        this.replicator.apply(tail);
        const lostLease = planned.writes.some(({ fence }) => fence?.ended.signal.aborted);
        sent = tail.entries.length > 0 || lostLease ? this.#plan(batch) : planned;
        return sent.entries;
      });
      this.health.report('write', null);
      if (sent) {
        this.live.apply(sent.entries);
        this.#queue.succeed(sent);
      } else await this.replicator.reload();
      return false;
    } catch (reason) {
      this.health.report('write', lastLineOf(reason));
      this.#queue.fail(planned, sent, reason);
      return hasCode(reason, 'DATABASE_UNAVAILABLE');
    }
  }

  #plan(batch: readonly QueuedWrite[]): Attempt {
    const { derivers = [] } = this.options;
    const writes = this.#queue.rejectLapsedWrites(batch);
    const plan = planWrites(this.graph, writes, {
      head: this.live.head,
      now: new Date().toISOString(),
      derivers,
    });
    return { ...plan, writes };
  }
}
