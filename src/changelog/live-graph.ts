import { Graph } from '../graph/graph.js';
import type { LogEntry, Position } from '../model/log.js';
import type { StoredState } from '../store/store.js';
import { RecentLog } from './recent-log.js';
import { formatRevision } from './revision.js';
import { TickCache } from './tick-cache.js';

/** The graph in memory and the end of the log that produced it. Applying entries wakes the subscribers. */
export class LiveGraph {
  readonly graph = new Graph();
  readonly tickCache = new TickCache();
  readonly #databaseId: string;
  readonly #listeners = new Set<() => void>();
  readonly #listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>();
  #recent: RecentLog;
  #prunedThrough = 0;

  constructor(
    databaseId: string,
    state: StoredState,
    /** How many entries a subscriber may fall behind before it is reset. */
    readonly maxBacklog: number,
  ) {
    this.#databaseId = databaseId;
    this.#recent = this.#replaceGraph(state);
  }

  /** The position of the last entry applied to the graph. */
  get position(): Position {
    return this.#recent.head;
  }

  get head(): number {
    return this.position.sequence;
  }

  get prunedThrough(): number {
    return this.#prunedThrough;
  }

  /** The revision in which an entry became visible, by default the graph's. */
  revisionAt(entry?: LogEntry): string {
    const position = entry ? { sequence: entry.revision, loggedAt: entry.loggedAt } : this.position;
    return formatRevision(this.#databaseId, position);
  }

  /** Undefined where the entry is no longer in memory. */
  positionAt(sequence: number): Position | undefined {
    return this.#recent.at(sequence);
  }

  /** The entries from `sequence` to the head, or null where they are more than the backlog allows. */
  entriesAfter(sequence: number): LogEntry[] | null {
    return this.#recent.after(sequence);
  }

  /** Resolves once the head is past `sequence`, or on `notify`, the signal or the timeout. */
  waitForChange(sequence: number, signal: AbortSignal, timeoutMs?: number): Promise<void> {
    if (this.head > sequence || signal.aborted) return Promise.resolve();
    const ofSignal = this.#listenersOf(signal);
    return new Promise<void>((resolve) => {
      const wake = (): void => {
        this.#listeners.delete(wake);
        ofSignal.delete(wake);
        clearTimeout(timer);
        resolve();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(wake, Math.max(0, timeoutMs));
      this.#listeners.add(wake);
      ofSignal.add(wake);
    });
  }

  /** Only for entries that are stored. */
  apply(entries: readonly LogEntry[]): void {
    if (entries.length === 0) return;
    for (const entry of entries) {
      if (entry.kind !== 'change') continue;
      if (entry.after === null) this.graph.delete(entry.before.id);
      else this.graph.set(entry.after);
    }
    this.#recent.append(entries);
    this.notify();
  }

  /** Replaces the whole graph. Subscribers that are too far behind it get the full state again. */
  reset(state: StoredState): void {
    this.#recent = this.#replaceGraph(state);
    this.notify();
  }

  markPruned(sequence: number): void {
    this.#prunedThrough = Math.max(this.#prunedThrough, sequence);
  }

  notify(): void {
    this.tickCache.clear();
    for (const wake of this.#listeners) wake();
  }

  /** One event listener for all waits: adding and removing one for each would slow a change to many subscribers. */
  #listenersOf(signal: AbortSignal): Set<() => void> {
    const known = this.#listenersBySignal.get(signal);
    if (known) return known;
    const listeners = new Set<() => void>();
    this.#listenersBySignal.set(signal, listeners);
    signal.addEventListener('abort', () => listeners.forEach((wake) => wake()));
    return listeners;
  }

  #replaceGraph({ head, prunedThrough, resources, recent }: StoredState): RecentLog {
    for (const { id } of this.graph.all().toReversed()) this.graph.delete(id);
    for (const resource of resources) this.graph.set(resource);
    this.markPruned(prunedThrough);
    return new RecentLog(this.maxBacklog, head, recent);
  }
}
