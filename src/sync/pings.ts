// A hung engine sends no events and does not close the stream, so only a ping detects it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../engines/engine.js';

const PING_INTERVAL_MS = 3000;
/** Shorter than a ping's time limit, so that an engine which answers late keeps its connection and its running calls. */
export const SILENT_SECONDS = 5;

export interface PingListener {
  /** A ping has been waiting for SILENT_SECONDS. */
  onSilence(): void;
  onAnswer(): void;
}

/** Pings until one fails or the signal aborts, and throws why. */
export async function runPings(engine: Engine, listener: PingListener, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(PING_INTERVAL_MS, undefined, { signal });
    // Counted in ticks, so that a stall of this process counts as one second at most.
    let seconds = 0;
    const ticker = setInterval(() => ++seconds === SILENT_SECONDS && listener.onSilence(), 1000);
    await engine.ping().finally(() => clearInterval(ticker));
    listener.onAnswer();
  }
}
