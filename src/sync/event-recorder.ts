import type { LifecycleEvent } from '../engines/engine.js';
import type { Draft } from '../changelog/draft.js';
import type { Labels } from '../model/facts.js';
import { engineIdOf } from '../model/ids.js';
import type { Container } from '../model/resource.js';
import {
  changesState,
  actionsBetween,
  reportedStateOf,
  applyEvent,
  type ReportedState,
} from './reported-state.js';

/** How long an event may trail its effect before the step is inferred. Podman's trail by a quarter of a second. */
export const EVENT_DELAY_MS = 2000;
/** A container's last events can arrive after it is gone, and should still name its resource. */
const REMEMBERED_DEPARTURES = 1000;

interface Memory {
  readonly story: ReportedState;
  readonly resourceId: string | null;
  readonly labels: Labels | undefined;
  /** Since when the story has differed from the container with no word from the engine. */
  readonly doubtedSince: number | null;
}

/** One read of a container. */
export interface Update {
  /** The events that the engine reported before the read began. */
  readonly steps: readonly LifecycleEvent[];
  readonly before: Container | undefined;
  readonly after: Container | undefined;
  /** False where only the events are written, as after a failed read. */
  readonly wasRead: boolean;
  /** False in a runtime's first list, where a container is new only to us. */
  readonly infersEvents: boolean;
}

/**
 * Writes one runtime's container events: those that its engine reports, and those inferred because it did not.
 * It outlives connections. Calls for one container must not overlap.
 */
export class EventRecorder {
  readonly #runtimeId: string;
  readonly #unwritten = new Map<string, LifecycleEvent[]>();
  readonly #doubts = new Map<string, Memory>();
  readonly #departed = new Map<string, Memory>();

  constructor(runtimeId: string) {
    this.#runtimeId = runtimeId;
  }

  /** Holds a step until its container has been read, so that the event comes with its resource and its effect. */
  report(containerId: string, step: LifecycleEvent): void {
    const steps = this.#unwritten.get(containerId) ?? [];
    steps.push(step);
    this.#unwritten.set(containerId, steps);
  }

  stepsOf(containerId: string): readonly LifecycleEvent[] {
    return [...(this.#unwritten.get(containerId) ?? [])];
  }

  /** The containers with events that are not stored yet. */
  withPendingEvents(): string[] {
    return [...this.#unwritten.keys()];
  }

  /** The containers of which something is still to be told. */
  unfinished(): string[] {
    return [...this.#unwritten.keys(), ...this.#doubts.keys()];
  }

  /** Call it once `record`'s draft is stored. True where the container should be read again after EVENT_DELAY_MS. */
  confirm(containerId: string, storedEvents: number, memory: Memory): boolean {
    const later = this.#unwritten.get(containerId)?.slice(storedEvents) ?? [];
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

  /** Adds the update's events to the draft. It changes nothing else, since a write may be planned twice. */
  record(draft: Draft, containerId: string, { steps, before, after, wasRead, infersEvents }: Update): Memory {
    const remembered = this.#doubts.get(containerId) ?? this.#departed.get(containerId);
    const resourceId = (after ?? before)?.id ?? remembered?.resourceId ?? null;
    const labels = (after ?? before)?.facts.labels ?? remembered?.labels;
    const subject = { runtimeId: this.#runtimeId, resourceId, containerId };

    let told = remembered?.story ?? reportedStateOf(before?.facts);
    for (const step of steps) {
      const toldAlready = step.action === 'removed' && this.#departed.has(containerId);
      if (toldAlready || !changesState(told, step)) continue;
      told = applyEvent(told, step);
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

    const actual = reportedStateOf(after?.facts);
    const unreported = infersEvents ? actionsBetween(told, actual) : [];
    const doubtedSince = (steps.length === 0 ? remembered?.doubtedSince : null) ?? performance.now();
    const moreToCome = (this.#unwritten.get(containerId)?.length ?? 0) > steps.length;
    const patient = !wasRead || moreToCome || performance.now() - doubtedSince < EVENT_DELAY_MS;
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
