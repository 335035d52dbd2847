import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../model/errors.js';

const PING_AFTER_MS = 1000;
const PING_TIMEOUT_MS = 3000;

/**
 * Keeps a query across many engines from waiting on one that has just hung. The endpoint watcher detects a hang later,
 * because it then closes the connection and aborts all calls on it. A slow engine that answers pings is waited for.
 */
export class HangDetector {
  readonly #hangs = new Map<string, Promise<never>>();
  readonly #ended = new AbortController();

  constructor(readonly ping: (runtimeId: string) => Promise<void>) {
    // Each runtime's timer adds a listener.
    setMaxListeners(0, this.#ended.signal);
  }

  end(): void {
    this.#ended.abort();
  }

  race<T>(runtimeId: string, work: Promise<T>): Promise<T> {
    const hang = this.#hangs.get(runtimeId) ?? this.#rejectOnHang(runtimeId);
    this.#hangs.set(runtimeId, hang);
    return Promise.race([work, hang]);
  }

  async #rejectOnHang(runtimeId: string): Promise<never> {
    const options = { signal: this.#ended.signal };
    for (;;) {
      await sleep(PING_AFTER_MS, undefined, options);
      const answer = this.ping(runtimeId);
      if (await Promise.race([answer.then(() => false), sleep(PING_TIMEOUT_MS, true, options)]))
        throw new PortolanError(
          'ENGINE_UNREACHABLE',
          `Its engine has been silent for ${PING_TIMEOUT_MS / 1000} s, and may be hung.`,
        );
    }
  }
}
