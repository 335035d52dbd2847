// Joins the engines' measurements to the graph: what uses each item, and the sums.
import type { Size } from '../engines/disk.js';
import type { GraphReader } from '../graph/graph.js';
import { containerOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import { PortolanError } from '../model/errors.js';
import type { Container, Runtime } from '../model/resource.js';
import {
  MEASURE_DISK,
  storedIn,
  type DiskMeter,
  type Measurement,
  type MeasureRequest,
  type Stored,
} from './disk-meter.js';
import { isAlive } from './targets.js';

export type DiskCategory = 'images' | 'containers' | 'volumes' | 'build_cache' | 'snapshots';

export interface DiskItem extends Size {
  readonly resource: Stored;
  readonly inUse: boolean;
  readonly usedBy: readonly Container[];
  readonly problem: string | null;
}

export interface DiskTotal {
  readonly category: DiskCategory;
  readonly runtime: Runtime | null;
  readonly count: number;
  readonly totalBytes: number | null;
  readonly reclaimableBytes: number | null;
  readonly measuredAt: string | null;
  readonly problem: string | null;
}

const CATEGORIES = {
  images: 'container-image',
  containers: 'container-instance',
  volumes: 'container-volume',
} as const;

/** An engine that fails gives items without sizes, each with the reason. */
export async function readDiskUsage(
  meter: DiskMeter,
  graph: GraphReader,
  runtime: Runtime,
  options: Omit<MeasureRequest, 'runtimeId'>,
): Promise<{ items: DiskItem[]; totals: DiskTotal[] }> {
  const runtimeId = runtime.id;
  const outcome = await meter.services.cluster
    .runOnHolder({ runtimeId }, MEASURE_DISK, meter, { ...options, runtimeId })
    .catch((error: unknown) => (error instanceof PortolanError ? error : Promise.reject(error)));
  const [measurement, failure] =
    outcome instanceof PortolanError ? [undefined, outcome.message] : [outcome, undefined];
  const unknown = {
    totalBytes: null,
    ownBytes: null,
    problem: failure ?? 'It is newer than the measurement.',
  };
  const items = storedIn(graph, runtimeId).map((resource): DiskItem => {
    const usedBy = usersOf(graph, resource);
    const inUse =
      resource.type === 'container-instance'
        ? isAlive(resource) || resource.facts.state === 'restarting'
        : usedBy.length > 0;
    return { problem: null, ...(measurement?.sizes[resource.id] ?? unknown), resource, usedBy, inUse };
  });

  const common = { runtime, measuredAt: measurement?.measuredAt ?? null };
  const totals = Object.entries(CATEGORIES).map(([category, type]): DiskTotal => {
    const members = items.filter(({ resource }) => resource.type === type);
    const sums = measurement
      ? sumsOf(members, type === 'container-image' ? measurement : undefined)
      : undefined;
    const none = { totalBytes: null, reclaimableBytes: null, problem: unknown.problem };
    return { ...common, category: category as DiskCategory, count: members.length, ...(sums ?? none) };
  });
  if (measurement?.buildCache)
    totals.push({ ...common, ...measurement.buildCache, category: 'build_cache', problem: null });
  return { items, totals };
}

function usersOf(graph: GraphReader, { id, type }: Stored): Container[] {
  const users =
    type === 'container-volume'
      ? dependentsOfType(graph, id, 'container-mount').flatMap((mount) => containerOf(graph, mount) ?? [])
      : dependentsOfType(graph, id, 'container-instance');
  return [...new Set(users)]
    .filter(({ missing }) => !missing)
    .toSorted((a, b) => (a.facts.containerName < b.facts.containerName ? -1 : 1));
}

/** Images share layers, so only their engine knows their sum. */
function sumsOf(
  items: readonly DiskItem[],
  ofImages: Measurement | undefined,
): Pick<DiskTotal, 'totalBytes' | 'reclaimableBytes' | 'problem'> {
  const sum = (some: readonly DiskItem[]): number | null =>
    some.length > 0 && some.every(({ ownBytes }) => ownBytes === null)
      ? null
      : some.reduce((total, { ownBytes }) => total + (ownBytes ?? 0), 0);
  const reclaimableBytes = sum(items.filter(({ inUse }) => !inUse));
  if (ofImages && items.length > 0) {
    const problem =
      ofImages.imageBytes === null ? 'Its engine does not say how much its images take together.' : null;
    return { totalBytes: ofImages.imageBytes, reclaimableBytes, problem };
  }
  const lacking = items.filter(({ totalBytes }) => totalBytes === null);
  const problem = lacking[0] && `${lacking.length} of ${items.length} are not counted. ${lacking[0].problem}`;
  return { totalBytes: sum(items), reclaimableBytes, problem: problem ?? null };
}
