// Asks a runtime's engine what its images, containers and volumes take, and keeps the answer for a while.
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { defineRemoteCall } from '../cluster/cluster.js';
import { unshared, type DiskMeasurer, type DiskReading, type Size } from '../engines/disk.js';
import type { GraphReader } from '../graph/graph.js';
import { PortolanError } from '../model/errors.js';
import type { Container, Image, Volume } from '../model/resource.js';
import type { Services } from '../registry/services.js';

export type Stored = Image | Container | Volume;

export interface Measurement extends Pick<DiskReading, 'imageBytes' | 'buildCache'> {
  readonly measuredAt: string;
  /** By the resource's id. One that is absent came later. */
  readonly sizes: Readonly<Record<string, Size & { readonly problem?: string }>>;
}

export interface MeasureRequest {
  readonly runtimeId: string;
  readonly maxAgeSeconds: number;
  /** Takes the last measurement even if resources have come or gone since, so that later pages keep its order. */
  readonly isLaterPage: boolean;
}

interface Entry {
  readonly startedAt: number;
  /** A hash of the ids of what was measured. */
  readonly contents: string;
  readonly result: Promise<Measurement>;
  isDone: boolean;
}

const READS_AT_ONCE = 4;
const MAX_RUNTIMES = 1000;
const NOT_MEASURED = 'Its engine does not measure it.';

export const MEASURE_DISK = defineRemoteCall('measureDisk', (meter: DiskMeter, request: MeasureRequest) =>
  meter.measure(request),
);

export function storedIn(graph: GraphReader, runtimeId: string): Stored[] {
  return graph
    .dependentsOf(runtimeId)
    .filter((each): each is Stored => /^container-(image|instance|volume)$/.test(each.type) && !each.missing);
}

export class DiskMeter {
  readonly #entries = new LRUCache<string, Entry>({ max: MAX_RUNTIMES });

  constructor(readonly services: Services) {}

  /** An engine measures once at a time, however many ask. */
  async measure({ runtimeId, maxAgeSeconds, isLaterPage }: MeasureRequest): Promise<Measurement> {
    const askedAt = performance.now();
    for (;;) {
      const { disk = {} } = this.services.watchers.connectionTo(runtimeId).engine;
      const stored = storedIn(this.services.changelog.graph, runtimeId);
      const contents = createHash('sha256')
        .update(stored.map(({ id }) => id).join())
        .digest('hex');
      const last = this.#entries.get(runtimeId);
      const isRecent = last?.contents === contents && askedAt - last.startedAt < maxAgeSeconds * 1000;
      if (last && (isLaterPage || isRecent || last.startedAt >= askedAt)) return last.result;
      if (last && !last.isDone) {
        await last.result.catch(() => {});
        continue;
      }
      const entry: Entry = {
        startedAt: performance.now(),
        contents,
        result: measure(disk, stored),
        isDone: false,
      };
      this.#entries.set(runtimeId, entry);
      entry.result.then(
        () => (entry.isDone = true),
        () => this.#entries.delete(runtimeId),
      );
      return entry.result;
    }
  }
}

async function measure(disk: DiskMeasurer, stored: readonly Stored[]): Promise<Measurement> {
  const measuredAt = new Date().toISOString();
  const reading = await disk.readAll?.();
  const sizes = await pLimit(READS_AT_ONCE).map(stored, async (resource) => {
    try {
      const size = reading ? findSize(reading, resource) : await readSize(disk, resource);
      return [resource.id, size.totalBytes === null ? { ...size, problem: NOT_MEASURED } : size] as const;
    } catch (error) {
      if (!(error instanceof PortolanError)) throw error;
      return [resource.id, { ...unshared(null), problem: error.message }] as const;
    }
  });
  return {
    measuredAt,
    sizes: Object.fromEntries(sizes),
    imageBytes: reading?.imageBytes ?? null,
    buildCache: reading?.buildCache,
  };
}

function findSize({ images, containers, volumes }: DiskReading, { type, facts }: Stored): Size {
  if (type === 'container-image')
    return images.get(facts.imageId ?? '') ?? { totalBytes: facts.sizeBytes, ownBytes: null };
  return (
    (type === 'container-volume' ? volumes.get(facts.volumeName) : containers.get(facts.containerId ?? '')) ??
    unshared(null)
  );
}

async function readSize(disk: DiskMeasurer, { type, facts }: Stored): Promise<Size> {
  if (type === 'container-image') return { totalBytes: facts.sizeBytes, ownBytes: null };
  const bytes = await (type === 'container-volume'
    ? disk.readVolumeBytes?.(facts.volumeName)
    : disk.readContainerBytes?.(facts.containerId ?? ''));
  return unshared(bytes ?? null);
}
