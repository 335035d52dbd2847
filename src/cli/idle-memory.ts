// V8 keeps the heap that a burst of work needed, for minutes or for ever. This returns it to the system once the server is idle.
import { Session } from 'node:inspector/promises';
import { performance } from 'node:perf_hooks';
import { getHeapStatistics } from 'node:v8';
import { writeCompileCache } from './compile-cache.js';

const CHECK_INTERVAL_MS = 10_000;
/** The part of an interval that the event loop of an idle server is busy for, at most. */
const IDLE_UTILIZATION = 0.02;
/** A collection costs some tenths of a second, so it waits until the heap has grown by this factor. */
const MIN_GROWTH = 1.25;
/** A collection blocks the server, and that of a larger heap would take seconds. */
const MAX_HEAP_BYTES = 256 * 1024 * 1024;

/** Runs for the rest of the process's life, and does not prolong that. */
export function releaseMemoryWhenIdle(): void {
  let [checked, collectedBytes] = [performance.eventLoopUtilization(), 0];
  const check = async (): Promise<void> => {
    const { utilization } = performance.eventLoopUtilization(checked);
    checked = performance.eventLoopUtilization();
    const { total_physical_size: bytes, used_heap_size: usedBytes } = getHeapStatistics();
    if (utilization > IDLE_UTILIZATION || bytes < collectedBytes * MIN_GROWTH || usedBytes > MAX_HEAP_BYTES)
      return;
    writeCompileCache();
    await collectGarbage();
    collectedBytes = getHeapStatistics().total_physical_size;
  };
  setInterval(() => void check(), CHECK_INTERVAL_MS).unref();
}

/** Only the inspector's collection also shrinks the heap on every Node. The session is in this process, and opens no port. */
async function collectGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage').finally(() => session.disconnect());
}
