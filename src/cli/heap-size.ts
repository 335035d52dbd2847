// Sizes V8's heap for a server that is mostly idle. V8 keeps what a burst of work needed, for minutes or for ever.
import { Session } from 'node:inspector/promises';
import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { writeCompileCache } from './compile-cache.js';

const MB = 1024 * 1024;
const INTERVAL_MS = 10_000;
/** More CPU time than this in one interval is work. A resync takes less. */
const IDLE_CPU_MS = 400;
/** Node 24 would let the heap for short-lived objects grow to twice this. With much less, a busy server is slower. */
const MAX_YOUNG_BYTES = 64 * MB;
/** A full collection costs some tenths of a second, so it waits until the heap has grown by this factor. */
const MIN_GROWTH = 1.2;
/** A full collection blocks the server, and that of a larger heap would take seconds. */
const MAX_COLLECTED_BYTES = 256 * MB;

/** Lets the heap grow while the server works, and shrinks it afterwards. It does not keep the process alive. */
export function manageHeapSize(): void {
  let [cpuAtInterval, bytesAfterShrink] = [process.cpuUsage(), 0];
  const isIdle = (): boolean => {
    const { user, system } = process.cpuUsage(cpuAtInterval);
    return (user + system) / 1000 < IDLE_CPU_MS;
  };

  // Once Node runs, the young heap's size can no longer be set, but its growth can.
  const limitGrowth = (): void =>
    setFlagsFromString(`--semi-space-growth-factor=${isIdle() || isYoungHeapFull() ? 1 : 2}`);
  limitGrowth();
  new PerformanceObserver(limitGrowth).observe({ type: 'gc' });

  const shrinkIfIdle = async (): Promise<void> => {
    const { total_physical_size: bytes, used_heap_size: usedBytes } = getHeapStatistics();
    const isDue = isIdle() && bytes > bytesAfterShrink * MIN_GROWTH && usedBytes < MAX_COLLECTED_BYTES;
    if (isDue) {
      writeCompileCache();
      await collectGarbage();
      bytesAfterShrink = getHeapStatistics().total_physical_size;
    }
    cpuAtInterval = process.cpuUsage();
  };
  setInterval(() => void shrinkIfIdle(), INTERVAL_MS).unref();
}

/** Whether doubling would take it over the limit. It has two halves, and these figures are of one. */
function isYoungHeapFull(): boolean {
  const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space');
  return !young || (young.space_used_size + young.space_available_size) * 3 > MAX_YOUNG_BYTES;
}

/** The inspector's collection also returns the freed memory. The session is in this process, and opens no port. */
async function collectGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage').finally(() => session.disconnect());
}
