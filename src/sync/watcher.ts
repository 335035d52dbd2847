import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { connectEngine } from '../engines/connect.js';
import type { Engine, Neighbour } from '../engines/engine.js';
import type { LocalHost } from '../engines/local-host.js';
import type { Candidate } from '../engines/discovery/locate.js';
import { REGISTRY } from '../engines/discovery/locations.js';
import type { Ledger } from '../ledger/ledger.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import type { Peers } from '../peers/peers.js';
import { runtimeSubject } from '../peers/subjects.js';
import { recordFailure } from './failure-rows.js';
import type { Holds } from './holds.js';
import { Mirror } from './mirror.js';
import { Narrator } from './narrator.js';
import { findOwned } from './observe.js';
import {
  displaceRuntimes,
  reachable,
  reviseRuntime,
  runtimesAt,
  whereaboutsOf,
  type Whereabouts,
} from './runtime-rows.js';
import { Tenancy, type Holding } from './tenancy.js';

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
  readonly peers: Peers;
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
  readonly whereabouts: Whereabouts;
  readonly #options: WatchOptions;
  readonly #tenancy: Tenancy;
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
  #lastLogged = '';
  #isSettled = false;
  /** What the engine was told when it first asked since its last list. Most never ask. */
  #heededNeighbours: readonly Neighbour[] | undefined;

  constructor(
    public candidate: Candidate,
    heldFingerprints: Set<string>,
    options: WatchOptions,
  ) {
    this.#options = options;
    this.whereabouts = whereaboutsOf(candidate.address, options.peers.self);
    this.#tenancy = new Tenancy(options, this.whereabouts);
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

  get standsByFor(): string | undefined {
    return this.#tenancy.standsByFor;
  }

  /** True where its engine's containers are in the graph, also as stale ones, or may be in a moment. */
  get showsContainers(): boolean {
    const rows = runtimesAt(this.#options.ledger.graph, this.whereabouts);
    return (
      !this.#isSettled ||
      this.standsByFor !== undefined ||
      rows.some(({ facts }) => facts.fingerprint !== null)
    );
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
    await this.#tenancy.release();
  }

  /** Returns where another watcher or server has this engine. Else it runs until the connection fails, and throws why. */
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
      await this.#tenancy.release();
      return ledger.write((draft) => displaceRuntimes(draft, this.whereabouts, identity));
    }

    this.#heldFingerprints.add(identity.fingerprint);
    try {
      const holding = await this.#tenancy.secure(identity, this.#mayCreate);
      if (holding) return await this.#follow(engine, holding, connection);
      const holder = this.#options.peers.elsewhere(runtimeSubject(this.standsByFor ?? ''));
      if (holder)
        this.#logOnce('info', `The server ${holder.name} holds ${this.whereabouts.endpoint}. Standing by`);
      await this.#tenancy.standBy(this.#settle, connection.signal);
    } finally {
      this.#heldFingerprints.delete(identity.fingerprint);
    }
  }

  /** A registration that was removed on another server must not come back as a discovered runtime. */
  get #mayCreate(): boolean {
    return this.candidate.source !== REGISTRY;
  }

  async #follow(
    engine: Engine,
    { runtimeId, lease, isNew, wasOurs }: Holding,
    connection: AbortController,
  ): Promise<void> {
    const { logger, host, holds, resyncIntervalMs } = this.#options;
    const { signal } = connection;
    const fail = (reason: unknown): void => connection.abort(reason);
    const onLeaseEnded = (): void => fail(lease.ended.signal.reason);
    lease.ended.signal.addEventListener('abort', onLeaseEnded);
    // While the database is away the connection stays, and its events wait.
    const ledger = this.#options.ledger.under({ fence: lease, patience: signal });
    // Another server has told in its own way what this one still had to tell.
    const narrator = (wasOurs && this.#narrators.get(runtimeId)) || new Narrator(ledger, runtimeId);
    narrator.writer = ledger;
    this.#narrators.set(runtimeId, narrator);
    this.#runtimeId = runtimeId;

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
          logger.info(
            { runtimeId },
            `Watching ${engine.identity.engineType} at ${this.whereabouts.endpoint}`,
          );
        this.#wasLive = true;
        this.#lastLogged = '';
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
      lease.ended.signal.removeEventListener('abort', onLeaseEnded);
      await mirror.close();
      await narrator.flush();
    }
  }

  async #report(error: unknown): Promise<void> {
    // A stream that was cut says little about the engine. The next attempt, at once, tells.
    const wasLive = this.#wasLive;
    this.#wasLive = false;
    if (this.#tenancy.wasTaken) return this.#tenancy.release();
    if (wasLive || hasCode(error, 'DATABASE_UNAVAILABLE')) return;
    const { candidate, whereabouts } = this;
    const matters = await recordFailure(this.#options, {
      error,
      candidate,
      whereabouts,
      mayCreate: this.#mayCreate && !this.#fingerprint,
      heldFingerprints: this.#heldFingerprints,
    }).finally(() => this.#tenancy.release());
    if (matters) this.#logFailure(error);
  }

  #logFailure(error: unknown): void {
    if (error instanceof PortolanError) this.#logOnce('warn', error.message);
    else this.#logOnce('error', `Watching ${this.whereabouts.endpoint} failed: ${messageOf(error)}`, error);
  }

  #logOnce(level: 'info' | 'warn' | 'error', message: string, err?: unknown): void {
    if (message !== this.#lastLogged) this.#options.logger[level]({ err }, message);
    this.#lastLogged = message;
  }
}
