import { LRUCache } from 'lru-cache';
import type { LifecycleEvent } from '../engines/engine.js';

/** An engine's events arrive within this time of the change. */
const MAX_EVENT_DELAY_MS = 3000;

/**
 * While a restore holds a container, its resource is not updated. The resource then moves to the new one in one write.
 * A hold is keyed by the engine's id or the temporary name of the old or the new container.
 */
export class RestoreHolds {
  readonly #held = new Set<string>();
  /** When each was released. */
  readonly #released = new LRUCache<string, number>({ max: 10_000 });
  readonly #replacedResourceIds = new Map<string, string>();

  hold(idsOrNames: readonly string[]): void {
    for (const idOrName of idsOrNames) this.#held.add(idOrName);
  }

  release(idsOrNames: readonly string[]): void {
    for (const idOrName of idsOrNames)
      if (this.#held.delete(idOrName)) this.#released.set(idOrName, Date.now());
  }

  isBeingRestored(containerId: string, name?: string): boolean {
    return this.#held.has(containerId) || this.#held.has(name ?? '');
  }

  /** Subscribers see a restore as an exit and a start. Its create, rename and remove events are suppressed. */
  suppresses(containerId: string, { action, containerName, at }: LifecycleEvent): boolean {
    if (action !== 'created' && action !== 'renamed' && action !== 'removed') return false;
    const releasedAt = this.#released.get(containerName) ?? this.#released.get(containerId) ?? 0;
    const isLateEvent = Date.now() - releasedAt < MAX_EVENT_DELAY_MS && Date.parse(at) <= releasedAt;
    return isLateEvent || this.isBeingRestored(containerId, containerName);
  }

  /** Reads the new container into the existing resource, while the old one is still held. */
  async transferResource(resourceId: string, containerId: string, read: () => Promise<void>): Promise<void> {
    this.#replacedResourceIds.set(containerId, resourceId);
    await read().finally(() => this.#replacedResourceIds.delete(containerId));
  }

  replacedResourceIdOf(containerId: string): string | undefined {
    return this.#replacedResourceIds.get(containerId);
  }
}
