import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { sharesClient } from '../engines/connect.js';
import { doorOf } from '../engines/endpoint.js';
import type { EngineAddress, Neighbour } from '../engines/engine.js';
import { locateEngines, type Candidate, type Lead, type Machine, type Survey } from '../engines/locate.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Runtime } from '../model/resource.js';
import { expireRuntime } from './expiry.js';
import { Holds } from './holds.js';
import { abandonRuntime, isAt, reachable, reviseRuntime, runtimesAt } from './runtime-rows.js';
import { Watcher, type Session, type WatchOptions } from './watcher.js';

/** An engine that is started later is picked up within this. A round costs a dozen `stat` calls. */
const SURVEY_INTERVAL_MS = 2000;

export interface FleetOptions extends Omit<WatchOptions, 'holds' | 'neighbours'> {
  readonly configured: readonly Lead[];
  /** Null where engines are not looked for. */
  readonly machine: Machine | null;
  readonly staleTtlMs: number;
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
    // What was live when the last server stopped is not known to be now.
    await this.#options.ledger.write((draft) => {
      for (const { id, facts } of draft.ofType('container-runtime')) {
        if (facts.connection === 'live') reviseRuntime(draft, id, reachable('syncing'));
      }
    });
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
      await this.#dismiss(({ address }) => isAt(runtime, address));
      return then();
    });
  }

  isConnected(runtimeId: string): boolean {
    return [...this.#watchers.values()].some(({ session }) => session?.runtimeId === runtimeId);
  }

  /** The open connection to a runtime's engine. */
  sessionOf(runtimeId: string | null): Session {
    for (const { session } of this.#watchers.values()) if (session?.runtimeId === runtimeId) return session;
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

  async #dismiss(unwanted: (candidate: Candidate) => boolean): Promise<void> {
    for (const [door, watcher] of this.#watchers) {
      if (!unwanted(watcher.candidate)) continue;
      await watcher.stop();
      this.#watchers.delete(door);
    }
  }

  async #assignWatchers(): Promise<Survey> {
    const { configured, machine, ledger, logger } = this.#options;
    const registered = ledger.graph
      .ofType('container-runtime')
      .flatMap(({ declared: { address } }) =>
        address ? [{ address, source: 'the registry', expected: true }] : [],
      );
    const survey = await locateEngines([...registered, ...configured], machine);
    for (const problem of survey.problems) if (!this.#loggedProblems.includes(problem)) logger.warn(problem);
    this.#loggedProblems = survey.problems;

    const wanted = survey.candidates.filter(
      ({ address, expected, exists }) => expected || exists || runtimesAt(ledger.graph, address).length > 0,
    );
    await this.#dismiss(
      ({ address: watched }) =>
        !wanted.some(
          ({ address }) =>
            doorOf(address) === doorOf(watched) &&
            address.tlsDirectory === watched.tlsDirectory &&
            sharesClient(address, watched),
        ),
    );
    for (const candidate of this.#stopped.signal.aborted ? [] : wanted) {
      const door = doorOf(candidate.address);
      if (this.#watchers.has(door)) continue;
      const options = { ...this.#options, holds: this.holds, neighbours: () => this.#neighbours() };
      this.#watchers.set(door, new Watcher(candidate, this.#heldFingerprints, options));
    }
    return survey;
  }

  async #tidy(): Promise<void> {
    const { ledger, logger, staleTtlMs } = this.#options;
    if (this.#stopped.signal.aborted) return;
    try {
      await ledger.write((draft) => {
        for (const runtime of draft.ofType('container-runtime')) {
          const { endpoint, fingerprint } = runtime.facts;
          const isWatched = runtime.declared.address || this.#heldFingerprints.has(fingerprint ?? '');
          if (endpoint === null || isWatched || this.#watchers.has(doorOf(runtime.facts))) continue;
          abandonRuntime(
            draft,
            runtime,
            `${endpoint} is no longer watched. Name it with --runtime to watch it again.`,
          );
        }
      });
      const cutoff = new Date(Date.now() - staleTtlMs);
      for (const runtime of ledger.graph.ofType('container-runtime')) {
        const keepRuntime = this.#watchers.get(doorOf(runtime.facts))?.candidate.expected ?? false;
        await expireRuntime(ledger, runtime, { cutoff, keepRuntime });
      }
    } catch (error) {
      logger.error(error, 'Clearing away stale runtimes failed');
    }
  }
}
