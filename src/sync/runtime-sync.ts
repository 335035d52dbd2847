import pLimit from 'p-limit';
import { createTimeout } from 'retry';
import type { Collection, ContainerReading, Engine, EngineEvent } from '../engines/engine.js';
import type { LocalHost } from '../engines/local-host.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Writer } from '../changelog/changelog.js';
import { hasCode, messageOf } from '../model/errors.js';
import { batched, type Lane } from './read-batching.js';
import type { RestoreHolds } from './restore-holds.js';
import { WorkQueue } from './work-queue.js';
import { EVENT_DELAY_MS, type EventRecorder, type Update } from './event-recorder.js';
import { listCollection, observeCollection } from './inventory-rows.js';
import {
  collectionsLacking,
  containersToRelink,
  findByLocalName,
  observeContainer,
} from './container-rows.js';
import { ContainerReader } from './container-reader.js';
import { predecessorOf, successorOf } from './container-replacement.js';

const COLLECTIONS: readonly Collection[] = ['images', 'volumes', 'networks'];
/** More does not make an engine faster. */
const INSPECTS_AT_ONCE = 8;
/** Containers between inspect and commit while listing: enough to fill a transaction. */
const LIST_WINDOW = 256;
/** A broken engine can fail for each of its containers, and the runtime's row has to stay small. */
const MAX_NOTICES = 20;
const BACKOFF = { factor: 2, minTimeout: 250, maxTimeout: 30_000 };

/** Two, so that a container which has been inspected does not queue again behind all the others. */
type Lanes = Readonly<Record<'inspects' | 'surveys', Lane>>;

const newLane = (): Lane => pLimit(INSPECTS_AT_ONCE);

interface ContainerWrite extends Pick<Update, 'steps' | 'infersEvents'> {
  /** Left out where only the events are written. */
  readonly read?: { readonly reading: ContainerReading | null; readonly inheritedId: string | undefined };
}

export interface RuntimeSyncOptions {
  readonly engine: Engine;
  readonly runtimeId: string;
  readonly changelog: Writer;
  readonly host: LocalHost;
  readonly holds: RestoreHolds;
  readonly recorder: EventRecorder;
  /** Aborting it ends the connection. The mirror does so itself when the engine stops answering. */
  readonly connection: AbortController;
  /** Called when `notices` may have changed. */
  readonly onNotices: () => void;
}

/** Copies one engine into the ledger, for as long as one connection lasts. */
export class RuntimeSync {
  readonly #options: RuntimeSyncOptions;
  readonly #reader: ContainerReader;
  readonly #runner = new WorkQueue();
  /** Apart, so that an event waits for a list only where that is about to read the same container. */
  readonly #prompted: Lanes = { inspects: newLane(), surveys: newLane() };
  readonly #listed: Lanes = { inspects: batched(newLane()), surveys: batched(newLane()) };
  readonly #failures = new Map<string, { readonly notice: string; readonly count: number }>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  /** When each read that an event asked for was first asked for, oldest first. */
  readonly #awaited = new Map<Promise<void>, number>();

  constructor(options: RuntimeSyncOptions) {
    this.#options = options;
    this.#reader = new ContainerReader(options);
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
    const [since] = this.#awaited.values();
    return since === undefined ? 0 : performance.now() - since;
  }

  markDirty(event: EngineEvent): void {
    const { recorder, holds } = this.#options;
    if (event.about === 'container' && event.step && !holds.mutes(event.containerId, event.step))
      recorder.report(event.containerId, event.step);
    const read =
      event.about === 'container' ? this.readContainer(event.containerId) : this.readCollection(event.about);
    if (this.#awaited.has(read)) return;
    this.#awaited.set(read, performance.now());
    void read.finally(() => this.#awaited.delete(read));
  }

  /** Reads everything. Rejects where the containers cannot even be listed. */
  async readAll({ infersEvents }: { infersEvents: boolean }): Promise<void> {
    const { engine, changelog, runtimeId, recorder, connection } = this.#options;
    const [listed] = await Promise.all([
      engine.listContainerIds(),
      ...COLLECTIONS.map((c) => this.readCollection(c)),
    ]);
    const known = dependentsOfType(changelog.graph, runtimeId, 'container-instance');
    // The list may be out of date by now, so it removes nothing: each container's own read decides.
    const ids = new Set([
      ...listed,
      ...known.flatMap(({ facts, missing }) => (missing ? [] : (facts.containerId ?? []))),
      ...recorder.unfinished(),
    ]);
    await pLimit(LIST_WINDOW).map(ids, (id) => this.#readContainer(id, this.#listed, infersEvents));
    connection.signal.throwIfAborted();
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
  failureOf(subject: string): string | undefined {
    return this.#failures.get(subject)?.notice;
  }

  readContainer(containerId: string): Promise<void> {
    return this.#readContainer(containerId, this.#prompted, true);
  }

  /** For a container that was held. Its steps were told as they came, so none is inferred. */
  readReleased(containerId: string): Promise<void> {
    return this.#readContainer(containerId, this.#prompted, false);
  }

  readCollection(collection: Collection): Promise<void> {
    const { engine, changelog, runtimeId } = this.#options;
    return this.#run(collection, `the ${collection}`, async () => {
      const items = await listCollection(engine, this.#reader, collection);
      if (!(await changelog.write((draft) => observeCollection(draft, runtimeId, collection, items)))) return;
      for (const { facts } of containersToRelink(changelog.graph, runtimeId)) {
        if (facts.containerId) void this.readContainer(facts.containerId);
      }
    });
  }

  /** Call it once the connection has ended. Afterwards nothing more is written. */
  async close(): Promise<void> {
    await this.#runner.idle();
    for (const timer of this.#timers.values()) clearTimeout(timer);
    // No read will follow these events.
    const { recorder } = this.#options;
    await Promise.all(
      recorder
        .withPendingEvents()
        .map((id) => this.#write(id, { steps: recorder.stepsOf(id), infersEvents: true })),
    );
  }

  #readContainer(containerId: string, lanes: Lanes, infersEvents: boolean): Promise<void> {
    const { engine, changelog, runtimeId, recorder, holds } = this.#options;
    const known = findByLocalName(changelog.graph, runtimeId, 'container-instance', containerId);
    const inspect = async (): Promise<ContainerReading | null> => {
      const reading = await lanes.inspects(() => engine.inspectContainer(containerId));
      return reading && lanes.surveys(() => this.#reader.addHostFacts(reading));
    };

    return this.#run(containerId, `the container ${known?.facts.containerName ?? containerId}`, async () => {
      const steps = recorder.stepsOf(containerId);
      const [wasHeld, inheritedId] = [holds.isHeld(containerId), holds.inheritanceOf(containerId)];
      const reading = await inspect().catch(async (error: unknown) => {
        if (steps.length > 0) await this.#write(containerId, { steps, infersEvents });
        throw error;
      });
      if (!inheritedId && (wasHeld || holds.isHeld(containerId, reading?.facts.containerName))) {
        // The new container's steps wait until it has its resource.
        if (known && steps.length > 0) await this.#write(containerId, { steps, infersEvents: false });
        return;
      }
      // Its image, volume or network may be newer than our list, or have come with no event.
      const lacking =
        reading && lanes === this.#prompted ? collectionsLacking(changelog.graph, runtimeId, reading) : [];
      await Promise.all(lacking.filter((c) => !this.#failures.has(c)).map((c) => this.readCollection(c)));

      // Once the old one is known to be gone, its replacement takes over without ever having another id.
      const predecessor = reading && !inheritedId && predecessorOf(changelog.graph, runtimeId, reading.facts);
      if (predecessor) await this.#readContainer(predecessor, lanes, infersEvents);

      const inDoubt = await this.#write(containerId, {
        steps,
        infersEvents: infersEvents && !inheritedId,
        read: { reading, inheritedId },
      });
      if (inDoubt) this.#later(containerId, EVENT_DELAY_MS, () => this.readContainer(containerId));
      const successor = known && !reading && successorOf(changelog.graph, known.id);
      if (successor) void this.readContainer(successor);
    });
  }

  /** Stores a container and its events as one write. True where it should be read again after EVENT_DELAY_MS. */
  async #write(containerId: string, { steps, read, infersEvents }: ContainerWrite): Promise<boolean> {
    const { changelog, runtimeId, recorder } = this.#options;
    const recorded = await changelog.write((draft) => {
      const before = findByLocalName(draft, runtimeId, 'container-instance', containerId);
      const after = read
        ? observeContainer(draft, runtimeId, containerId, read.reading, read.inheritedId)
        : before;
      return recorder.record(draft, containerId, {
        steps,
        before,
        after,
        wasRead: read !== undefined,
        infersEvents,
      });
    });
    return recorder.confirm(containerId, steps.length, recorded);
  }

  /** A job that fails changes nothing. It becomes a notice and is tried again. */
  #run(key: string, subject: string, job: () => Promise<void>): Promise<void> {
    const { engine, connection, onNotices } = this.#options;
    return this.#runner.run(key, async () => {
      if (connection.signal.aborted) return;
      try {
        await job();
        if (this.#failures.delete(key)) onNotices();
      } catch (error) {
        await engine.ping().catch((reason: unknown) => connection.abort(reason));
        if (connection.signal.aborted) return;
        const count = (this.#failures.get(key)?.count ?? 0) + 1;
        this.#failures.set(key, { notice: `Cannot read ${subject}: ${messageOf(error)}`, count });
        onNotices();
        if (hasCode(error, 'UNSUPPORTED')) return;
        this.#later(key, createTimeout(count - 1, BACKOFF), () => this.#run(key, subject, job));
      }
    });
  }

  #later(key: string, delayMs: number, action: () => Promise<void>): void {
    clearTimeout(this.#timers.get(key));
    const timer = setTimeout(() => {
      this.#timers.delete(key);
      void action();
    }, delayMs);
    this.#timers.set(key, timer);
  }
}
