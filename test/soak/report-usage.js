// Preloaded into a server. On SIGUSR2 it prints the process's resource usage after garbage collection.
import { Session } from 'node:inspector/promises';
import { setTimeout as sleep } from 'node:timers/promises';

process.on('SIGUSR2', () => void report());

async function report() {
  // An idle server shrinks its heap in this way too, so the figures do not depend on when it last did.
  const session = new Session();
  session.connect();
  // Native memory is freed by finalizers, which run after a collection.
  for (let pass = 0; pass < 3; pass++) {
    await session.post('HeapProfiler.collectGarbage');
    await sleep(50);
  }
  session.disconnect();
  const { heapUsed, external, rss } = process.memoryUsage();
  console.log(JSON.stringify({ heapMb: (heapUsed + external) / 2 ** 20, residentMb: rss / 2 ** 20 }));
}
