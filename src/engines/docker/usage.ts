import { z } from 'zod';
import { sumOf, type UsageReading } from '../control.js';
import { nullIfMissing } from '../http.js';
import { entriesOf, instant } from '../reply-schemas.js';
import type { DockerApi } from './client.js';

const count = z.number().nullish();

const Stats = z.object({
  read: instant,
  cpu_stats: z.object({ cpu_usage: z.object({ total_usage: count }).nullish() }).nullish(),
  memory_stats: z
    .object({ usage: count, stats: z.object({ total_inactive_file: count, inactive_file: count }).nullish() })
    .nullish(),
  pids_stats: z.object({ current: count }).nullish(),
  networks: entriesOf(z.object({ rx_bytes: z.number(), tx_bytes: z.number() })),
});

/** Without cgroups, as for some rootless engines, the figures are zero or missing. */
export async function readUsage(api: DockerApi, containerId: string): Promise<UsageReading | null> {
  // Without `one-shot`, the engine waits a second or two for another sample.
  const stats = await nullIfMissing(
    api.requestJson(Stats, (docker) =>
      docker.getContainer(containerId).stats({ stream: false, 'one-shot': true }),
    ),
  );
  if (!stats?.read) return null;
  const { usage, stats: memory } = stats.memory_stats ?? {};
  // The first name is that of cgroup v1.
  const cacheBytes = memory?.total_inactive_file ?? memory?.inactive_file ?? 0;
  return {
    atMs: Date.parse(stats.read),
    cpuTimeNs: stats.cpu_stats?.cpu_usage?.total_usage || null,
    memoryBytes: usage ? usage - (cacheBytes < usage ? cacheBytes : 0) : null,
    networkReceivedBytes: sumOf(stats.networks.map(([, { rx_bytes }]) => rx_bytes)),
    networkSentBytes: sumOf(stats.networks.map(([, { tx_bytes }]) => tx_bytes)),
    processes: stats.pids_stats?.current || null,
  };
}
