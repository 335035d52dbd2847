import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;
let dueAt = 0;

/** Lets the event loop run now and then. Awaiting cached blobs does not, since that only queues microtasks. */
export async function yieldIfDue(): Promise<void> {
  if (performance.now() < dueAt) return;
  await setImmediate();
  dueAt = performance.now() + SLICE_MS;
}
