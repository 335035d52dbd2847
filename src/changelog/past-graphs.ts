// Rebuilds the graph of an earlier revision: a later graph, with each row that changed since put back as it was.
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { Graph } from '../graph/graph.js';
import { byId } from '../graph/traversal.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Resource } from '../model/resource.js';
import type { ChangeVisitor } from '../store/history-store.js';
import type { Store } from '../store/store.js';
import type { LiveGraph } from './live-graph.js';
import type { WatchGap } from './watch-log.js';

/** No step takes longer than a large query. Between steps, writes and subscribers have their turn. */
const STEP = { entries: 50_000, documents: 500, rows: 2000 };
/** A graph with more resources than this is kept alone. */
const CACHE = { graphs: 8, resources: 100_000, idleMs: 5 * 60_000 };
const MAX_WAITING = 32;

interface PastGraph {
  readonly graph: Graph;
  readonly size: number;
  /** Set where the graph is exactly what was stored, so that earlier ones can be built from it. */
  readonly sequence?: number;
}

export function expiredError(what: string, start: string): PortolanError {
  return new PortolanError(
    'REVISION_EXPIRED',
    `${what} is outside the history, which runs from ${start} until now.`,
    {
      historyStart: start,
    },
  );
}

export class PastGraphs {
  readonly #store: Store;
  readonly #live: LiveGraph;
  readonly #builds = pLimit(1);
  readonly #pending = new Map<string, Promise<Graph>>();
  readonly #cache = new LRUCache<string, PastGraph>({
    max: CACHE.graphs,
    maxSize: CACHE.resources,
    sizeCalculation: ({ size }) => Math.min(size + 1, CACHE.resources),
    ttl: CACHE.idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(store: Store, live: LiveGraph) {
    this.#store = store;
    this.#live = live;
  }

  /** `sequence` ends a revision that the live graph has. The runtimes of `gaps` are shown as unreachable. */
  async read(sequence: number, gaps: readonly WatchGap[] = []): Promise<Graph> {
    const key = JSON.stringify([sequence, gaps]);
    const cached = this.#cache.get(key);
    if (cached) return cached.graph;
    const pending = this.#pending.get(key);
    if (pending) return pending;
    if (this.#pending.size > MAX_WAITING)
      throw new PortolanError(
        'LIMIT_EXCEEDED',
        `Queries wait for ${MAX_WAITING} past moments. Ask for fewer at once.`,
      );
    const building = this.#builds(async () => {
      const past = await this.#build(sequence, gaps);
      this.#cache.set(key, past);
      return past.graph;
    }).finally(() => this.#pending.delete(key));
    this.#pending.set(key, building);
    return building;
  }

  async #build(sequence: number, gaps: readonly WatchGap[]): Promise<PastGraph> {
    const rows = await this.#readRows(sequence);
    const graph = new Graph();
    for (const [index, row] of rows.entries()) {
      graph.set(row);
      if (index % STEP.rows === STEP.rows - 1) await setImmediate();
    }
    for (const gap of gaps) markUnwatched(graph, gap);
    return { graph, size: rows.length, sequence: gaps.length > 0 ? undefined : sequence };
  }

  async #readRows(sequence: number): Promise<Resource[]> {
    const { history } = this.#store;
    const base = this.#nearestGraphFrom(sequence);
    // Copied before the first wait, since the live graph moves on.
    const laterRows = base.graph.all();
    /** Each resource's first change since then, negative for an addition, which has no before-image. */
    const firsts = new Map<string, number>();
    const noteChange: ChangeVisitor = (id, at, isAddition) => {
      if (!firsts.has(id)) firsts.set(id, isAddition ? -at : at);
    };
    for (let after = sequence; after < base.sequence; after += STEP.entries) {
      await history.visitFirstChanges(after, Math.min(after + STEP.entries, base.sequence), noteChange);
      await setImmediate();
    }
    const needed = [...firsts.values()].filter((at) => at > 0);
    const rows = laterRows.filter(({ id }) => !firsts.has(id));
    for (let start = 0; start < needed.length; start += STEP.documents) {
      rows.push(...(await history.readBeforeImages(needed.slice(start, start + STEP.documents))));
      await setImmediate();
    }
    // Entries that were pruned meanwhile would have left later rows in place.
    if (sequence < (await this.#store.readPrunedThrough()))
      throw expiredError('That moment', (await history.readStart())?.loggedAt ?? '');
    return rows.toSorted(byId);
  }

  #nearestGraphFrom(wanted: number): { graph: Graph; sequence: number } {
    let nearest = { graph: this.#live.graph, sequence: this.#live.head };
    for (const { graph, sequence = Infinity } of this.#cache.values())
      if (sequence >= wanted && sequence < nearest.sequence) nearest = { graph, sequence };
    return nearest;
  }
}

/** Its resources are then STALE, which is what clients already check before they rely on one. */
function markUnwatched(graph: Graph, { runtimeId, since, until }: WatchGap): void {
  const runtime = graph.get(runtimeId);
  if (!isA(runtime, 'container-runtime') || runtime.facts.connection === 'unreachable') return;
  const problem = `No server is known to have watched it${since ? ` from ${since}` : ''} until ${until ?? 'now'}.`;
  const facts = { ...runtime.facts, connection: 'unreachable', problem, unreachableSince: since } as const;
  graph.set({ ...runtime, facts });
}
