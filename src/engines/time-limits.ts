import type { EngineAddress } from './endpoint.js';
import { EngineFailure, explainConnectionError, timedOut } from './failures.js';

/** Registers a stream to destroy if the call times out. An AbortSignal would make each request 20% slower. */
export type Deadline = (stream: { destroy(error: Error): unknown }) => void;

/** Ends each call to one endpoint at its time limit, or when the connection closes, with an error that says why. */
export class TimeLimits {
  /** One abort function for each call in flight. */
  readonly #calls = new Set<(reason: EngineFailure) => void>();
  #closed = false;

  constructor(readonly address: EngineAddress) {}

  /** A stream that `work` returns is not bound by the limit. */
  run<T>(timeoutMs: number, work: (deadline: Deadline) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.#closed || signal?.aborted) return Promise.reject(this.#closedError());
    return new Promise((resolve, reject) => {
      const streams: Parameters<Deadline>[0][] = [];
      const cleanUp = (): void => {
        clearTimeout(timer);
        this.#calls.delete(end);
        signal?.removeEventListener('abort', abort);
      };
      // Destroying is not enough: a request that still waits for a socket would emit nothing.
      const end = (reason: EngineFailure): void => {
        cleanUp();
        reject(reason);
        for (const stream of streams.toReversed()) stream.destroy(reason);
      };
      const timer = setTimeout(() => end(timedOut(this.address.endpoint, timeoutMs)), timeoutMs);
      const abort = (): void => end(this.#closedError());
      signal?.addEventListener('abort', abort);
      this.#calls.add(end);
      const run = async (): Promise<T> => work((stream) => void streams.push(stream));
      run()
        .finally(cleanUp)
        .then(resolve, (error: unknown) => reject(explainConnectionError(error, this.address)));
    });
  }

  close(): void {
    this.#closed = true;
    for (const end of this.#calls) end(this.#closedError());
  }

  #closedError(): EngineFailure {
    return new EngineFailure('failed', `The connection to ${this.address.endpoint} is closed.`);
  }
}
