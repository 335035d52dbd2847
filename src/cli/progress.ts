import { printable } from './terminal.js';

/** No progress is shown for work that ends sooner. */
const QUIET_MS = 1000;
/** The time between lines when standard error is not a terminal. */
const LINE_INTERVAL_MS = 5000;
const BAR_WIDTH = 24;

/** Shows progress on standard error: redrawn in place on a terminal, otherwise as periodic lines. */
export class Progress {
  #text = '';
  readonly #timer = setInterval(() => this.#draw(), process.stderr.isTTY ? 200 : QUIET_MS).unref();
  #nextAt = performance.now() + QUIET_MS;

  show(step: string, done?: number | null, total?: number | null): void {
    const filled = total ? Math.round(Math.min(1, (done ?? 0) / total) * BAR_WIDTH) : null;
    this.#text = printable(filled === null ? step : `[${'#'.repeat(filled).padEnd(BAR_WIDTH, '.')}] ${step}`);
  }

  end(): void {
    clearInterval(this.#timer);
    if (process.stderr.isTTY) process.stderr.write('\r\u001b[K');
  }

  #draw(): void {
    const { stderr } = process;
    if (performance.now() < this.#nextAt || !this.#text) return;
    if (stderr.isTTY)
      return void stderr.write(`\r\u001b[K${this.#text.slice(0, (stderr.columns || 80) - 1)}`);
    stderr.write(`${this.#text}\n`);
    this.#nextAt = performance.now() + LINE_INTERVAL_MS;
  }
}
