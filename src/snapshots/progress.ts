import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { abortableIterator } from '../changelog/abortable-iterator.js';
import type { Records } from './catalog.js';
import type { Operation } from './records.js';

/** Subscribers see progress this often. */
const PROGRESS_INTERVAL_MS = 100;

/** Tells subscribers how operations are going. */
export class Progress {
  readonly #records: Records;
  readonly #followers = new Set<(operation: Operation) => void>();

  constructor(records: Records) {
    this.#records = records;
  }

  report(operation: Operation): void {
    this.#followers.forEach((hear) => hear(operation));
  }

  /** Its state now, then each step until it ends. */
  follow(id: string): AsyncIterableIterator<Operation> {
    const [records, followers] = [this.#records, this.#followers];
    return abortableIterator(async function* (signal) {
      let last = records.everywhere.get('operation', id);
      const steps = last ? [last] : [];
      // Progress within one step is merged, so that this stays short however slow the subscriber.
      const hear = (operation: Operation): void => {
        if (operation.id === id)
          steps.splice(steps.length - Number(steps.at(-1)?.step === operation.step), 1, operation);
      };
      followers.add(hear);
      try {
        while (!signal.aborted) {
          for (const step of steps.splice(0)) {
            yield step;
            if (step.status !== 'running') return;
          }
          await sleep(PROGRESS_INTERVAL_MS, undefined, { signal }).catch(() => {});
          // Of another server's, only the steps that it stores are seen.
          const stored = records.ownerOf(id) && records.everywhere.get('operation', id);
          if (stored && !isDeepStrictEqual(stored, last)) hear((last = stored));
        }
      } finally {
        followers.delete(hear);
      }
    });
  }
}
