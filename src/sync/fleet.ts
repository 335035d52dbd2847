import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { sharesClient } from '../engines/connect.js';
import { doorOf } from '../engines/endpoint.js';
import type { EngineAddress, Neighbour } from '../engines/engine.js';
import { locateEngines, type Survey } from '../engines/discovery/locate.js';
import { REGISTRY, type Location, type Machine } from '../engines/discovery/locations.js';
import { hasCode, PortolanError } from '../model/errors.js';
import { isA, type Runtime } from '../model/resource.js';
import { heldElsewhere } from '../peers/peers.js';
import { runtimeSubject } from '../peers/subjects.js';
import { Holds } from './holds.js';
import { isAt, isSeenFrom, runtimesAt, vantageOf, whereaboutsOf, type Whereabouts } from './runtime-rows.js';
import { doubtRuntimes, tidyRuntimes, type TidyOptions } from './tidying.js';
import { Watcher, type Session, type WatchOptions } from './watcher.js';

/** An engine that is started later is picked up within this. A round costs a dozen `stat` calls. */
const SURVEY_INTERVAL_MS = 2000;

export interface FleetOptions extends Omit<WatchOptions, 'holds' | 'neighbours'>, TidyOptions {
  readonly configured: readonly Location[];
  /** Null where engines are not looked for. */
  readonly machine: Machine | null;
}

/** Has one watcher on each endpoint that may have an engine, and clears away the runtimes that are long gone. */
export class Fleet {
  readonly holds = new Holds();
  readonly #options: FleetOptions;
  readonly #watchers = new Map<string, Watcher>();
  readonly #heldFingerprints = new Set<string>();
  readonly #stopped = new AbortController();
  /** For whatever starts or ends watchers. */
  readonly #inTurn = pLimit(1);
  #running: Promise<unknown> = Promise.resolve();
  #loggedProblems: readonly string[] = [];
  #ready = false;

  constructor(options: FleetOptions) {
    this.#options = options;
  }

  /** True once each runtime that was there at the start has been listed or found unreachable. */
  get ready(): boolean {
    return this.#ready;
  }

  /** Resolves once the watchers are on their way, with where they were looked for. */
  async start(): Promise<{ survey: Survey; settled: Promise<void> }> {
    await doubtRuntimes(this.#options);
    const survey = await this.#survey();
    const settled = this.#settle();
    this.#running = Promise.all([settled, this.#patrol()]);
    return { survey, settled };
  }

  /** Brings the watchers in line with the registered runtimes, and waits for the one at `address` to settle. */
  async review(address: EngineAddress | null): Promise<void> {
    await this.#survey();
    if (address) await this.#watchers.get(doorOf(address))?.settled;
    await this.#heedNeighbours();
  }

  /** Whether its engine would be watched if it were not registered. */
  async discovers({ facts }: Runtime): Promise<boolean> {
    if (!isSeenFrom(facts, vantageOf(this.#options.peers.self))) return false;
    const { candidates } = await locateEngines(this.#options.configured, this.#options.machine);
    return candidates.some(
      ({ address, place, expected, exists }) =>
        ((expected || exists) && doorOf(address) === doorOf(facts)) ||
        [...this.#watchers.values()].some(
          (watcher) => watcher.candidate.place === place && watcher.fingerprint === facts.fingerprint,
        ),
    );
  }

  /** Ends the watchers of a runtime, and runs `then` before any can start again. */
  withoutWatching<T>(runtime: Runtime, then: () => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      await this.#dismiss(({ whereabouts }) => isAt(runtime, whereabouts));
      return then();
    });
  }

  isConnected(runtimeId: string): boolean {
    return this.sessions().some((session) => session.runtimeId === runtimeId);
  }

  /** Where this server reaches a runtime that another holds. */
  standbyFor(runtimeId: string): Whereabouts | undefined {
    return [...this.#watchers.values()].find(({ standsByFor }) => standsByFor === runtimeId)?.whereabouts;
  }

  sessions(): Session[] {
    return [...this.#watchers.values()].flatMap(({ session }) => session ?? []);
  }

  /** The open connection to a runtime's engine. */
  sessionOf(runtimeId: string | null): Session {
    for (const { session } of this.#watchers.values()) if (session?.runtimeId === runtimeId) return session;
    const holder = this.#options.peers.elsewhere(runtimeSubject(runtimeId ?? ''));
    if (holder) throw heldElsewhere('Its runtime', holder);
    const runtime = this.#options.ledger.graph.get(runtimeId ?? '');
    const facts = isA(runtime, 'container-runtime') ? runtime.facts : undefined;
    if (facts?.connection === 'unmanaged') {
      throw new PortolanError('UNSUPPORTED', 'Its runtime is unmanaged, so there is no engine to ask.');
    }
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      facts?.problem ?? 'Its engine is not connected. Try again shortly.',
    );
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.stop()));
    await this.#running;
  }

  async #settle(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.settled));
    await this.#heedNeighbours();
    await this.#tidy();
    this.#ready = true;
  }

  #neighbours(): Neighbour[] {
    const showing = [...this.#watchers.values()].filter(({ showsContainers }) => showsContainers);
    return showing.map(({ candidate: { address, place } }) => ({ engineType: address.engineType, place }));
  }

  async #heedNeighbours(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.heedNeighbours()));
  }

  async #patrol(): Promise<void> {
    const { signal } = this.#stopped;
    while (await sleep(SURVEY_INTERVAL_MS, true, { signal }).catch(() => false)) {
      await this.#survey();
      // Not waited for, since an engine that hangs must not hold up the search for others.
      void this.#heedNeighbours();
      if (this.#ready) await this.#tidy();
    }
  }

  #survey(): Promise<Survey> {
    return this.#inTurn(() => this.#assignWatchers());
  }

  async #dismiss(unwanted: (watcher: Watcher) => boolean): Promise<void> {
    for (const [door, watcher] of this.#watchers) {
      if (!unwanted(watcher)) continue;
      await watcher.stop();
      this.#watchers.delete(door);
    }
  }

  async #assignWatchers(): Promise<Survey> {
    const { configured, machine, ledger, peers, logger } = this.#options;
    const registered = ledger.graph
      .ofType('container-runtime')
      .flatMap((runtime) => this.#registeredAddressOf(runtime) ?? [])
      .map((address) => ({ address, source: REGISTRY, expected: true }));
    const survey = await locateEngines([...registered, ...configured], machine);
    for (const problem of survey.problems) if (!this.#loggedProblems.includes(problem)) logger.warn(problem);
    this.#loggedProblems = survey.problems;

    const wanted = survey.candidates.filter(
      ({ address, expected, exists }) =>
        expected || exists || runtimesAt(ledger.graph, whereaboutsOf(address, peers.self)).length > 0,
    );
    await this.#dismiss(
      ({ candidate: { address: watched } }) =>
        !wanted.some(
          ({ address }) =>
            doorOf(address) === doorOf(watched) &&
            address.tlsDirectory === watched.tlsDirectory &&
            isDeepStrictEqual(address.access, watched.access) &&
            sharesClient(address, watched),
        ),
    );
    for (const candidate of this.#stopped.signal.aborted ? [] : wanted) {
      const door = doorOf(candidate.address);
      const running = this.#watchers.get(door);
      const options = { ...this.#options, holds: this.holds, neighbours: () => this.#neighbours() };
      if (running) running.candidate = { ...candidate, address: running.candidate.address };
      else this.#watchers.set(door, new Watcher(candidate, this.#heldFingerprints, options));
    }
    return survey;
  }

  /** Undefined also for a socket on another server's host. */
  #registeredAddressOf({ declared: { address } }: Runtime): EngineAddress | undefined {
    return address && isSeenFrom(address, vantageOf(this.#options.peers.self)) ? address : undefined;
  }

  async #tidy(): Promise<void> {
    if (this.#stopped.signal.aborted) return;
    const watcherOf = (runtime: Runtime): Watcher | undefined =>
      [...this.#watchers.values()].find(({ whereabouts }) => isAt(runtime, whereabouts));
    await tidyRuntimes(this.#options, {
      isWatched: (runtime) =>
        this.#heldFingerprints.has(runtime.facts.fingerprint ?? '') ||
        (watcherOf(runtime) ?? this.#registeredAddressOf(runtime)) !== undefined,
      isExpected: (runtime) => watcherOf(runtime)?.candidate.expected ?? false,
    }).catch((error: unknown) => {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE'))
        this.#options.logger.error(error, 'Clearing away stale runtimes failed');
    });
  }
}
