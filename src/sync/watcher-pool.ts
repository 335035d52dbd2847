import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { sharesClient } from '../engines/connect.js';
import { endpointKey } from '../engines/endpoint.js';
import type { OtherEngine } from '../engines/engine.js';
import type { EngineAddress } from '../engines/endpoint.js';
import { locateEngines, type DiscoveryResult } from '../engines/discovery/locate.js';
import { REGISTRY, type Location, type Machine } from '../engines/discovery/locations.js';
import { hasCode, PortolanError } from '../model/errors.js';
import { isA, type Runtime } from '../model/resource.js';
import { heldByOtherServerError } from '../cluster/cluster.js';
import { RestoreHolds } from './restore-holds.js';
import {
  isAt,
  isEndpointValidOn,
  runtimesAt,
  endpointHostOf,
  runtimeLocationOf,
  type RuntimeLocation,
} from './runtime-rows.js';
import { markOwnRuntimesSyncing, updateStaleRuntimes, type StaleRuntimeOptions } from './stale-runtimes.js';
import type { RuntimeSession } from './runtime-session.js';
import { EndpointWatcher, type WatchOptions } from './endpoint-watcher.js';

/** An engine that is started later is picked up within this. A round costs a dozen `stat` calls. */
const DISCOVERY_INTERVAL_MS = 2000;

export interface WatcherPoolOptions
  extends Omit<WatchOptions, 'holds' | 'otherEngines'>, StaleRuntimeOptions {
  readonly configured: readonly Location[];
  /** Null if discovery is disabled. */
  readonly machine: Machine | null;
}

/** Runs one watcher for each endpoint that may have an engine, and expires long-unreachable runtimes. */
export class WatcherPool {
  readonly holds = new RestoreHolds();
  readonly #options: WatcherPoolOptions;
  readonly #watchers = new Map<string, EndpointWatcher>();
  readonly #watchedFingerprints = new Set<string>();
  readonly #stopped = new AbortController();
  /** Serializes starting and stopping watchers. */
  readonly #withLock = pLimit(1);
  #running: Promise<unknown> = Promise.resolve();
  #loggedProblems: readonly string[] = [];
  #ready = false;

  constructor(options: WatcherPoolOptions) {
    this.#options = options;
  }

  /** True once each runtime that was there at the start has been listed or found unreachable. */
  get ready(): boolean {
    return this.#ready;
  }

  /** Resolves once the watchers have started, with the discovery result and a promise for their initial sync. */
  async start(): Promise<{ discovery: DiscoveryResult; initialSync: Promise<void> }> {
    await markOwnRuntimesSyncing(this.#options);
    const discovery = await this.#discover();
    const initialSync = this.#runInitialSync();
    this.#running = Promise.all([initialSync, this.#runDiscoveryLoop()]);
    return { discovery, initialSync };
  }

  /** Reconciles the watchers with the registered runtimes, and waits for the initial sync of the one at `address`. */
  async reconcile(address: EngineAddress | null): Promise<void> {
    await this.#discover();
    if (address) await this.#watchers.get(endpointKey(address))?.initialSync;
    await this.#relistIfOtherEnginesChanged();
  }

  /** Whether its engine would be watched if it were not registered. */
  async wouldDiscover({ facts }: Runtime): Promise<boolean> {
    if (!isEndpointValidOn(facts, endpointHostOf(this.#options.cluster.self))) return false;
    const { candidates } = await locateEngines(this.#options.configured, this.#options.machine);
    return candidates.some(
      ({ address, resolvedEndpoint, expected, exists }) =>
        ((expected || exists) && endpointKey(address) === endpointKey(facts)) ||
        [...this.#watchers.values()].some(
          (watcher) =>
            watcher.candidate.resolvedEndpoint === resolvedEndpoint &&
            watcher.fingerprint === facts.fingerprint,
        ),
    );
  }

  /** Stops the watchers of a runtime, and runs `action` before any can start again. */
  withoutWatching<T>(runtime: Runtime, action: () => Promise<T>): Promise<T> {
    return this.#withLock(async () => {
      await this.#stopWatchers(({ location }) => isAt(runtime, location));
      return action();
    });
  }

  isConnected(runtimeId: string): boolean {
    return this.sessions().some((session) => session.runtimeId === runtimeId);
  }

  /** Where this server reaches a runtime that another holds. */
  standbyLocationOf(runtimeId: string): RuntimeLocation | undefined {
    return [...this.#watchers.values()].find(({ standbyRuntimeId }) => standbyRuntimeId === runtimeId)
      ?.location;
  }

  sessions(): RuntimeSession[] {
    return [...this.#watchers.values()].flatMap(({ session }) => session ?? []);
  }

  /** The open connection to a runtime's engine. */
  connectionTo(runtimeId: string | null): RuntimeSession {
    for (const { session } of this.#watchers.values()) if (session?.runtimeId === runtimeId) return session;
    const holder = this.#options.cluster.otherHolderOf({ runtimeId });
    if (holder) throw heldByOtherServerError('Its runtime', holder);
    const runtime = this.#options.changelog.graph.get(runtimeId ?? '');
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

  async #runInitialSync(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.initialSync));
    await this.#relistIfOtherEnginesChanged();
    await this.#updateStaleRuntimes();
    this.#ready = true;
  }

  #otherEngines(): OtherEngine[] {
    const showing = [...this.#watchers.values()].filter(({ showsContainers }) => showsContainers);
    return showing.map(({ candidate: { address, resolvedEndpoint } }) => ({
      engineType: address.engineType,
      resolvedEndpoint,
    }));
  }

  async #relistIfOtherEnginesChanged(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.relistIfOtherEnginesChanged()));
  }

  async #runDiscoveryLoop(): Promise<void> {
    const { signal } = this.#stopped;
    while (await sleep(DISCOVERY_INTERVAL_MS, true, { signal }).catch(() => false)) {
      await this.#discover();
      // Not awaited, since a hung engine must not delay the discovery of others.
      void this.#relistIfOtherEnginesChanged();
      if (this.#ready) await this.#updateStaleRuntimes();
    }
  }

  #discover(): Promise<DiscoveryResult> {
    return this.#withLock(() => this.#assignWatchers());
  }

  async #stopWatchers(unwanted: (watcher: EndpointWatcher) => boolean): Promise<void> {
    for (const [key, watcher] of this.#watchers) {
      if (!unwanted(watcher)) continue;
      await watcher.stop();
      this.#watchers.delete(key);
    }
  }

  async #assignWatchers(): Promise<DiscoveryResult> {
    const { configured, machine, changelog, cluster, logger } = this.#options;
    const registered = changelog.graph
      .ofType('container-runtime')
      .flatMap((runtime) => this.#registeredAddressOf(runtime) ?? [])
      .map((address) => ({ address, source: REGISTRY, expected: true }));
    const discovery = await locateEngines([...registered, ...configured], machine);
    for (const problem of discovery.problems)
      if (!this.#loggedProblems.includes(problem)) logger.warn(problem);
    this.#loggedProblems = discovery.problems;

    const wanted = discovery.candidates.filter(
      ({ address, expected, exists }) =>
        expected ||
        exists ||
        runtimesAt(changelog.graph, runtimeLocationOf(address, cluster.self)).length > 0,
    );
    await this.#stopWatchers(
      ({ candidate: { address: watched } }) =>
        !wanted.some(
          ({ address }) =>
            endpointKey(address) === endpointKey(watched) &&
            address.tlsDirectory === watched.tlsDirectory &&
            isDeepStrictEqual(address.access, watched.access) &&
            sharesClient(address, watched),
        ),
    );
    for (const candidate of this.#stopped.signal.aborted ? [] : wanted) {
      const key = endpointKey(candidate.address);
      const running = this.#watchers.get(key);
      const options = { ...this.#options, holds: this.holds, otherEngines: () => this.#otherEngines() };
      if (running) running.candidate = { ...candidate, address: running.candidate.address };
      else this.#watchers.set(key, new EndpointWatcher(candidate, this.#watchedFingerprints, options));
    }
    return discovery;
  }

  /** Undefined also for a socket on another server's host. */
  #registeredAddressOf({ declared: { address } }: Runtime): EngineAddress | undefined {
    return address && isEndpointValidOn(address, endpointHostOf(this.#options.cluster.self))
      ? address
      : undefined;
  }

  async #updateStaleRuntimes(): Promise<void> {
    if (this.#stopped.signal.aborted) return;
    const watcherOf = (runtime: Runtime): EndpointWatcher | undefined =>
      [...this.#watchers.values()].find(({ location }) => isAt(runtime, location));
    await updateStaleRuntimes(this.#options, {
      isWatched: (runtime) =>
        this.#watchedFingerprints.has(runtime.facts.fingerprint ?? '') ||
        (watcherOf(runtime) ?? this.#registeredAddressOf(runtime)) !== undefined,
      isConnected: ({ id }) => this.isConnected(id),
      isExpected: (runtime) => watcherOf(runtime)?.candidate.expected ?? false,
    }).catch((error: unknown) => {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE'))
        this.#options.logger.error(error, 'Clearing away stale runtimes failed');
    });
  }
}
