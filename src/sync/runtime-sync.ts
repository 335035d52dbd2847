import pLimit from 'p-limit';
import { createTimeout } from 'retry';
import type {
  Collection,
  ContainerReading,
  ContainerSummary,
  Engine,
  EngineEvent,
} from '../engines/engine.js';
import type { LocalHost } from '../engines/local-host.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Writer } from '../changelog/changelog.js';
import { hasCode, messageOf } from '../model/errors.js';
import type { Container } from '../model/resource.js';
import { batched, type Limiter } from './resolve-together.js';
import type { RestoreHolds } from './restore-holds.js';
import { WorkQueue } from './work-queue.js';
import { EVENT_DELAY_MS, type EventRecorder, type Update } from './event-recorder.js';
import { listCollection, replaceCollection } from './inventory-rows.js';
import {
  incompleteCollections,
  containersToRelink,
  findByLocalName,
  upsertOrRemoveContainer,
} from './container-rows.js';
import { ListComparison } from './list-comparison.js';
import { MountSourceResolver } from './mount-source-resolver.js';
import { predecessorOf, successorOf } from './container-replacement.js';

const COLLECTIONS: readonly Collection[] = ['images', 'volumes', 'networks'];
/** More does not make an engine faster. */
const INSPECT_CONCURRENCY = 8;
/** Containers between inspect and commit while listing: enough to fill a transaction. */
const LIST_CONCURRENCY = 256;
/** A broken engine can fail for each of its containers, and the runtime's row has to stay small. */
const MAX_NOTICES = 20;
/** The key of the resync's job. No container has a space in its id. */
const RESYNC = 'container list';
const BACKOFF = { factor: 2, minTimeout: 250, maxTimeout: 30_000 };

/** Separate limiters, so that host reads do not wait behind pending inspects. */
type Limiters = Readonly<Record<'inspects' | 'hostReads', Limiter>>;

const newLimiter = (): Limiter => pLimit(INSPECT_CONCURRENCY);

/** Podman sends no event for a start that fails, so a new container is read again, at doubling intervals. */
const START_RECHECKS_MS = { first: 500, last: 8000 };

function startRecheckDelayOf({ facts }: ContainerReading): number | null {
  const ageMs = Math.abs(Date.now() - Date.parse(facts.engineCreatedAt ?? ''));
  const mayBeStarting = facts.state === 'created' && !facts.failure && ageMs <= START_RECHECKS_MS.last;
  return mayBeStarting ? Math.max(ageMs, START_RECHECKS_MS.first) : null;
}

/** By container id. The summary is null where the engine gives none. */
type Listing = ReadonlyMap<string, ContainerSummary | null>;

interface ContainerWrite extends Pick<Update, 'events' | 'infersEvents'> {
  /** Left out where only the events are written. */
  readonly read?: {
    readonly reading: ContainerReading | null;
    readonly replacedResourceId: string | undefined;
  };
}

export interface RuntimeSyncOptions {
  readonly engine: Engine;
  readonly runtimeId: string;
  readonly changelog: Writer;
  readonly host: LocalHost;
  readonly holds: RestoreHolds;
  readonly recorder: EventRecorder;
  /** Aborting it ends the connection. `RuntimeSync` aborts it when the engine stops answering. */
  readonly connection: AbortController;
  /** Called when `notices` may have changed. */
  readonly onNotices: () => void;
}

/** Copies one engine's containers, images, volumes and networks into the graph, for the duration of one connection. */
export class RuntimeSync {
  readonly #options: RuntimeSyncOptions;
  readonly #resolver: MountSourceResolver;
  readonly #queue = new WorkQueue();
  readonly #comparison = new ListComparison();
  /** Separate from the list's, so that an event waits for a list only if that is about to read the same container. */
  readonly #eventLimiters: Limiters = { inspects: newLimiter(), hostReads: newLimiter() };
  readonly #listLimiters: Limiters = { inspects: batched(newLimiter()), hostReads: batched(newLimiter()) };
  readonly #failures = new Map<string, { readonly notice: string; readonly count: number }>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  /** When each read that an event triggered was first requested, oldest first. */
  readonly #pendingReads = new Map<Promise<void>, number>();

  constructor(options: RuntimeSyncOptions) {
    this.#options = options;
    this.#resolver = new MountSourceResolver(options);
  }

  /** What could not be read, and so may be out of date although the engine answers. */
  get notices(): string[] {
    const notices: string[] = [];
    for (const { notice } of this.#failures.values()) {
      if (notices.push(notice) === MAX_NOTICES) break;
    }
    return notices;
  }

  /** How long the oldest event that is not in the graph yet has waited. */
  get lagMs(): number {
    const [since] = this.#pendingReads.values();
    return since === undefined ? 0 : performance.now() - since;
  }

  markDirty(event: EngineEvent): void {
    const { recorder, holds } = this.#options;
    if (
      event.about === 'container' &&
      event.lifecycle &&
      !holds.suppresses(event.containerId, event.lifecycle)
    )
      recorder.report(event.containerId, event.lifecycle);
    const read =
      event.about === 'container' ? this.readContainer(event.containerId) : this.readCollection(event.about);
    if (this.#pendingReads.has(read)) return;
    this.#pendingReads.set(read, performance.now());
    void read.finally(() => this.#pendingReads.delete(read));
  }

  /** Reads everything. Rejects where the containers cannot even be listed. */
  async readAll({ infersEvents }: { infersEvents: boolean }): Promise<void> {
    await this.#readListed(await this.#list(), new Set(), infersEvents);
  }

  /** Lists everything, and inspects the containers that may have changed and a part of the others. Rejects as `readAll` does. */
  async resync(): Promise<void> {
    const listing = await this.#list();
    const unchanged = await this.#findUnchanged(listing);
    for (const id of this.#comparison.chooseDue(unchanged)) unchanged.delete(id);
    await this.#readListed(listing, unchanged, true);
  }

  /** False where the list fails although the engine answers pings. That becomes a notice, and is tried again. */
  async tryResync(): Promise<boolean> {
    await this.#run(RESYNC, 'the list of containers', () => this.resync());
    this.#options.connection.signal.throwIfAborted();
    return !this.#failures.has(RESYNC);
  }

  /** Reads the containers that the graph lacks, without waiting for their events. */
  async readNewContainers(): Promise<void> {
    const { engine, changelog, runtimeId } = this.#options;
    const listed = await engine.listContainerIds();
    const unknown = listed.filter(
      (id) => !findByLocalName(changelog.graph, runtimeId, 'container-instance', id),
    );
    await Promise.all(unknown.map((id) => this.readContainer(id)));
  }

  /** Why the last read of this container or collection failed, if it did. */
  failureOf(key: string): string | undefined {
    return this.#failures.get(key)?.notice;
  }

  readContainer(containerId: string): Promise<void> {
    return this.#readContainer(containerId, this.#eventLimiters, true);
  }

  /** For a container that a restore held. Its lifecycle events were recorded as they arrived, so none is inferred. */
  readReleased(containerId: string): Promise<void> {
    return this.#readContainer(containerId, this.#eventLimiters, false);
  }

  readCollection(collection: Collection): Promise<void> {
    const { engine, changelog, runtimeId } = this.#options;
    return this.#run(collection, `the ${collection}`, async () => {
      const items = await listCollection(engine, this.#resolver, collection);
      if (!(await changelog.write((draft) => replaceCollection(draft, runtimeId, collection, items)))) return;
      for (const { facts } of containersToRelink(changelog.graph, runtimeId)) {
        if (facts.containerId) void this.readContainer(facts.containerId);
      }
    });
  }

  /** Call it once the connection has ended. Afterwards nothing more is written. */
  async close(): Promise<void> {
    await this.#queue.waitUntilIdle();
    for (const timer of this.#timers.values()) clearTimeout(timer);
    // No read will follow these events.
    const { recorder } = this.#options;
    await Promise.all(
      recorder
        .withPendingEvents()
        .map((id) => this.#write(id, { events: recorder.pendingEventsOf(id), infersEvents: true })),
    );
  }

  /** Lists the containers, and reads the collections meanwhile. */
  async #list(): Promise<Listing> {
    const { engine } = this.#options;
    const [listing] = await Promise.all([
      engine.listContainerSummaries?.() ??
        engine.listContainerIds().then((ids) => new Map(ids.map((id) => [id, null]))),
      ...COLLECTIONS.map((c) => this.readCollection(c)),
    ]);
    return listing;
  }

  async #findUnchanged(listing: Listing): Promise<Set<string>> {
    const { changelog, runtimeId } = this.#options;
    const unchanged = new Map<string, Container>();
    for (const [id, summary] of listing) {
      const known = findByLocalName(changelog.graph, runtimeId, 'container-instance', id);
      if (
        known &&
        summary &&
        !this.#failures.has(id) &&
        this.#comparison.isUnchanged(id, summary, known.facts)
      )
        unchanged.set(id, known);
    }
    for (const { facts } of await this.#resolver.findOutdated([...unchanged.values()]))
      unchanged.delete(facts.containerId ?? '');
    return new Set(unchanged.keys());
  }

  async #readListed(listing: Listing, skipped: ReadonlySet<string>, infersEvents: boolean): Promise<void> {
    const { changelog, runtimeId, recorder, connection } = this.#options;
    const known = dependentsOfType(changelog.graph, runtimeId, 'container-instance');
    // The list may be out of date by now, so it removes nothing: each container's own read decides.
    const candidates = [
      ...listing.keys(),
      ...known.flatMap(({ facts, missing }) => (missing ? [] : (facts.containerId ?? []))),
    ];
    const ids = new Set([
      ...candidates.filter((id) => !skipped.has(id)),
      ...recorder.withUnrecordedChanges(),
    ]);
    await pLimit(LIST_CONCURRENCY).map(ids, (id) =>
      this.#readContainer(id, this.#listLimiters, infersEvents, listing.get(id)),
    );
    connection.signal.throwIfAborted();
  }

  #readContainer(
    containerId: string,
    limiters: Limiters,
    infersEvents: boolean,
    summary?: ContainerSummary | null,
  ): Promise<void> {
    const { engine, changelog, runtimeId, recorder, holds } = this.#options;
    this.#comparison.noteInspect(containerId, summary);
    const known = findByLocalName(changelog.graph, runtimeId, 'container-instance', containerId);
    const inspect = async (): Promise<ContainerReading | null> => {
      const reading = await limiters.inspects(() => engine.inspectContainer(containerId));
      return reading && limiters.hostReads(() => this.#resolver.addHostFacts(reading));
    };

    return this.#run(containerId, `the container ${known?.facts.containerName ?? containerId}`, async () => {
      const events = recorder.pendingEventsOf(containerId);
      const [wasBeingRestored, replacedResourceId] = [
        holds.isBeingRestored(containerId),
        holds.replacedResourceIdOf(containerId),
      ];
      const reading = await inspect().catch(async (error: unknown) => {
        if (events.length > 0) await this.#write(containerId, { events, infersEvents });
        throw error;
      });
      if (
        !replacedResourceId &&
        (wasBeingRestored || holds.isBeingRestored(containerId, reading?.facts.containerName))
      ) {
        // The new container's events stay pending until it has its resource.
        if (known && events.length > 0) await this.#write(containerId, { events, infersEvents: false });
        return;
      }
      // Its image, volume or network may be newer than our list, or have come with no event.
      const incomplete =
        reading && limiters === this.#eventLimiters
          ? incompleteCollections(changelog.graph, runtimeId, reading)
          : [];
      await Promise.all(incomplete.filter((c) => !this.#failures.has(c)).map((c) => this.readCollection(c)));

      // Read the predecessor first: if it is gone, this container takes over its resource and never gets another id.
      const predecessor =
        reading && !replacedResourceId && predecessorOf(changelog.graph, runtimeId, reading.facts);
      if (predecessor) await this.#readContainer(predecessor, limiters, infersEvents);

      const needsRecheck = await this.#write(containerId, {
        events,
        infersEvents: infersEvents && !replacedResourceId,
        read: { reading, replacedResourceId },
      });
      const recheckMs = needsRecheck ? EVENT_DELAY_MS : reading && startRecheckDelayOf(reading);
      if (recheckMs) this.#schedule(containerId, recheckMs, () => this.readContainer(containerId));
      const successor = known && !reading && successorOf(changelog.graph, known.id);
      if (successor) void this.readContainer(successor);
    });
  }

  /** Stores a container and its events as one write. True where it should be read again after EVENT_DELAY_MS. */
  async #write(containerId: string, { events, read, infersEvents }: ContainerWrite): Promise<boolean> {
    const { changelog, runtimeId, recorder } = this.#options;
    const recorded = await changelog.write((draft) => {
      const before = findByLocalName(draft, runtimeId, 'container-instance', containerId);
      const after = read
        ? upsertOrRemoveContainer(draft, runtimeId, containerId, read.reading, read.replacedResourceId)
        : before;
      return recorder.record(draft, containerId, {
        events,
        before,
        after,
        wasRead: read !== undefined,
        infersEvents,
      });
    });
    return recorder.confirm(containerId, events.length, recorded);
  }

  /** A job that fails changes nothing. It becomes a notice and is tried again. */
  #run(key: string, description: string, job: () => Promise<void>): Promise<void> {
    const { engine, connection, onNotices } = this.#options;
    return this.#queue.run(key, async () => {
      if (connection.signal.aborted) return;
      try {
        const { notice } = engine;
        await job();
        if (this.#failures.delete(key) || engine.notice !== notice) onNotices();
      } catch (error) {
        await engine.ping().catch((reason: unknown) => connection.abort(reason));
        if (connection.signal.aborted) return;
        const count = (this.#failures.get(key)?.count ?? 0) + 1;
        this.#failures.set(key, { notice: `Cannot read ${description}: ${messageOf(error)}`, count });
        onNotices();
        if (hasCode(error, 'UNSUPPORTED')) return;
        this.#schedule(key, createTimeout(count - 1, BACKOFF), () => this.#run(key, description, job));
      }
    });
  }

  #schedule(key: string, delayMs: number, action: () => Promise<void>): void {
    clearTimeout(this.#timers.get(key));
    const timer = setTimeout(() => {
      this.#timers.delete(key);
      void action();
    }, delayMs);
    this.#timers.set(key, timer);
  }
}
