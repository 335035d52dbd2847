import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { connectEngine } from '../engines/connect.js';
import type { Engine, Neighbour } from '../engines/engine.js';
import { EngineFailure } from '../engines/failures.js';
import type { LocalHost } from '../engines/local-host.js';
import type { Candidate } from '../engines/locate.js';
import type { Ledger } from '../ledger/ledger.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { Holds } from './holds.js';
import { Mirror } from './mirror.js';
import { Narrator } from './narrator.js';
import { findOwned } from './observe.js';
import {
  adoptRuntime,
  createRuntime,
  displaceRuntimes,
  markUnreachable,
  reachable,
  reviseRuntime,
  runtimesAt,
  whereaboutsOf,
  type Whereabouts,
} from './runtime-rows.js';

const FIRST_RETRY_MS = 100;
/** An engine that comes back is noticed within this. A connection that lasted longer starts the backoff afresh. */
const LAST_RETRY_MS = 3000;
/** A hung engine sends no events and ends no stream, so it has to be asked. */
const PING_INTERVAL_MS = 5000;
/** Between lists of an engine whose events cannot be had. */
const POLL_INTERVAL_MS = 2000;
/** Lists take at most one part in this many of the time, however large the engine. */
const REST_PER_LIST = 20;

export interface WatchOptions {
  readonly ledger: Ledger;
  readonly logger: Logger;
  /** The machine that local sockets are on. */
  readonly host: LocalHost;
  readonly holds: Holds;
  readonly neighbours: () => readonly Neighbour[];
  readonly engineTimeoutMs: number;
  readonly resyncIntervalMs: number;
}

/** An open connection to a runtime's engine. */
export interface Session {
  readonly runtimeId: string;
  readonly engine: Engine;
  readonly mirror: Mirror;
}

/** Keeps one endpoint's runtime true: connects, watches, lists, and backs off. */
export class Watcher {
  /** Resolves once the engine has been listed or found unreachable. */
  readonly settled: Promise<void>;
  readonly #options: WatchOptions;
  readonly #whereabouts: Whereabouts;
  /** Shared by all watchers, so that one engine behind two endpoints is watched once. */
  readonly #heldFingerprints: Set<string>;
  readonly #stopped = new AbortController();
  readonly #running: Promise<void>;
  readonly #narrators = new Map<string, Narrator>();
  #settle = (): void => {};
  #session: Session | undefined;
  #fingerprint: string | undefined;
  #runtimeId = '';
  /** True from a finished list until the next failure. */
  #wasLive = false;
  #loggedProblem = '';
  #isSettled = false;
  /** What the engine was told when it first asked since its last list. Most never ask. */
  #heededNeighbours: readonly Neighbour[] | undefined;

  constructor(
    readonly candidate: Candidate,
    heldFingerprints: Set<string>,
    options: WatchOptions,
  ) {
    this.#options = options;
    this.#whereabouts = whereaboutsOf(candidate.address, options.host.name);
    this.#heldFingerprints = heldFingerprints;
    this.settled = new Promise((resolve) => {
      this.#settle = () => {
        this.#isSettled = true;
        resolve();
      };
    });
    this.#running = this.#run();
  }

  get session(): Session | undefined {
    return this.#session;
  }

  /** That of the engine which last answered here. */
  get fingerprint(): string | undefined {
    return this.#fingerprint;
  }

  /** True where its engine's containers are in the graph, also as stale ones, or may be in a moment. */
  get showsContainers(): boolean {
    const rows = runtimesAt(this.#options.ledger.graph, this.#whereabouts);
    return !this.#isSettled || rows.some(({ facts }) => facts.fingerprint !== null);
  }

  /** Lists again where what the engine leaves to its neighbours may have changed. No container came or went by that. */
  async heedNeighbours(): Promise<void> {
    const heeded = this.#heededNeighbours;
    if (!this.#session || !heeded || isDeepStrictEqual(heeded, this.#options.neighbours())) return;
    this.#heededNeighbours = undefined;
    await this.#session.mirror.readAll({ infers: false }).catch(() => (this.#heededNeighbours = heeded));
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopped;
    let delay = FIRST_RETRY_MS;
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
          await this.#report(reason).catch((failure: unknown) => this.#logFailure(failure));
      } finally {
        signal.removeEventListener('abort', end);
        end();
      }
      this.#settle();
      delay = performance.now() - began > LAST_RETRY_MS ? FIRST_RETRY_MS : Math.min(delay * 2, LAST_RETRY_MS);
      await sleep(delay, undefined, { signal }).catch(() => {});
    }
  }

  /** Returns where another watcher has this engine. Else it runs until the connection fails, and throws why. */
  async #connect(connection: AbortController): Promise<void> {
    const { ledger, host, neighbours, engineTimeoutMs } = this.#options;
    const engine = await connectEngine(this.candidate.address, {
      host,
      neighbours: () => {
        this.#heededNeighbours ??= neighbours();
        return neighbours();
      },
      lastSeen: (containerId) =>
        findOwned(ledger.graph, this.#runtimeId, 'container-instance', containerId)?.facts,
      timeoutMs: engineTimeoutMs,
      signal: connection.signal,
    });
    const { identity } = engine;
    this.#fingerprint = identity.fingerprint;
    if (this.#heldFingerprints.has(identity.fingerprint)) {
      return ledger.write((draft) => displaceRuntimes(draft, this.#whereabouts, identity));
    }

    this.#heldFingerprints.add(identity.fingerprint);
    try {
      const { runtimeId, isNew } = await ledger.write((draft) =>
        adoptRuntime(draft, this.#whereabouts, identity),
      );
      this.#runtimeId = runtimeId;
      await this.#follow(engine, runtimeId, isNew, connection);
    } finally {
      this.#heldFingerprints.delete(identity.fingerprint);
    }
  }

  async #follow(
    engine: Engine,
    runtimeId: string,
    isNew: boolean,
    connection: AbortController,
  ): Promise<void> {
    const { ledger, logger, host, holds, resyncIntervalMs } = this.#options;
    const { signal } = connection;
    const fail = (reason: unknown): void => connection.abort(reason);
    const narrator = this.#narrators.get(runtimeId) ?? new Narrator(ledger, runtimeId);
    this.#narrators.set(runtimeId, narrator);

    let whyPolled: string[] = [];
    const notices = (): string[] => [...whyPolled, ...mirror.notices];
    const onNotices = (): void =>
      void ledger.write((draft) => reviseRuntime(draft, runtimeId, { notices: notices() })).catch(fail);
    const mirror = new Mirror({ engine, runtimeId, ledger, host, holds, narrator, connection, onNotices });
    const pings = setInterval(() => void engine.ping().catch(fail), PING_INTERVAL_MS);

    try {
      // Events first: what changes during the list is then not missed.
      await engine
        .watch((event) => mirror.prompt(event), fail)
        .catch((error: unknown) => {
          if (!hasCode(error, 'UNSUPPORTED')) throw error;
          whyPolled = [`Changes are polled for: ${error.message}`];
        });
      this.#session = { runtimeId, engine, mirror };

      for (let infers = !isNew; ; infers = true) {
        const began = performance.now();
        await mirror.readAll({ infers });
        await ledger.write((draft) =>
          reviseRuntime(draft, runtimeId, { ...reachable('live'), notices: notices() }),
        );
        if (!this.#wasLive)
          logger.info(`Watching ${engine.identity.engineType} at ${this.#whereabouts.endpoint}`);
        this.#wasLive = true;
        this.#loggedProblem = '';
        this.#settle();
        const interval = Math.min(resyncIntervalMs, whyPolled.length > 0 ? POLL_INTERVAL_MS : Infinity);
        await sleep(Math.max(interval, (performance.now() - began) * REST_PER_LIST), undefined, { signal });
      }
    } catch (error) {
      fail(error);
      throw error;
    } finally {
      this.#session = undefined;
      clearInterval(pings);
      await mirror.close();
      await narrator.flush();
    }
  }

  async #report(error: unknown): Promise<void> {
    // A stream that was cut says little about the engine. The next attempt, at once, tells.
    if (this.#wasLive) {
      this.#wasLive = false;
      return;
    }
    const kind = error instanceof EngineFailure ? error.kind : 'failed';
    const unmanaged = kind === 'foreign' && this.candidate.address.engineType === 'other';
    const problem = messageOf(error);
    // A socket file that an engine left behind in a usual place is no runtime.
    const deservesRow =
      !this.#fingerprint && (this.candidate.expected || (kind === 'denied' && !this.candidate.incidental));

    const marked = await this.#options.ledger.write((draft) => {
      const rows = runtimesAt(draft, this.#whereabouts);
      if (rows.length === 0 && deservesRow) rows.push(createRuntime(draft, this.#whereabouts));
      // Another watcher may have the same engine through another endpoint.
      for (const row of rows.filter(({ facts }) => !this.#heldFingerprints.has(facts.fingerprint ?? ''))) {
        if (unmanaged && row.facts.fingerprint === null) reviseRuntime(draft, row.id, reachable('unmanaged'));
        else markUnreachable(draft, row, problem);
      }
      return rows.length > 0 && !unmanaged;
    });
    if (marked) this.#logFailure(error);
  }

  #logFailure(error: unknown): void {
    if (messageOf(error) === this.#loggedProblem) return;
    this.#loggedProblem = messageOf(error);
    if (error instanceof PortolanError) this.#options.logger.warn(error.message);
    else this.#options.logger.error(error, `Watching ${this.#whereabouts.endpoint} failed`);
  }
}
