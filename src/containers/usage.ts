import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { abortableIterator } from '../changelog/abortable-iterator.js';
import type { UsageReading } from '../engines/control.js';
import type { ContainerFilter } from '../graph/filters.js';
import { PortolanError } from '../model/errors.js';
import { runIdOf } from '../model/facts.js';
import type { Container } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { errorAbout, existingContainers, isAlive, targetOf } from './targets.js';

const INTERVAL_MS = 2000;
/** Callers share a result of up to this age. */
const FRESH_MS = 1000;
/** The two readings that give a CPU rate are this far apart. */
const RATE_SPAN_MS = { min: 500, max: 5000 };
const READS_PER_ENGINE = 8;

export interface Usage extends Partial<Omit<UsageReading, 'atMs' | 'cpuTimeNs'>> {
  readonly container: Container;
  readonly at: string;
  readonly cpuPercent?: number | null;
  /** Why there are no figures. */
  readonly problem?: PortolanError;
}

interface Sample {
  readonly reading: UsageReading;
  readonly cpuPercent: number | null;
  readonly takenAt: number;
}

/** Reads containers' usage when somebody asks. It keeps each one's last sample for a few seconds, in memory. */
export class UsageSampler {
  // By size, since `max` allocates the whole capacity at once.
  readonly #samples = new LRUCache<string, Sample>({
    ttl: RATE_SPAN_MS.max,
    maxSize: 100_000,
    sizeCalculation: () => 1,
  });
  readonly #pending = new Map<string, Promise<Sample | null>>();
  readonly #limiters = new WeakMap<object, LimitFunction>();

  constructor(readonly services: Services) {}

  /** Of the matching containers that run or are paused. Throws where none of them can be read. */
  async read(filter: ContainerFilter | null | undefined): Promise<Usage[]> {
    return requireAny(await this.#readAll(filter), () => true);
  }

  /** It goes on through failures that may pass. */
  async follow(filter: ContainerFilter | null | undefined): Promise<AsyncIterableIterator<Usage[]>> {
    const first = requireAny(await this.#readAll(filter), ({ code }) => code === 'UNSUPPORTED');
    const readAll = (): Promise<Usage[]> => this.#readAll(filter);
    return abortableIterator(async function* (signal) {
      yield first;
      while (await sleep(INTERVAL_MS, true, { signal }).catch(() => false)) yield await readAll();
    });
  }

  async #readAll(filter: ContainerFilter | null | undefined): Promise<Usage[]> {
    const containers = existingContainers(this.services.changelog.graph, filter).filter(isAlive);
    return (await Promise.all(containers.map((each) => this.#readOne(each)))).filter((each) => each !== null);
  }

  /** Null where it has stopped meanwhile. */
  async #readOne(container: Container): Promise<Usage | null> {
    const key = [container.id, container.facts.containerId, runIdOf(container.facts)].join(' ');
    const pending =
      this.#pending.get(key) ?? this.#sample(key, container).finally(() => this.#pending.delete(key));
    this.#pending.set(key, pending);
    try {
      const sample = await pending;
      return (
        sample && {
          ...sample.reading,
          container,
          at: new Date(sample.reading.atMs).toISOString(),
          cpuPercent: sample.cpuPercent,
        }
      );
    } catch (problem) {
      if (!(problem instanceof PortolanError)) throw problem;
      return { container, at: new Date().toISOString(), problem };
    }
  }

  async #sample(key: string, container: Container): Promise<Sample | null> {
    const { engine, containerId } = targetOf(this.services, container);
    const limit = this.#limiters.get(engine) ?? pLimit(READS_PER_ENGINE);
    this.#limiters.set(engine, limit);
    const read = (): Promise<UsageReading | null> => limit(() => engine.control.readUsage(containerId));

    const last = this.#samples.get(key);
    if (last && performance.now() - last.takenAt < FRESH_MS) return last;
    const earlier = last?.reading ?? (await read());
    if (!earlier) return null;
    if (!last) await sleep(RATE_SPAN_MS.min);
    const reading = await read();
    if (!reading) return null;
    const sample = { reading, cpuPercent: cpuPercentBetween(earlier, reading), takenAt: performance.now() };
    this.#samples.set(key, sample);
    return sample;
  }
}

/** Null also where the counter has started anew, or the engine gave the same measurement twice. */
function cpuPercentBetween(earlier: UsageReading, later: UsageReading): number | null {
  if (earlier.cpuTimeNs === null || later.cpuTimeNs === null) return null;
  const [usedMs, spanMs] = [(later.cpuTimeNs - earlier.cpuTimeNs) / 1e6, later.atMs - earlier.atMs];
  return usedMs >= 0 && spanMs > 0 ? Math.round((10_000 * usedMs) / spanMs) / 100 : null;
}

function requireAny(all: Usage[], isFatal: (problem: PortolanError) => boolean): Usage[] {
  const [first] = all;
  if (first?.problem && all.every(({ problem }) => problem && isFatal(problem)))
    throw errorAbout(first.container, first.problem);
  return all;
}
