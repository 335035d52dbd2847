// The Prometheus metrics at /metrics. Gauges are computed at scrape time.
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { CONNECTION_STATES, RESOURCE_TYPES } from '../model/vocabulary.js';
import type { Runtime } from '../model/resource.js';
import type { Services } from '../registry/services.js';

type Sample = readonly [labels: Record<string, string>, value: number];

const RUNTIME_LABELS = ['runtime_id', 'engine_type', 'host'];
/** Histogram buckets, from an in-memory query to a restore. */
const DURATION_BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

export type RequestLabels = Record<'operation' | 'outcome', string>;

export interface Scrape {
  readonly contentType: string;
  readonly text: string;
}

export class Prometheus {
  readonly #registry = new Registry();
  readonly requests = new Histogram({
    name: 'portolan_request_duration_seconds',
    help: 'The time that queries and mutations took to execute, on any transport',
    labelNames: ['operation', 'outcome'],
    buckets: DURATION_BUCKETS,
    registers: [this.#registry],
  });
  #collectsDefaults = false;

  constructor({ changelog, watchers, cluster }: Services, countSubscribers: () => number) {
    const { graph } = changelog;
    const runtimes = (): Runtime[] => graph.ofType('container-runtime');
    const labelsOf = ({ id, facts }: Runtime) => ({
      runtime_id: id,
      engine_type: facts.engineType,
      host: facts.host,
    });

    this.#gauge('subscribers', 'Subscriptions that are open on this server', [], () => [
      [{}, countSubscribers()],
    ]);
    this.#gauge('resources', 'Resources in the graph', ['type'], () =>
      RESOURCE_TYPES.map((type) => [{ type }, graph.countOf(type)]),
    );
    this.#gauge(
      'runtime_connection',
      '1 for the state that a runtime is in',
      [...RUNTIME_LABELS, 'state'],
      () =>
        runtimes().flatMap((runtime) =>
          CONNECTION_STATES.map((state): Sample => [
            { ...labelsOf(runtime), state },
            Number(runtime.facts.connection === state),
          ]),
        ),
    );
    this.#gauge(
      'runtime_lag_seconds',
      'How long the oldest event that is not in the graph yet has waited, for the runtimes that this server holds',
      RUNTIME_LABELS,
      () =>
        runtimes().flatMap((runtime) =>
          watchers
            .sessions()
            .filter(({ runtimeId }) => runtimeId === runtime.id)
            .map(({ sync }): Sample => [labelsOf(runtime), sync.lagMs / 1000]),
        ),
    );
    this.#gauge('log_entries', 'Entries in the log', [], () => [
      [{}, changelog.live.head - changelog.live.prunedThrough],
    ]);
    this.#gauge('log_head', "The number of the last entry in this server's graph", [], () => [
      [{}, changelog.live.head],
    ]);
    this.#gauge('servers', 'Servers that run on this database', [], () => [[{}, cluster.servers.length]]);
    this.#gauge('database_up', '1 while this server can use its database', [], async () => [
      [{}, Number((await changelog.probeDatabase()) === null)],
    ]);
  }

  async scrape(): Promise<Scrape> {
    // Default metrics sample the event loop continuously, so they start only at the first scrape.
    if (!this.#collectsDefaults) collectDefaultMetrics({ register: this.#registry });
    this.#collectsDefaults = true;
    return { contentType: this.#registry.contentType, text: await this.#registry.metrics() };
  }

  #gauge(name: string, help: string, labelNames: string[], read: () => Sample[] | Promise<Sample[]>): void {
    const gauge: Gauge = new Gauge({
      name: `portolan_${name}`,
      help,
      labelNames,
      registers: [],
      async collect() {
        const samples = await read();
        gauge.reset();
        for (const [labels, value] of samples) gauge.set(labels, value);
      },
    });
    this.#registry.registerMetric(gauge);
  }
}
