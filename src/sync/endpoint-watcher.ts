import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { createTimeout } from 'retry';
import { connectEngine } from '../engines/connect.js';
import type { Engine, OtherEngine } from '../engines/engine.js';
import type { Candidate } from '../engines/discovery/locate.js';
import { REGISTRY } from '../engines/discovery/locations.js';
import { engineNameOf } from '../model/engine-names.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { Cluster } from '../cluster/cluster.js';
import { recordFailure } from './connection-failures.js';
import { EventRecorder } from './event-recorder.js';
import { findByLocalName } from './container-rows.js';
import {
  abandonReplacedRuntimes,
  runtimesAt,
  runtimeLocationOf,
  type RuntimeLocation,
} from './runtime-rows.js';
import { RuntimeLease, type LeasedRuntime } from './runtime-lease.js';
import { RuntimeSession, type SessionOptions } from './runtime-session.js';

/** An engine that comes back is noticed within the longest delay. */
const BACKOFF = { factor: 2, minTimeout: 100, maxTimeout: 3000 };

export interface WatchOptions extends SessionOptions {
  readonly cluster: Cluster;
  readonly logger: Logger;
  readonly otherEngines: () => readonly OtherEngine[];
  readonly engineTimeoutMs: number;
}

/** Connects to one endpoint, runs a session while it has the runtime's lease, and reconnects with backoff. */
export class EndpointWatcher {
  /** Resolves once the engine has been listed or found unreachable. */
  readonly initialSync: Promise<void>;
  readonly location: RuntimeLocation;
  readonly #options: WatchOptions;
  readonly #lease: RuntimeLease;
  /** Shared by all watchers, so that one engine behind two endpoints is watched once. */
  readonly #watchedFingerprints: Set<string>;
  readonly #stopped = new AbortController();
  readonly #running: Promise<void>;
  readonly #recorders = new Map<string, EventRecorder>();
  #finishInitialSync = (): void => {};
  #session: RuntimeSession | undefined;
  #fingerprint: string | undefined;
  #runtimeId = '';
  /** True from a finished list until the next failure. */
  #wasLive = false;
  #lastLogged = '';
  #isInitialSyncDone = false;
  /** The first result of `otherEngines()` given to the engine's adapter since the last list. Most adapters never call it. */
  #otherEnginesAtLastList: readonly OtherEngine[] | undefined;

  constructor(
    public candidate: Candidate,
    watchedFingerprints: Set<string>,
    options: WatchOptions,
  ) {
    this.#options = options;
    this.location = runtimeLocationOf(candidate.address, options.cluster.self);
    this.#lease = new RuntimeLease(options, this.location);
    this.#watchedFingerprints = watchedFingerprints;
    this.initialSync = new Promise((resolve) => {
      this.#finishInitialSync = () => {
        this.#isInitialSyncDone = true;
        resolve();
      };
    });
    this.#running = this.#run();
  }

  get session(): RuntimeSession | undefined {
    return this.#session?.isOpen ? this.#session : undefined;
  }

  /** The fingerprint of the engine that last answered at this endpoint. */
  get fingerprint(): string | undefined {
    return this.#fingerprint;
  }

  get standbyRuntimeId(): string | undefined {
    return this.#lease.standbyRuntimeId;
  }

  /** True where its engine's containers are in the graph, also as stale ones, or may be in a moment. */
  get showsContainers(): boolean {
    const rows = runtimesAt(this.#options.changelog.graph, this.location);
    return (
      !this.#isInitialSyncDone ||
      this.standbyRuntimeId !== undefined ||
      rows.some(({ facts }) => facts.fingerprint !== null)
    );
  }

  /** Relists if the other engines changed, since the adapter omits their containers. Infers no lifecycle events. */
  async relistIfOtherEnginesChanged(): Promise<void> {
    const previous = this.#otherEnginesAtLastList;
    if (!this.session || !previous || isDeepStrictEqual(previous, this.#options.otherEngines())) return;
    this.#otherEnginesAtLastList = undefined;
    await this.session.sync
      .readAll({ infersEvents: false })
      .catch(() => (this.#otherEnginesAtLastList = previous));
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopped;
    let failures = 0;
    while (!signal.aborted) {
      const began = performance.now();
      const connection = new AbortController();
      const end = (): void => connection.abort();
      signal.addEventListener('abort', end);
      try {
        await this.#connect(connection);
      } catch (error) {
        const reason: unknown = connection.signal.aborted ? connection.signal.reason : error;
        if (!signal.aborted)
          await this.#handleFailure(reason).catch((failure: unknown) => this.#logFailure(failure));
      } finally {
        signal.removeEventListener('abort', end);
        end();
      }
      this.#finishInitialSync();
      // A long-lived connection resets the backoff.
      failures = performance.now() - began > BACKOFF.maxTimeout ? 0 : failures + 1;
      await sleep(createTimeout(failures, BACKOFF), undefined, { signal }).catch(() => {});
    }
    await this.#lease.release();
  }

  /** Returns if another watcher or server has this engine. Otherwise runs until the connection fails, and throws. */
  async #connect(connection: AbortController): Promise<void> {
    const { changelog, host, otherEngines, engineTimeoutMs } = this.#options;
    const engine = await connectEngine(this.candidate.address, {
      host,
      otherEngines: () => {
        this.#otherEnginesAtLastList ??= otherEngines();
        return otherEngines();
      },
      lastSeen: (containerId) =>
        findByLocalName(changelog.graph, this.#runtimeId, 'container-instance', containerId)?.facts,
      timeoutMs: engineTimeoutMs,
      signal: connection.signal,
    });
    const { identity } = engine;
    this.#fingerprint = identity.fingerprint;
    if (this.#watchedFingerprints.has(identity.fingerprint)) {
      await this.#lease.release();
      return changelog.write((draft) => abandonReplacedRuntimes(draft, this.location, identity));
    }

    this.#watchedFingerprints.add(identity.fingerprint);
    try {
      const leased = await this.#lease.acquire(identity, this.#mayCreate);
      if (leased) return await this.#runSession(engine, leased, connection);
      const holder = this.#options.cluster.otherHolderOf({ runtimeId: this.standbyRuntimeId });
      if (holder)
        this.#logOnce('info', `The server ${holder.name} holds ${this.location.endpoint}. Standing by`);
      await this.#lease.standBy(this.#finishInitialSync, connection.signal);
    } finally {
      this.#watchedFingerprints.delete(identity.fingerprint);
    }
  }

  /** A registration that was removed on another server must not come back as a discovered runtime. */
  get #mayCreate(): boolean {
    return this.candidate.source !== REGISTRY;
  }

  async #runSession(engine: Engine, leased: LeasedRuntime, connection: AbortController): Promise<void> {
    const { runtimeId, wasLastWatchedHere } = leased;
    // Drop pending events after a takeover: the other server has recorded or inferred them.
    const recorder = (wasLastWatchedHere && this.#recorders.get(runtimeId)) || new EventRecorder(runtimeId);
    this.#recorders.set(runtimeId, recorder);
    this.#runtimeId = runtimeId;
    this.#session = new RuntimeSession(engine, leased, recorder, connection, this.#options);
    await this.#session
      .run(() => {
        if (!this.#wasLive)
          this.#options.logger.info(
            { runtimeId },
            `Watching ${engineNameOf(engine.identity)} at ${this.location.endpoint}`,
          );
        this.#wasLive = true;
        this.#lastLogged = '';
        this.#finishInitialSync();
      })
      .finally(() => (this.#session = undefined));
  }

  async #handleFailure(error: unknown): Promise<void> {
    // A dropped stream does not prove that the engine is down. The immediate reconnect decides.
    const wasLive = this.#wasLive;
    this.#wasLive = false;
    if (this.#lease.wasLost) return this.#lease.release();
    if (wasLive || hasCode(error, 'DATABASE_UNAVAILABLE')) return;
    const { candidate, location } = this;
    const shouldLog = await recordFailure(this.#options, {
      error,
      candidate,
      location,
      mayCreate: this.#mayCreate && !this.#fingerprint,
      watchedFingerprints: this.#watchedFingerprints,
    }).finally(() => this.#lease.release());
    if (shouldLog) this.#logFailure(error);
  }

  #logFailure(error: unknown): void {
    if (error instanceof PortolanError) this.#logOnce('warn', error.message);
    else this.#logOnce('error', `Watching ${this.location.endpoint} failed: ${messageOf(error)}`, error);
  }

  #logOnce(level: 'info' | 'warn' | 'error', message: string, err?: unknown): void {
    if (message !== this.#lastLogged) this.#options.logger[level]({ err }, message);
    this.#lastLogged = message;
  }
}
