import { sumOf, type UsageReading } from '../control.js';
import type { LxcClient } from './client.js';

/** `lxc-info` prints a figure only where it finds the cgroup's file for it, and the bytes for each interface. */
export async function readUsage(client: LxcClient, name: string): Promise<UsageReading | null> {
  const output = await client.run(client.argvOf('info', name, '--pid', '--stats', '--no-humanize'));
  const totalOf = (label: string): number | null =>
    sumOf(
      [...output.matchAll(new RegExp(`^\\s*${label}:\\s*(\\d+)$`, 'gm'))].map(([, value]) => Number(value)),
    );
  if (totalOf('PID') === null) return null;
  return {
    atMs: Date.now(),
    cpuTimeNs: totalOf('CPU use'),
    memoryBytes: totalOf('Memory use'),
    networkReceivedBytes: totalOf('RX bytes'),
    networkSentBytes: totalOf('TX bytes'),
    processes: null,
  };
}
