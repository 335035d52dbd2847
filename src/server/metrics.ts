// What the server counts. The Prometheus client is 90 files, so it is loaded only after the first request.
import type { Services } from '../registry/services.js';
import type { Prometheus, RequestLabels, Scrape } from './prometheus.js';

export class Metrics {
  subscribers = 0;
  readonly #services: Services;
  #prometheus: Promise<Prometheus> | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  observeRequest(labels: RequestLabels, ms: number): void {
    // A scrape reports a failure to load.
    this.#load().then(
      ({ requests }) => requests.observe(labels, ms / 1000),
      () => {},
    );
  }

  async scrape(): Promise<Scrape> {
    return (await this.#load()).scrape();
  }

  #load(): Promise<Prometheus> {
    return (this.#prometheus ??= import('./prometheus.js').then(
      (module) => new module.Prometheus(this.#services, () => this.subscribers),
    ));
  }
}
