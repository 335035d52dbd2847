import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { abortableIterator } from '../../changelog/abortable-iterator.js';
import type { Records } from '../catalog.js';
import type { Operation } from '../records.js';

/** Subscribers see progress this often. */
const PROGRESS_INTERVAL_MS = 100;

/** Publishes the progress of operations to subscribers. */
export class Progress {
  readonly #records: Records;
  readonly #listeners = new Set<(operation: Operation) => void>();

  constructor(records: Records) {
    this.#records = records;
  }

  report(operation: Operation): void {
    this.#listeners.forEach((listener) => listener(operation));
  }

  /** Yields the operation's current state, then each step until it ends. */
  follow(id: string): AsyncIterableIterator<Operation> {
    const [records, listeners] = [this.#records, this.#listeners];
    return abortableIterator(async function* (signal) {
      let last = records.allServers.get('operation', id);
      const steps = last ? [last] : [];
      // Progress within one step is merged, so that the queue stays short even for a slow subscriber.
      const listener = (operation: Operation): void => {
        if (operation.id === id)
          steps.splice(steps.length - Number(steps.at(-1)?.step === operation.step), 1, operation);
      };
      listeners.add(listener);
      try {
        while (!signal.aborted) {
          for (const step of steps.splice(0)) {
            yield step;
            if (step.status !== 'running') return;
          }
          await sleep(PROGRESS_INTERVAL_MS, undefined, { signal }).catch(() => {});
          // For another server's operation, only the stored steps are visible.
          const stored = records.ownerOf(id) && records.allServers.get('operation', id);
          if (stored && !isDeepStrictEqual(stored, last)) listener((last = stored));
        }
      } finally {
        listeners.delete(listener);
      }
    });
  }
}
