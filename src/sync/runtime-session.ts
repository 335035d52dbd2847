import { setTimeout as sleep } from 'node:timers/promises';
import type { Changelog, Writer } from '../changelog/changelog.js';
import type { WatchLog } from '../changelog/watch-log.js';
import type { Engine } from '../engines/engine.js';
import { timedOut } from '../engines/failures.js';
import type { LocalHost } from '../engines/local-host.js';
import { hasCode, isDiskFull } from '../model/errors.js';
import type { EventRecorder } from './event-recorder.js';
import { runPings, SILENT_SECONDS } from './pings.js';
import type { RestoreHolds } from './restore-holds.js';
import type { LeasedRuntime } from './runtime-lease.js';
import { markUnreachable, reachable, reviseRuntime } from './runtime-rows.js';
import { RuntimeSync } from './runtime-sync.js';

/** The interval between lists of an engine that has no event stream. */
const POLL_INTERVAL_MS = 2000;
/** The pause between lists is at least this many times as long as a list, so a large engine is not kept busy. */
const PAUSE_PER_LIST = 20;

/** After this long without a list, a lost event could have gone unnoticed for longer than the manual says. */
const MAX_UNLISTED_MINUTES = 5;

const FULL_DISK_RETRY_MS = 1000;

export interface SessionOptions {
  readonly changelog: Changelog;
  /** The machine that local sockets are on. */
  readonly host: LocalHost;
  readonly holds: RestoreHolds;
  readonly resyncIntervalMs: number;
}

/** One connection to the engine of a leased runtime. It subscribes to events, pings, and lists at intervals. */
export class RuntimeSession {
  readonly runtimeId: string;
  readonly sync: RuntimeSync;
  readonly #leased: LeasedRuntime;
  readonly #connection: AbortController;
  readonly #writer: Writer;
  readonly #resyncIntervalMs: number;
  readonly #watchLog: WatchLog;
  #isListed = false;
  /** True while a ping is overdue. */
  #isSilent = false;
  /** Set while lists fail. */
  #unlistedSince: number | undefined;
  #pollingNotice: string | undefined;
  #isOpen = false;
  #retryTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly engine: Engine,
    leased: LeasedRuntime,
    recorder: EventRecorder,
    connection: AbortController,
    { changelog, host, holds, resyncIntervalMs }: SessionOptions,
  ) {
    this.runtimeId = leased.runtimeId;
    this.#leased = leased;
    this.#watchLog = changelog.watchLog;
    this.#connection = connection;
    this.#resyncIntervalMs = resyncIntervalMs;
    // While the database is unavailable the connection stays, and its writes wait.
    this.#writer = changelog.writerWith({ fence: leased.lease, retryUntil: connection.signal });
    this.sync = new RuntimeSync({
      engine,
      runtimeId: this.runtimeId,
      changelog: this.#writer,
      host,
      holds,
      recorder,
      connection,
      onNotices: () => this.#updateRuntime(),
    });
  }

  /** True from the subscription to events until the connection ends. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Runs until the connection fails or the lease is lost, and throws why. `onListed` follows each list. */
  async run(onListed: () => void): Promise<never> {
    const { signal: leaseEnded } = this.#leased.lease.ended;
    const fail = (reason: unknown): void => this.#connection.abort(reason);
    const onLeaseEnded = (): void => fail(leaseEnded.reason);
    leaseEnded.addEventListener('abort', onLeaseEnded);
    const listener = { onSilence: () => this.#setSilent(true), onAnswer: () => this.#onPingAnswered() };
    runPings(this.engine, listener, this.#connection.signal).catch(fail);
    try {
      // Events first: what changes during the list is then not missed.
      await this.#subscribe(fail);
      this.#isOpen = true;
      return await this.#listAtIntervals(onListed);
    } catch (error) {
      fail(error);
      throw error;
    } finally {
      // Without a failure, the server is stopping, and has watched until now.
      const reason: unknown = this.#connection.signal.reason;
      if (reason instanceof Error && reason.name === 'AbortError') this.#confirmWatch();
      this.#watchLog.end(this.runtimeId);
      this.#isOpen = false;
      clearTimeout(this.#retryTimer);
      leaseEnded.removeEventListener('abort', onLeaseEnded);
      await this.sync.close();
    }
  }

  async #subscribe(onEnd: (reason: Error) => void): Promise<void> {
    await this.engine
      .watch((event) => this.sync.markDirty(event), onEnd)
      .catch((error: unknown) => {
        if (!hasCode(error, 'UNSUPPORTED')) throw error;
        this.#pollingNotice = `Changes are polled for: ${error.message}`;
      });
  }

  async #listAtIntervals(onListed: () => void): Promise<never> {
    const { signal } = this.#connection;
    const interval = Math.min(this.#resyncIntervalMs, this.#pollingNotice ? POLL_INTERVAL_MS : Infinity);
    for (let previousMs = 0; ;) {
      const began = performance.now();
      const hasListed = await this.#list();
      const tookMs = hasListed ? performance.now() - began : 0;
      this.#unlistedSince = hasListed ? undefined : (this.#unlistedSince ?? began);
      this.#isListed = true;
      this.#confirmWatch();
      await this.#writeRuntime();
      onListed();
      // The shorter of two, so that neither the first list nor one that waited for a busy engine delays the next.
      await sleep(Math.max(interval, Math.min(tookMs, previousMs) * PAUSE_PER_LIST), undefined, { signal });
      previousMs = tookMs;
    }
  }

  /** False where the list failed and the connection stays. */
  async #list(): Promise<boolean> {
    if (!this.#isListed) await this.sync.readAll({ infersEvents: !this.#leased.isNew });
    // Without events, nothing else keeps the graph current.
    else if (this.#pollingNotice) await this.sync.resync();
    // Podman lists nothing while it exports a container, and ending the connection would end an export of ours.
    else return this.sync.tryResync();
    return true;
  }

  #onPingAnswered(): void {
    if (this.#isSilent) this.#setSilent(false);
    this.#confirmWatch();
  }

  #setSilent(isSilent: boolean): void {
    this.#isSilent = isSilent;
    this.#updateRuntime();
  }

  /** Why the graph may be wrong although the connection is open. */
  #problemOf(endpoint: string): string | undefined {
    if (this.#isSilent) return timedOut(endpoint, SILENT_SECONDS * 1000).message;
    const unlistedMs = performance.now() - (this.#unlistedSince ?? Infinity);
    return unlistedMs > MAX_UNLISTED_MINUTES * 60_000
      ? `${endpoint} answers pings, but has not listed its containers for ${MAX_UNLISTED_MINUTES} minutes.`
      : undefined;
  }

  #confirmWatch(): void {
    if (this.#isOpen && this.#isListed && !this.#problemOf(''))
      this.#watchLog.confirm(this.runtimeId, Date.now() - Math.round(this.sync.lagMs));
  }

  #updateRuntime(): void {
    // Once the connection has ended, the watcher decides what the runtime's state is.
    if (this.#connection.signal.aborted) return;
    this.#writeRuntime().catch((error: unknown) => this.#connection.abort(error));
  }

  /** Writes the runtime's connection state and notices. */
  async #writeRuntime(): Promise<void> {
    await this.#writer
      .write((draft) => {
        const notices = [this.#pollingNotice, this.engine.notice, ...this.sync.notices].filter(
          (notice) => notice !== undefined,
        );
        const runtime = reviseRuntime(draft, this.runtimeId, { notices });
        const problem = this.#problemOf(runtime?.facts.endpoint ?? '');
        if (runtime && problem) markUnreachable(draft, runtime, problem);
        else if (this.#isListed) reviseRuntime(draft, this.runtimeId, reachable('live'));
      })
      .catch((error: unknown) => {
        // The connection stays, since a restore that has filled the disk needs it to start its containers again.
        if (!isDiskFull(error)) throw error;
        clearTimeout(this.#retryTimer);
        this.#retryTimer = setTimeout(() => this.#updateRuntime(), FULL_DISK_RETRY_MS).unref();
      });
  }
}
