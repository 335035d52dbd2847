import pLimit, { type LimitFunction } from 'p-limit';
import type { Collection, Engine, EngineEvent } from '../engines/engine.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Ledger } from '../ledger/ledger.js';
import { messageOf, PortolanError } from '../model/errors.js';
import { KeyedRunner } from './keyed-runner.js';
import { PATIENCE_MS, type Narrator } from './narrator.js';
import {
  collectionsLacking,
  containersToRelink,
  findOwned,
  listCollection,
  observeCollection,
  observeContainer,
} from './observe.js';

const COLLECTIONS: readonly Collection[] = ['images', 'volumes', 'networks'];
/** More does not make an engine faster. */
const INSPECTS_AT_ONCE = 8;
/** Containers between inspect and commit while listing: enough to fill a transaction. */
const LIST_WINDOW = 256;
/** A broken engine can fail for each of its containers, and the runtime's row has to stay small. */
const MAX_WARNINGS = 20;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;

export interface MirrorOptions {
  readonly engine: Engine;
  readonly runtimeId: string;
  readonly ledger: Ledger;
  readonly narrator: Narrator;
  /** Aborting it ends the connection. The mirror does so itself when the engine stops answering. */
  readonly connection: AbortController;
  /** Called when `warnings` may have changed. */
  readonly onWarnings: () => void;
}

/** Copies one engine into the ledger, for as long as one connection lasts. */
export class Mirror {
  readonly #options: MirrorOptions;
  readonly #runner = new KeyedRunner();
  /** Apart, so that an event never waits behind a long list. */
  readonly #prompted = pLimit(INSPECTS_AT_ONCE);
  readonly #listed = pLimit(INSPECTS_AT_ONCE);
  readonly #failures = new Map<string, { readonly warning: string; readonly count: number }>();
  readonly #timers = new Map<string, NodeJS.Timeout>();

  constructor(options: MirrorOptions) {
    this.#options = options;
  }

  /** What could not be read, and so may be out of date although the engine answers. */
  get warnings(): string[] {
    const warnings: string[] = [];
    for (const { warning } of this.#failures.values()) {
      if (warnings.push(warning) === MAX_WARNINGS) break;
    }
    return warnings;
  }

  prompt(event: EngineEvent): void {
    if (event.about !== 'container') return void this.readCollection(event.about);
    if (event.step) this.#options.narrator.report(event.containerId, event.step);
    void this.readContainer(event.containerId);
  }

  /** Reads everything. Rejects where the containers cannot even be listed. */
  async readAll({ infers }: { infers: boolean }): Promise<void> {
    const { engine, ledger, runtimeId, narrator, connection } = this.#options;
    const [listed] = await Promise.all([
      engine.listContainerIds(),
      ...COLLECTIONS.map((c) => this.readCollection(c)),
    ]);
    const known = dependentsOfType(ledger.graph, runtimeId, 'container-instance');
    // The list may be out of date by now, so it removes nothing: each container's own read decides.
    const ids = new Set([
      ...listed,
      ...known.flatMap(({ facts }) => facts.containerId ?? []),
      ...narrator.unfinished(),
    ]);
    await pLimit(LIST_WINDOW).map(ids, (id) => this.#readContainer(id, this.#listed, infers));
    connection.signal.throwIfAborted();
  }

  readContainer(containerId: string): Promise<void> {
    return this.#readContainer(containerId, this.#prompted, true);
  }

  readCollection(collection: Collection): Promise<void> {
    const { engine, ledger, runtimeId } = this.#options;
    return this.#run(collection, `the ${collection}`, async () => {
      const items = await listCollection(engine, collection);
      if (!(await ledger.write((draft) => observeCollection(draft, runtimeId, collection, items)))) return;
      for (const { facts } of containersToRelink(ledger.graph, runtimeId)) {
        if (facts.containerId) void this.readContainer(facts.containerId);
      }
    });
  }

  /** Call it once the connection has ended. Afterwards nothing more is written. */
  async close(): Promise<void> {
    await this.#runner.idle();
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #readContainer(containerId: string, lane: LimitFunction, infers: boolean): Promise<void> {
    const { engine, ledger, runtimeId, narrator } = this.#options;
    const key = `container ${containerId}`;
    const name = findOwned(ledger.graph, runtimeId, 'container-instance', containerId)?.facts.containerName;

    return this.#run(key, `the container ${name ?? containerId}`, async () => {
      const steps = narrator.stepsOf(containerId);
      const reading = await lane(() => engine.inspectContainer(containerId)).catch(async (error: unknown) => {
        if (steps.length > 0) await narrator.write(containerId, { steps, infers });
        throw error;
      });
      // Its image, volume or network may be newer than our list, or have come with no event.
      const lacking =
        reading && lane === this.#prompted ? collectionsLacking(ledger.graph, runtimeId, reading) : [];
      await Promise.all(lacking.filter((c) => !this.#failures.has(c)).map((c) => this.readCollection(c)));

      const inDoubt = await narrator.write(containerId, {
        steps,
        infers,
        observe: (draft) => observeContainer(draft, runtimeId, containerId, reading),
      });
      if (inDoubt) this.#later(key, PATIENCE_MS, () => this.readContainer(containerId));
    });
  }

  /** A job that fails changes nothing. It becomes a warning and is tried again. */
  #run(key: string, subject: string, job: () => Promise<void>): Promise<void> {
    const { engine, connection, onWarnings } = this.#options;
    return this.#runner.run(key, async () => {
      if (connection.signal.aborted) return;
      try {
        await job();
        if (this.#failures.delete(key)) onWarnings();
      } catch (error) {
        await engine.ping().catch((reason: unknown) => connection.abort(reason));
        if (connection.signal.aborted) return;
        const count = (this.#failures.get(key)?.count ?? 0) + 1;
        this.#failures.set(key, { warning: `Cannot read ${subject}: ${messageOf(error)}`, count });
        onWarnings();
        if (error instanceof PortolanError && error.code === 'UNSUPPORTED') return;
        const delay = Math.min(FIRST_RETRY_MS * 2 ** (count - 1), LAST_RETRY_MS);
        this.#later(key, delay, () => this.#run(key, subject, job));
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
