import type { LifecycleEvent } from '../engines/engine.js';
import type { Draft } from '../changelog/draft.js';
import { withholdCredentials } from '../model/credentials.js';
import type { StoredLabels } from '../model/facts.js';
import { engineIdOf } from '../model/ids.js';
import type { Container } from '../model/resource.js';
import {
  changesState,
  actionsBetween,
  reportedStateOf,
  applyEvent,
  previousNameOf,
  timeOf,
  type ReportedState,
} from './event-inference.js';

/** How long to wait for the engine's lifecycle event before inferring it. Podman's arrive about 250 ms late. */
export const EVENT_DELAY_MS = 2000;
/** A container's last events can arrive after it is gone, and should still name its resource. */
const MAX_REMOVED_CONTAINERS = 1000;

interface TrackedContainer {
  readonly reported: ReportedState;
  readonly resourceId: string | null;
  readonly labels: StoredLabels | undefined;
  /** Since when the reported state has differed from the container's, with no event from the engine. */
  readonly mismatchSince: number | null;
}

/** One read of a container. */
export interface Update {
  /** The events that the engine reported before the read began. */
  readonly events: readonly LifecycleEvent[];
  readonly before: Container | undefined;
  readonly after: Container | undefined;
  /** False where only the events are written, as after a failed read. */
  readonly wasRead: boolean;
  /** False in a runtime's first list, whose containers existed before it was watched. */
  readonly infersEvents: boolean;
}

/**
 * Writes one runtime's container events: those that its engine reports, and those inferred because it did not.
 * It outlives connections. Calls for one container must not overlap.
 */
export class EventRecorder {
  readonly #runtimeId: string;
  readonly #pending = new Map<string, LifecycleEvent[]>();
  readonly #mismatched = new Map<string, TrackedContainer>();
  readonly #removed = new Map<string, TrackedContainer>();

  constructor(runtimeId: string) {
    this.#runtimeId = runtimeId;
  }

  /** Buffers a lifecycle event until its container has been read, so that it is stored with the resource's new state. */
  report(containerId: string, event: LifecycleEvent): void {
    const events = this.#pending.get(containerId) ?? [];
    events.push(event);
    this.#pending.set(containerId, events);
  }

  pendingEventsOf(containerId: string): readonly LifecycleEvent[] {
    return [...(this.#pending.get(containerId) ?? [])];
  }

  /** The containers with events that are not stored yet. */
  withPendingEvents(): string[] {
    return [...this.#pending.keys()];
  }

  /** The containers with pending events, or with a state change that no event accounts for yet. */
  withUnrecordedChanges(): string[] {
    return [...this.#pending.keys(), ...this.#mismatched.keys()];
  }

  /** Call it once `record`'s draft is stored. True where the container should be read again after EVENT_DELAY_MS. */
  confirm(containerId: string, storedEvents: number, tracked: TrackedContainer): boolean {
    const later = this.#pending.get(containerId)?.slice(storedEvents) ?? [];
    if (later.length > 0) this.#pending.set(containerId, later);
    else this.#pending.delete(containerId);

    this.#mismatched.delete(containerId);
    this.#removed.delete(containerId);
    if (tracked.mismatchSince !== null) this.#mismatched.set(containerId, tracked);
    else if (tracked.reported.phase === 'absent' && tracked.resourceId)
      this.#removed.set(containerId, tracked);
    const [oldest] = this.#removed.keys();
    if (oldest && this.#removed.size > MAX_REMOVED_CONTAINERS) this.#removed.delete(oldest);
    return tracked.mismatchSince !== null;
  }

  /** Adds the update's events to the draft. It changes nothing else, since a write may be planned twice. */
  record(
    draft: Draft,
    containerId: string,
    { events, before, after, wasRead, infersEvents }: Update,
  ): TrackedContainer {
    const previous = this.#mismatched.get(containerId) ?? this.#removed.get(containerId);
    const resourceId = (after ?? before)?.id ?? previous?.resourceId ?? null;
    const labels = (after ?? before)?.facts.labels ?? previous?.labels;
    const ids = { runtimeId: this.#runtimeId, resourceId, containerId };

    let reported = previous?.reported ?? reportedStateOf(before?.facts);
    for (const event of events) {
      const isDuplicate = event.action === 'removed' && this.#removed.has(containerId);
      if (isDuplicate || !changesState(reported, event)) continue;
      const previousName = previousNameOf(event.action, reported, event.containerName);
      reported = applyEvent(reported, event);
      const containerName =
        event.containerName || reported.name || (after?.facts.containerName ?? engineIdOf(containerId));
      draft.events.push({
        ...event,
        ...ids,
        containerName,
        labels: labels ?? withholdCredentials(event.labels),
        ...previousName,
        inferred: false,
      });
    }

    const actual = reportedStateOf(after?.facts);
    const unreported = infersEvents ? actionsBetween(reported, actual) : [];
    const mismatchSince = (events.length === 0 ? previous?.mismatchSince : null) ?? performance.now();
    const moreToCome = (this.#pending.get(containerId)?.length ?? 0) > events.length;
    const shouldWait = !wasRead || moreToCome || performance.now() - mismatchSince < EVENT_DELAY_MS;
    if (unreported.length > 0 && shouldWait) return { reported, resourceId, labels, mismatchSince };

    for (const [index, action] of unreported.entries()) {
      // The engine keeps only the code of the last exit.
      const isLastExit = action === 'exited' && !unreported.includes('started', index);
      draft.events.push({
        ...ids,
        at: (after && timeOf(action, isLastExit, after.facts)) ?? draft.now,
        action,
        inferred: true,
        containerName: actual.name || reported.name,
        exitCode: isLastExit ? (after?.facts.exitCode ?? null) : null,
        health: action === 'health_changed' ? actual.health : null,
        labels: labels ?? {},
        ...previousNameOf(action, reported, actual.name),
      });
    }
    return { reported: actual, resourceId, labels, mismatchSince: null };
  }
}
