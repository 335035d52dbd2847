// Records when each runtime was watched. The changelog cannot tell: a server that is killed or asleep writes nothing.
import { newId } from '../model/ids.js';
import type { WatchSpan } from '../store/history-store.js';
import type { Store } from '../store/store.js';

const TICK_MS = 1000;
/** A tick that comes this long after the last means that the process was stopped, or the machine asleep. */
const MAX_TICK_GAP_MS = 3000;
/** A span ends where it has not been confirmed for this long. Engines are pinged every 3 seconds. */
const MAX_UNCONFIRMED_MS = 8000;
/** Where no other server reads the spans, they are stored less often, to spare an idle machine's disk. */
const LONE_STORE_INTERVAL_MS = 15_000;

/** A time in which no server is known to have watched a runtime. */
export interface WatchGap {
  readonly runtimeId: string;
  /** Null where no earlier watch is on record. */
  readonly since: string | null;
  /** Null where it has not been watched since. */
  readonly until: string | null;
}

const format = (ms: number | undefined): string | null => (ms ? new Date(ms).toISOString() : null);

export class WatchLog {
  readonly #store: Store;
  /** This server's, by runtime. */
  readonly #open = new Map<string, { span: WatchSpan; storedUntil: number }>();
  #ticker: NodeJS.Timeout | undefined;
  #lastTickAt = 0;
  #writes: Promise<void> = Promise.resolve();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Notes that the graph had all that the runtime's engine had reported by this time. */
  confirm(runtimeId: string, timeMs: number): void {
    this.#tick();
    if (timeMs - (this.#open.get(runtimeId)?.span.until ?? timeMs) > MAX_UNCONFIRMED_MS) this.end(runtimeId);
    const { span: earlier, storedUntil = -Infinity } = this.#open.get(runtimeId) ?? {};
    const span = earlier
      ? { ...earlier, until: Math.max(earlier.until, timeMs) }
      : { id: newId(), runtimeId, since: timeMs, until: timeMs, isOpen: true };
    const isDue = this.#store.clusterStore !== null || span.until - storedUntil >= LONE_STORE_INTERVAL_MS;
    this.#open.set(runtimeId, { span, storedUntil: isDue ? span.until : storedUntil });
    if (isDue) this.#put(span);
    this.#ticker ??= setInterval(() => this.#tick(), TICK_MS).unref();
  }

  /** Ends the runtime's span at its last confirmation. */
  end(runtimeId: string): void {
    const open = this.#open.get(runtimeId);
    if (open) this.#put({ ...open.span, isOpen: false });
    this.#open.delete(runtimeId);
    if (this.#open.size > 0) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }

  flush(): Promise<void> {
    return this.#writes;
  }

  /** The gaps that this time lies in. `isHeldElsewhere` tells whether another running server holds a runtime now. */
  async readGaps(
    runtimeIds: readonly string[],
    timeMs: number,
    isHeldElsewhere: (runtimeId: string) => boolean,
  ): Promise<WatchGap[]> {
    this.#tick();
    const covers = ({ since, until }: WatchSpan, isRunning: boolean): boolean =>
      since <= timeMs && (timeMs <= until || (isRunning && Date.now() - until <= MAX_UNCONFIRMED_MS));
    const doubtful = runtimeIds.filter((id) => {
      const own = this.#open.get(id);
      return !own || !covers(own.span, true);
    });
    if (doubtful.length === 0) return [];
    await this.flush();
    const stored = await this.#store.history.readSpansAround(doubtful, timeMs);
    return doubtful.flatMap((runtimeId) => {
      const spans = stored.filter((span) => span.runtimeId === runtimeId);
      const [last, next] = [
        spans.find(({ since }) => since <= timeMs),
        spans.find(({ since }) => since > timeMs),
      ];
      if (last && covers(last, last.isOpen && !next && isHeldElsewhere(runtimeId))) return [];
      return { runtimeId, since: format(last?.until), until: format(next?.since) };
    });
  }

  /** The gaps that overlap this time, oldest first. A runtime has none before it was added and first read. */
  async readGapsBetween(
    runtimes: readonly { readonly id: string; readonly createdAt: string }[],
    sinceMs: number,
    untilMs: number,
    isHeldElsewhere: (runtimeId: string) => boolean,
  ): Promise<WatchGap[]> {
    const ids = runtimes.map(({ id }) => id);
    const atEnd = await this.readGaps(ids, untilMs, isHeldElsewhere);
    await this.flush();
    const { history } = this.#store;
    const earlier = (await history.readSpansAround(ids, sinceMs)).filter(({ since }) => since <= sinceMs);
    const lastWatched = new Map(earlier.map(({ runtimeId, until }) => [runtimeId, until]));
    const addedAt = new Map(runtimes.map(({ id, createdAt }) => [id, Date.parse(createdAt)]));
    const ended: WatchGap[] = [];
    for (const { runtimeId, since, until } of await history.readSpansBetween(ids, sinceMs, untilMs)) {
      const last = lastWatched.get(runtimeId);
      if (since > (last ?? (addedAt.get(runtimeId) ?? 0) + MAX_UNCONFIRMED_MS))
        ended.push({ runtimeId, since: format(last), until: format(since) });
      lastWatched.set(runtimeId, Math.max(last ?? 0, until));
    }
    return [...ended, ...atEnd.filter(({ runtimeId }) => (addedAt.get(runtimeId) ?? 0) <= untilMs)]
      .map((gap) => ({ ...gap, since: gap.since ?? format(addedAt.get(gap.runtimeId)) }))
      .toSorted((a, b) => (a.since ?? '').localeCompare(b.since ?? ''));
  }

  #tick(): void {
    const now = Date.now();
    if (Math.abs(now - this.#lastTickAt) > MAX_TICK_GAP_MS) for (const id of this.#open.keys()) this.end(id);
    this.#lastTickAt = now;
  }

  /** A write that fails leaves the span shorter than it was, which errs on the safe side. */
  #put(span: WatchSpan): void {
    this.#writes = this.#writes.then(() => this.#store.history.putSpan(span)).catch(() => {});
  }
}
