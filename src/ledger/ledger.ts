import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Graph } from '../graph/graph.js';
import { hasCode, lastLineOf } from '../model/errors.js';
import type { LogEntry, Position } from '../model/log.js';
import type { News, Store, StoredState } from '../store/store.js';
import { Moment } from './moment.js';
import { planWrites, type Deriver, type Edit } from './plan.js';
import { RecentLog } from './recent-log.js';
import { formatRevision, parseRevision } from './revision.js';
import { leaseLost, WriteQueue, type Attempt, type QueuedWrite, type Terms } from './write-queue.js';

/** Short enough that writes waiting behind it are not held up. */
const PRUNE_STEP = 5000;
const OUTAGE_RETRY_MS = 250;
const PROBE_TIMEOUT_MS = 1000;

export interface LedgerOptions {
  /** How many entries a subscriber may fall behind before it is reset. */
  readonly maxBacklog: number;
  readonly derivers?: readonly Deriver[];
}

/** The ways in which a server uses its database, each of which can fail alone. */
type Trouble = 'heartbeat' | 'read' | 'write';

export type Writer = Pick<Ledger, 'graph' | 'write'>;

/** The one write path. A change is stored first, then applied to the graph, then published. */
export class Ledger {
  readonly graph = new Graph();
  readonly moment = new Moment();
  readonly #derivers: readonly Deriver[];
  readonly #queue = new WriteQueue();
  readonly #listeners = new Set<() => void>();
  /** For all that moves the head. */
  readonly #inTurn = pLimit(1);
  #recent: RecentLog;
  #draining: Promise<void> | null = null;
  #nextCatchUp: Promise<void> | null = null;
  #prunedThrough = 0;
  readonly #trouble: Record<Trouble, string | null> = { heartbeat: null, read: null, write: null };

  private constructor(
    readonly store: Store,
    state: StoredState,
    readonly options: LedgerOptions,
  ) {
    this.#derivers = options.derivers ?? [];
    this.#recent = this.#adopt(state);
  }

  static async open(store: Store, options: LedgerOptions): Promise<Ledger> {
    return new Ledger(store, await store.load(options.maxBacklog), options);
  }

  /** The sequence of the last entry that the graph has. */
  get head(): number {
    return this.#recent.head.sequence;
  }

  get prunedThrough(): number {
    return this.#prunedThrough;
  }

  /** Why the graph stands still, where it is the database's fault. */
  get problem(): string | null {
    return this.#trouble.heartbeat ?? this.#trouble.read ?? this.#trouble.write;
  }

  noteTrouble(source: Trouble, problem: string | null): void {
    const before = this.problem;
    this.#trouble[source] = problem;
    if (this.problem !== before) this.#wake();
  }

  /** Gives `problem`. After a failed write even an empty one goes to the database, and shows whether that is over. */
  async probe(): Promise<string | null> {
    if (this.#trouble.write && !this.#trouble.heartbeat)
      await Promise.race([
        this.write(() => {}).catch(() => {}),
        sleep(PROBE_TIMEOUT_MS, undefined, { ref: false }),
      ]);
    return this.problem;
  }

  /** The revision in which an entry became visible, by default the graph's. */
  revisionAt(entry?: LogEntry): string {
    const position: Position = entry
      ? { sequence: entry.revision, loggedAt: entry.loggedAt }
      : this.#recent.head;
    return formatRevision(this.store.databaseId, position);
  }

  /** The position of a revision. Null for one that is foreign, pruned, in the future, or lost with a restore. */
  async sequenceOf(revision: string, field: string): Promise<number | null> {
    const { databaseId, sequence, loggedAt } = parseRevision(revision, field);
    if (databaseId !== this.store.databaseId) return null;
    // Another server may have given it out a moment ago.
    await this.reach(sequence);
    if (sequence < this.#prunedThrough || sequence > this.head) return null;
    const stored = this.#recent.at(sequence) ?? (await this.store.positionAt(sequence));
    return !stored || stored.loggedAt === loggedAt ? sequence : null;
  }

  /** The entries from `sequence` to the head, or null where they are more than the backlog allows. */
  entriesAfter(sequence: number): LogEntry[] | null {
    return this.#recent.after(sequence);
  }

  /** Runs `edit` as one revision. It resolves once the graph has the change. */
  write<T>(edit: Edit<T>, terms: Terms = {}): Promise<T> {
    const written = this.#queue.add(edit, terms);
    this.#draining ??= this.#drain();
    return written;
  }

  under(terms: Terms): Writer {
    return { graph: this.graph, write: (edit) => this.write(edit, terms) };
  }

  /** Applies what other servers had written by the time of the call. */
  catchUp(): Promise<void> {
    return (this.#nextCatchUp ??= this.#inTurn(async () => {
      this.#nextCatchUp = null;
      try {
        const news = await this.store.readAfter(this.#recent.head);
        if (news) this.#absorb(news);
        else await this.#reload();
        this.noteTrouble('read', null);
      } catch (error) {
        this.noteTrouble('read', lastLineOf(error));
        throw error;
      }
    }));
  }

  /** Catches up where the graph is not that far yet. */
  async reach(sequence: number): Promise<void> {
    // A transaction under way may bring it, such as the very one that announced it.
    if (sequence > this.head) await this.#inTurn(() => {});
    if (sequence > this.head) await this.catchUp();
  }

  /** Resolves when the head is past `sequence`, `problem` changes, the signal is aborted, or `timeoutMs` have passed. */
  async headPast(sequence: number, signal: AbortSignal, timeoutMs?: number): Promise<void> {
    if (this.head > sequence || signal.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.#listeners.delete(wake);
        signal.removeEventListener('abort', wake);
        clearTimeout(timer);
        resolve();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(wake, Math.max(0, timeoutMs));
      this.#listeners.add(wake);
      signal.addEventListener('abort', wake);
    });
  }

  /** Drops what is older than `olderThan`, or beyond `maxEntries`, from the log. */
  async prune(olderThan: Date, maxEntries: number): Promise<void> {
    let previous: number;
    do {
      previous = this.#prunedThrough;
      this.#notePruning(await this.store.prune(olderThan, maxEntries, PRUNE_STEP));
      await setImmediate();
    } while (this.#prunedThrough > previous);
  }

  /** Resolves when every write so far has ended. */
  async settled(): Promise<void> {
    await this.#draining;
    await this.#inTurn(() => {});
  }

  async #drain(): Promise<void> {
    do {
      // Gathers the writes of this turn, and lets readers finish with the graph as it is.
      await setImmediate();
      const isAway = await this.#inTurn(() => this.#commit(this.#queue.next()));
      if (isAway && !this.#queue.isEmpty) await sleep(OUTAGE_RETRY_MS);
    } while (!this.#queue.isEmpty);
    this.#draining = null;
  }

  /** True where the database is away. */
  async #commit(batch: readonly QueuedWrite[]): Promise<boolean> {
    // Planning ahead of the lock keeps a read that changes nothing away from the database.
    const planned = this.#plan(batch);
    if (planned.entries.length === 0 && this.#trouble.write === null) {
      this.#queue.settle(planned);
      return false;
    }
    const fences = [...new Set(batch.flatMap(({ fence }) => fence ?? []))];
    let sent: Attempt | undefined;
    try {
      await this.store.append(this.#recent.head, fences, (news, lapsed) => {
        for (const fence of fences) if (lapsed.includes(fence)) fence.ended.abort(leaseLost());
        this.#absorb(news);
        const hasEnded = planned.writes.some(({ fence }) => fence?.ended.signal.aborted);
        sent = news.entries.length > 0 || hasEnded ? this.#plan(batch) : planned;
        return sent.entries;
      });
      this.noteTrouble('write', null);
      if (sent) {
        this.#apply(sent.entries);
        this.#queue.succeed(sent);
      } else await this.#reload();
      return false;
    } catch (reason) {
      this.noteTrouble('write', lastLineOf(reason));
      this.#queue.fail(planned, sent, reason);
      return hasCode(reason, 'DATABASE_UNAVAILABLE');
    }
  }

  #plan(batch: readonly QueuedWrite[]): Attempt {
    const options = { head: this.head, now: new Date().toISOString(), derivers: this.#derivers };
    const writes = this.#queue.admit(batch);
    return { ...planWrites(this.graph, writes, options), writes };
  }

  #absorb({ entries, prunedThrough }: News): void {
    this.#notePruning(prunedThrough);
    this.#apply(entries);
    this.#queue.recognize(entries);
  }

  #notePruning(prunedThrough: number): void {
    this.#prunedThrough = Math.max(this.#prunedThrough, prunedThrough);
  }

  /** For a server that the log has left behind. Its subscribers are then reset. */
  async #reload(): Promise<void> {
    this.#recent = this.#adopt(await this.store.load(this.options.maxBacklog));
    this.#wake();
  }

  #adopt({ head, prunedThrough, resources, recent }: StoredState): RecentLog {
    for (const { id } of this.graph.all().toReversed()) this.graph.delete(id);
    for (const resource of resources) this.graph.set(resource);
    this.#notePruning(prunedThrough);
    return new RecentLog(this.options.maxBacklog, head, recent);
  }

  #apply(entries: readonly LogEntry[]): void {
    if (entries.length === 0) return;
    for (const entry of entries) {
      if (entry.kind !== 'change') continue;
      if (entry.after === null) this.graph.delete(entry.before.id);
      else this.graph.set(entry.after);
    }
    this.#recent.append(entries);
    this.#wake();
  }

  #wake(): void {
    this.moment.end();
    for (const wake of this.#listeners) wake();
  }
}
