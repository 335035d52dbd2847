import { LRUCache } from 'lru-cache';
import type { LifecycleEvent } from '../engines/engine.js';

/** An engine's events trail their effects by less than this. */
const ECHO_MS = 3000;

/**
 * While a restore holds a container, the graph keeps it as it was. Then its id passes to the new one in one step.
 * A *mark* is the engine's id, or a passing name, of the old container or the new.
 */
export class RestoreHolds {
  readonly #held = new Set<string>();
  /** When each was released. */
  readonly #released = new LRUCache<string, number>({ max: 10_000 });
  readonly #inheritances = new Map<string, string>();

  hold(marks: readonly string[]): void {
    for (const mark of marks) this.#held.add(mark);
  }

  release(marks: readonly string[]): void {
    for (const mark of marks) if (this.#held.delete(mark)) this.#released.set(mark, Date.now());
  }

  isHeld(containerId: string, name?: string): boolean {
    return this.#held.has(containerId) || this.#held.has(name ?? '');
  }

  /** To subscribers a restore is an exit and a start. The rest is how it is done. */
  mutes(containerId: string, { action, containerName, at }: LifecycleEvent): boolean {
    if (action !== 'created' && action !== 'renamed' && action !== 'removed') return false;
    const releasedAt = this.#released.get(containerName) ?? this.#released.get(containerId) ?? 0;
    const isEcho = Date.now() - releasedAt < ECHO_MS && Date.parse(at) <= releasedAt;
    return isEcho || this.isHeld(containerId, containerName);
  }

  /** Reads the new container as the resource, while the old one is still held. */
  async passOn(resourceId: string, containerId: string, read: () => Promise<void>): Promise<void> {
    this.#inheritances.set(containerId, resourceId);
    await read().finally(() => this.#inheritances.delete(containerId));
  }

  inheritanceOf(containerId: string): string | undefined {
    return this.#inheritances.get(containerId);
  }
}
