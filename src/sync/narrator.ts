import type { ReportedStep } from '../engines/engine.js';
import type { Draft } from '../ledger/draft.js';
import type { Writer } from '../ledger/ledger.js';
import type { Labels } from '../model/facts.js';
import { engineIdOf } from '../model/ids.js';
import type { Container } from '../model/resource.js';
import { findOwned } from './observe.js';
import { isNews, stepsBetween, storyOf, tell, type Story } from './story.js';

/** How long an event may trail its effect before the step is inferred. Podman's trail by a quarter of a second. */
export const PATIENCE_MS = 2000;
/** A container's last events can arrive after it is gone, and should still name its resource. */
const REMEMBERED_DEPARTURES = 1000;

interface Memory {
  readonly story: Story;
  readonly resourceId: string | null;
  readonly labels: Labels | undefined;
  /** Since when the story has differed from the container with no word from the engine. */
  readonly doubtedSince: number | null;
}

export interface Update {
  /** The steps that were reported before the container was read. */
  readonly steps: readonly ReportedStep[];
  /** Writes the reading. Left out where the read failed. */
  readonly observe?: (draft: Draft) => Container | undefined;
  /** False in a runtime's first list, where a container is new only to us. */
  readonly infers: boolean;
}

/**
 * Writes one runtime's container events: those that its engine reports, and those inferred because it did not.
 * It outlives connections. Calls for one container must not overlap.
 */
export class Narrator {
  readonly #runtimeId: string;
  readonly #unwritten = new Map<string, ReportedStep[]>();
  readonly #doubts = new Map<string, Memory>();
  readonly #departed = new Map<string, Memory>();

  /** `writer` is that of the present connection. */
  constructor(
    public writer: Writer,
    runtimeId: string,
  ) {
    this.#runtimeId = runtimeId;
  }

  /** Holds a step until its container has been read, so that the event comes with its resource and its effect. */
  report(containerId: string, step: ReportedStep): void {
    const steps = this.#unwritten.get(containerId) ?? [];
    steps.push(step);
    this.#unwritten.set(containerId, steps);
  }

  stepsOf(containerId: string): readonly ReportedStep[] {
    return [...(this.#unwritten.get(containerId) ?? [])];
  }

  /** The containers of which something is still to be told. */
  unfinished(): string[] {
    return [...this.#unwritten.keys(), ...this.#doubts.keys()];
  }

  /** Stores a reading together with its events. True where the container should be read again after PATIENCE_MS. */
  async write(containerId: string, update: Update): Promise<boolean> {
    const memory = await this.writer.write((draft) => this.#narrate(draft, containerId, update));

    const later = this.#unwritten.get(containerId)?.slice(update.steps.length) ?? [];
    if (later.length > 0) this.#unwritten.set(containerId, later);
    else this.#unwritten.delete(containerId);

    this.#doubts.delete(containerId);
    this.#departed.delete(containerId);
    if (memory.doubtedSince !== null) this.#doubts.set(containerId, memory);
    else if (memory.story.phase === 'absent' && memory.resourceId) this.#departed.set(containerId, memory);
    const [oldest] = this.#departed.keys();
    if (oldest && this.#departed.size > REMEMBERED_DEPARTURES) this.#departed.delete(oldest);
    return memory.doubtedSince !== null;
  }

  /** Stores the steps that no read will follow, because the connection has ended. */
  async flush(): Promise<void> {
    const containerIds = [...this.#unwritten.keys()];
    await Promise.all(containerIds.map((id) => this.write(id, { steps: this.stepsOf(id), infers: true })));
  }

  #narrate(draft: Draft, containerId: string, { steps, observe, infers }: Update): Memory {
    const before = findOwned(draft, this.#runtimeId, 'container-instance', containerId);
    const after = observe ? observe(draft) : before;
    const remembered = this.#doubts.get(containerId) ?? this.#departed.get(containerId);
    const resourceId = (after ?? before)?.id ?? remembered?.resourceId ?? null;
    const labels = (after ?? before)?.facts.labels ?? remembered?.labels;
    const subject = { runtimeId: this.#runtimeId, resourceId, containerId };

    let told = remembered?.story ?? storyOf(before?.facts);
    for (const step of steps) {
      const toldAlready = step.action === 'removed' && this.#departed.has(containerId);
      if (toldAlready || !isNews(told, step)) continue;
      told = tell(told, step);
      const containerName =
        step.containerName || told.name || (after?.facts.containerName ?? engineIdOf(containerId));
      draft.events.push({
        ...step,
        ...subject,
        containerName,
        labels: labels ?? step.labels,
        inferred: false,
      });
    }

    const actual = storyOf(after?.facts);
    const unreported = infers ? stepsBetween(told, actual) : [];
    const doubtedSince = (steps.length === 0 ? remembered?.doubtedSince : null) ?? performance.now();
    const moreToCome = (this.#unwritten.get(containerId)?.length ?? 0) > steps.length;
    const patient = !observe || moreToCome || performance.now() - doubtedSince < PATIENCE_MS;
    if (unreported.length > 0 && patient) return { story: told, resourceId, labels, doubtedSince };

    for (const [index, action] of unreported.entries()) {
      // The engine keeps only the code of the last exit.
      const isLastExit = action === 'exited' && !unreported.includes('started', index);
      draft.events.push({
        ...subject,
        at: draft.now,
        action,
        inferred: true,
        containerName: actual.name || told.name,
        exitCode: isLastExit ? (after?.facts.exitCode ?? null) : null,
        health: action === 'health_changed' ? actual.health : null,
        labels: labels ?? {},
      });
    }
    return { story: actual, resourceId, labels, doubtedSince: null };
  }
}
