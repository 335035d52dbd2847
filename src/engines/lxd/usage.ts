import { z } from 'zod';
import { sumOf, type UsageReading } from '../control.js';
import { nullIfMissing } from '../http.js';
import { entriesOf } from '../reply-schemas.js';
import { pathOf, type Instances } from './instances.js';

const Counters = z.object({ bytes_received: z.number(), bytes_sent: z.number() });
const State = z.object({
  pid: z.number(),
  processes: z.number(),
  cpu: z.object({ usage: z.number() }),
  memory: z.object({ usage: z.number() }),
  network: entriesOf(z.object({ type: z.string(), counters: Counters })),
});

/** LXD gives -1 or 0 for what it cannot measure. */
const known = (value: number): number | null => (value > 0 ? value : null);

export async function readUsage(instances: Instances, containerId: string): Promise<UsageReading | null> {
  const instance = await instances.get(containerId);
  const state =
    instance &&
    (await nullIfMissing(
      instances.client.requestJson(`${pathOf(instance)}/state`, State, {
        query: { project: instance.project },
      }),
    ));
  if (!state || state.pid <= 0) return null;
  const counters = state.network.flatMap(([, each]) => (each.type === 'loopback' ? [] : each.counters));
  return {
    atMs: Date.now(),
    cpuTimeNs: known(state.cpu.usage),
    memoryBytes: known(state.memory.usage),
    networkReceivedBytes: sumOf(counters.map((each) => each.bytes_received)),
    networkSentBytes: sumOf(counters.map((each) => each.bytes_sent)),
    processes: known(state.processes),
  };
}
