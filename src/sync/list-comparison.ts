// Chooses the containers that a resync inspects.
import type { ContainerSummary } from '../engines/engine.js';
import type { ContainerFacts } from '../model/facts.js';

/** A list leaves things out, such as a memory limit. So each container is inspected at least once in this many resyncs. */
const RESYNCS_PER_PASS = 10;
/** An engine with no more containers than this is cheap enough to inspect in full each time. */
const MIN_INSPECTS = 20;

/** Remembers how one engine listed each container when it was last inspected. */
export class ListComparison {
  /** The container that was inspected longest ago comes first. */
  readonly #digests = new Map<string, string>();

  /** Whether the container is listed as it was before its last inspect, and as the graph has it. */
  isUnchanged(containerId: string, summary: ContainerSummary, facts: ContainerFacts): boolean {
    const changedAt = Math.max(
      Date.parse(facts.startedAt ?? '') || 0,
      Date.parse(facts.finishedAt ?? '') || 0,
    );
    return (
      summary.digest === this.#digests.get(containerId) &&
      summary.state === facts.state &&
      summary.health === facts.health &&
      changedAt >= (summary.startedOrFinishedAfter ?? 0) &&
      // Only a read clears this flag, once the container has run for long enough.
      !facts.isRestartLooping
    );
  }

  /** Those of the unchanged containers whose turn it is to be inspected anyway. */
  chooseDue(unchanged: ReadonlySet<string>): string[] {
    const count = Math.max(MIN_INSPECTS, Math.ceil(this.#digests.size / RESYNCS_PER_PASS));
    return [...this.#digests.keys()].filter((id) => unchanged.has(id)).slice(0, count);
  }

  /** Call it before each inspect. Without a summary, the next resync inspects the container again. */
  noteInspect(containerId: string, summary?: ContainerSummary | null): void {
    this.#digests.delete(containerId);
    if (summary) this.#digests.set(containerId, summary.digest);
  }
}
