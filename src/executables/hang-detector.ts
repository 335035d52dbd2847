import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../model/errors.js';

const PING_AFTER_MS = 1000;
const SILENCE_MS = 3000;

/**
 * Keeps one question about many engines from waiting on one that has just hung. The watcher is slower to say so,
 * because it then ends the connection and all that runs on it. A slow engine that answers pings is waited for.
 */
export class HangDetector {
  readonly #silences = new Map<string, Promise<never>>();
  readonly #ended = new AbortController();

  constructor(readonly ping: (runtimeId: string) => Promise<void>) {
    // One timer for each runtime listens.
    setMaxListeners(0, this.#ended.signal);
  }

  end(): void {
    this.#ended.abort();
  }

  over<T>(runtimeId: string, work: Promise<T>): Promise<T> {
    const silence = this.#silences.get(runtimeId) ?? this.#silenceOf(runtimeId);
    this.#silences.set(runtimeId, silence);
    return Promise.race([work, silence]);
  }

  async #silenceOf(runtimeId: string): Promise<never> {
    const options = { signal: this.#ended.signal };
    for (;;) {
      await sleep(PING_AFTER_MS, undefined, options);
      const answer = this.ping(runtimeId);
      if (await Promise.race([answer.then(() => false), sleep(SILENCE_MS, true, options)]))
        throw new PortolanError(
          'ENGINE_UNREACHABLE',
          `Its engine has been silent for ${SILENCE_MS / 1000} s, and may be hung.`,
        );
    }
  }
}
