import type { UsageReading } from '../control.js';
import { CONTAINERD, type ContainerdClient, type Timestamp } from './client.js';

interface Metric {
  readonly timestamp: Timestamp | null;
  readonly data: { readonly typeUrl: string; readonly value: Buffer } | null;
}

type Counter = { readonly value: number } | null;

interface CgroupV1 {
  readonly pids: Counter;
  readonly cpu: { readonly totalNs: Counter } | null;
  readonly memory: {
    readonly totalInactiveFile: number;
    readonly usage: { readonly usage: number } | null;
  } | null;
}

interface CgroupV2 {
  readonly pids: Counter;
  readonly cpuUs: Counter;
  readonly memory: { readonly inactiveFile: number; readonly usage: number } | null;
}

type Figures = Pick<UsageReading, 'cpuTimeNs' | 'memoryBytes' | 'processes'>;

function figuresOfV1(bytes: Buffer): Figures {
  const { pids, cpu, memory } = CONTAINERD.decode<CgroupV1>('CgroupV1', bytes);
  return {
    cpuTimeNs: cpu?.totalNs?.value ?? null,
    memoryBytes: memory?.usage ? Math.max(0, memory.usage.usage - memory.totalInactiveFile) : null,
    processes: pids?.value ?? null,
  };
}

function figuresOfV2(bytes: Buffer): Figures {
  const { pids, cpuUs, memory } = CONTAINERD.decode<CgroupV2>('CgroupV2', bytes);
  return {
    cpuTimeNs: cpuUs && cpuUs.value * 1000,
    memoryBytes: memory && Math.max(0, memory.usage - memory.inactiveFile),
    processes: pids?.value ?? null,
  };
}

/** containerd reports a task's cgroup, and knows nothing of its network. */
export async function readUsage(namespace: ContainerdClient, id: string): Promise<UsageReading | null> {
  const { metrics } = await namespace.call<{ metrics: Metric[] }>('Tasks.Metrics', {
    filters: [`id==${JSON.stringify(id)}`],
  });
  const { timestamp, data } = metrics[0] ?? {};
  if (!data) return null;
  return {
    atMs: timestamp ? timestamp.seconds * 1000 + timestamp.nanos / 1e6 : Date.now(),
    ...(data.typeUrl.includes('cgroups.v1') ? figuresOfV1 : figuresOfV2)(data.value),
    networkReceivedBytes: null,
    networkSentBytes: null,
  };
}
