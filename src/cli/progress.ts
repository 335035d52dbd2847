import { printable } from './terminal.js';

/** Quick work shows nothing. */
const QUIET_MS = 1000;
/** Between lines where standard error is no terminal. */
const LINE_INTERVAL_MS = 5000;
const BAR_WIDTH = 24;

/** Shows on standard error how long work is going: in place on a terminal, else a line now and then. */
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
