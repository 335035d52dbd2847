// Follows the logs of the containers that match a filter, as one stream of batches.
import { setTimeout as sleep } from 'node:timers/promises';
import { abortableIterator } from '../../changelog/abortable-iterator.js';
import type { Container } from '../../model/resource.js';
import { existingContainers } from '../targets.js';
import { Alarm } from './alarm.js';
import { keyOf, MAX_CURSOR_ENTRIES, parseCursor, startOf, type Cursor, type CursorEntry } from './cursor.js';
import {
  containersFor,
  MAX_LOG_CONTAINERS,
  readLastLines,
  requireAnyLog,
  tooManyContainers,
  type LogBatch,
  type LogFilter,
  type LogProblem,
} from './last-lines.js';
import { LogSource } from './log-source.js';
import type { LogStreams } from './log-streams.js';
import { takeMerged } from './merge.js';
import { LOG_START } from './position.js';
import { lineFilterOf, type LineFilter } from './read-lines.js';

/** Keeps the wait for a distant `until` within a timer's range. */
const MAX_WAIT_MS = 60_000;
const START_WAIT_MS = 10_000;

export interface LogRequest {
  readonly filter: LogFilter;
  /** Null for all. */
  readonly last: number | null;
  readonly after: string | null;
  readonly follows: boolean;
}

/** Rejects where no matching container's log can ever be read here. */
export async function subscribeToLogs(
  streams: LogStreams,
  request: LogRequest,
): Promise<AsyncIterableIterator<LogBatch>> {
  const { filter, last, after } = request;
  // Clients resume as soon as a restarted server listens. An engine that connects later would have its lines sent late.
  for (
    const deadline = performance.now() + START_WAIT_MS;
    !streams.services.watchers.ready && performance.now() < deadline;
  )
    await sleep(50);
  const containers = containersFor(streams.services, filter);
  const resumed = after === null ? null : parseCursor(after);
  const tail =
    resumed || last === null ? null : await readLastLines(streams.services, containers, filter, last);
  requireAnyLog(fatalOf(tail?.problems ?? [], !request.follows), containers.length);

  const cursor = resumed ??
    tail?.cursor ?? {
      beganAtMs: Date.now(),
      entries: new Map(containers.map((each) => [keyOf(each), { position: LOG_START, isActive: true }])),
    };
  return abortableIterator(async function* (signal) {
    if (tail) yield tail;
    if (tail && !request.follows) return;
    yield* new LogSubscription(streams, request, cursor, tail).run(signal);
  });
}

class LogSubscription {
  readonly #alarm = new Alarm();
  readonly #sources = new Map<string, LogSource>();
  readonly #lineFilter: LineFilter;
  /** Containers that have matched earlier, and may again. */
  readonly #inactive: Map<string, CursorEntry>;
  #follows = true;
  #graphHead = -1;
  #sentProblems: string | null;

  constructor(
    readonly streams: LogStreams,
    readonly request: LogRequest,
    readonly start: Cursor,
    readonly tail: LogBatch | null,
  ) {
    this.#lineFilter = lineFilterOf(request.filter);
    this.#inactive = new Map([...start.entries].filter(([, { isActive }]) => !isActive));
    this.#sentProblems = tail && describe(tail.problems);
  }

  async *run(signal: AbortSignal): AsyncGenerator<LogBatch, void> {
    const ended = new AbortController();
    const stop = (): void => ended.abort();
    signal.addEventListener('abort', stop);
    void this.#ringOnGraphChanges(ended.signal);
    try {
      this.#addStartingSources();
      // Only a subscription that has begun with unreadable logs alone is refused.
      let isAccepted = this.tail !== null || this.request.after !== null || this.#sources.size === 0;
      while (!signal.aborted) {
        const now = performance.now();
        const sources = this.#updateSources(now);
        const { lines, end } = takeMerged(sources, this.#lineFilter, now);
        const skipped = sources.reduce((sum, source) => sum + source.takeSkipped(), 0);
        const problems = sources.flatMap(({ container, problem }) =>
          problem ? { container, error: problem } : [],
        );
        const isDone = !this.#follows && sources.every(({ hasLeft }) => hasLeft);
        isAccepted ||= lines.length > 0;
        if (!isAccepted) requireAnyLog(fatalOf(problems, isDone), sources.length);
        if (lines.length > 0 || skipped > 0 || describe(problems) !== this.#sentProblems) {
          this.#sentProblems = describe(problems);
          yield { lines, skipped, problems, cursor: this.#cursor() };
        }
        if (isDone) return;
        // A stream that was just drained is replaced in the next round.
        if (end === 'full' || sources.some(({ reader }) => reader?.buffer.isEnded && !reader.peek()))
          this.#alarm.ring(true);
        else if (
          end === 'waiting' ||
          sources.some((each) => each.waitsForTime || (each.hasLeft && !this.#follows))
        )
          this.#alarm.ring(false);
        await this.#alarm.wait();
      }
    } finally {
      stop();
      for (const source of this.#sources.values()) source.close();
    }
  }

  /** Also those that have ceased to match only since the cursor, such as by stopping. Their last lines are still due. */
  #addStartingSources(): void {
    const { graph } = this.streams.services.changelog;
    const lasting = {
      ...this.request.filter.containers,
      states: null,
      health: null,
      needsAttention: null,
      hostPort: null,
      names: null,
    };
    for (const container of existingContainers(graph, lasting))
      if (this.start.entries.get(keyOf(container))?.isActive) this.#addSource(container, this.tail === null);
    if (!this.#isBeforeEnd()) this.#matchContainers(performance.now());
  }

  #addSource(container: Container, needsCatchUp: boolean): void {
    const key = keyOf(container);
    const known = this.#inactive.has(key) ? { ...this.start, entries: this.#inactive } : this.start;
    const position = startOf(container, known, this.#lineFilter.since);
    const source = new LogSource(container, position, { needsCatchUp }, this.streams, this.#alarm.ring);
    source.problem = this.tail?.problems.find((each) => keyOf(each.container) === key)?.error ?? null;
    this.#sources.set(key, source);
    this.#inactive.delete(key);
  }

  #isBeforeEnd(): boolean {
    return this.request.follows && Date.now() * 1000 <= this.#lineFilter.untilUs;
  }

  #updateSources(now: number): LogSource[] {
    if (this.#follows && !this.#isBeforeEnd()) {
      this.#follows = false;
      for (const source of this.#sources.values()) source.setFollowing(false, now);
    }
    if (this.#follows && this.#graphHead !== this.streams.services.changelog.live.head)
      this.#matchContainers(now);
    const sources = [...this.#sources.values()];
    for (const source of sources) source.update(now);
    for (const [key, { hasLeft, position }] of this.#follows ? this.#sources : []) {
      if (!hasLeft) continue;
      this.#sources.delete(key);
      this.#inactive.set(key, { position, isActive: false });
    }
    return sources;
  }

  #matchContainers(now: number): void {
    const { graph, live } = this.streams.services.changelog;
    this.#graphHead = live.head;
    const { containers: filter } = this.request.filter;
    // A container is followed on under its new name.
    const renamed = filter.names
      ? existingContainers(graph, { ...filter, names: null }).filter((each) => this.#sources.has(keyOf(each)))
      : [];
    const matching = new Map(
      [...existingContainers(graph, filter), ...renamed].map((each) => [keyOf(each), each]),
    );
    if (matching.size > MAX_LOG_CONTAINERS) throw tooManyContainers(matching.size);
    for (const [key, container] of matching) if (!this.#sources.has(key)) this.#addSource(container, true);
    const existing = new Set(existingContainers(graph, null).map(keyOf));
    for (const [key, source] of this.#sources) {
      source.container = matching.get(key) ?? source.container;
      if (existing.has(key)) source.setFollowing(matching.has(key), now);
      else source.leaveAtEndOfStream();
    }
    for (const key of this.#inactive.keys()) if (!existing.has(key)) this.#inactive.delete(key);
  }

  #cursor(): Cursor {
    const active = [...this.#sources].map(([key, { position }]): [string, CursorEntry] => [
      key,
      { position, isActive: true },
    ]);
    return {
      beganAtMs: this.start.beganAtMs,
      entries: new Map([...this.#inactive, ...active].slice(-MAX_CURSOR_ENTRIES)),
    };
  }

  async #ringOnGraphChanges(signal: AbortSignal): Promise<void> {
    const { live } = this.streams.services.changelog;
    while (!signal.aborted) {
      const untilMs = this.#lineFilter.untilUs / 1000 - Date.now();
      await live.waitForChange(
        live.head,
        signal,
        untilMs >= 0 && untilMs < Infinity ? Math.min(untilMs + 1, MAX_WAIT_MS) : undefined,
      );
      this.#alarm.ring(signal.aborted);
    }
  }
}

/** While there is time, an engine that is unreachable may come back. */
function fatalOf(problems: readonly LogProblem[], isLastAttempt: boolean): LogProblem[] {
  return problems.filter(({ error }) => isLastAttempt || error.code === 'UNSUPPORTED');
}

function describe(problems: readonly LogProblem[]): string {
  return problems
    .map(({ container, error }) => `${container.id} ${error.message}`)
    .toSorted()
    .join('\n');
}
