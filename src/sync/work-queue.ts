interface Slot {
  running: Promise<void>;
  queued?: Promise<void>;
}

/**
 * Runs one job at a time for each key, so an older read can never overwrite a newer one. However often a key is
 * requested while its job runs, it runs once more.
 */
export class WorkQueue {
  readonly #slots = new Map<string, Slot>();

  /** Resolves when a run that began after this call has ended. `job` must not reject. */
  run(key: string, job: () => Promise<void>): Promise<void> {
    const busy = this.#slots.get(key);
    if (!busy) return this.#start(key, job);
    return (busy.queued ??= busy.running.then(() => this.#start(key, job)));
  }

  /** Resolves when no job is left. */
  async waitUntilIdle(): Promise<void> {
    for (const [key] of this.#slots) {
      for (let slot = this.#slots.get(key); slot; slot = this.#slots.get(key))
        await (slot.queued ?? slot.running);
    }
  }

  #start(key: string, job: () => Promise<void>): Promise<void> {
    const slot: Slot = {
      running: job().finally(() => {
        if (!slot.queued) this.#slots.delete(key);
      }),
    };
    this.#slots.set(key, slot);
    return slot.running;
  }
}
