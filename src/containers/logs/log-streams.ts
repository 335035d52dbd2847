// Fills buffers from the engines: one that all subscribers of a container share, and one for each that catches up.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { createTimeout } from 'retry';
import { PortolanError } from '../../model/errors.js';
import type { Container } from '../../model/resource.js';
import type { Services } from '../../registry/services.js';
import { findByLocalName } from '../../sync/container-rows.js';
import { isAlive, targetOf } from '../targets.js';
import { keyOf } from './cursor.js';
import { LineBuffer } from './line-buffer.js';
import { isAfter, type LogPosition } from './position.js';
import { readLinesAfter } from './read-lines.js';

const BACKOFF = { factor: 2, minTimeout: 250, maxTimeout: 5000 };

export class LogStreams {
  readonly #shared = new Map<string, LineBuffer>();

  constructor(
    readonly services: Services,
    readonly logger: Logger,
  ) {}

  /**
   * The lines from `position` on, until the container is gone. Null where the shared stream is past that already, unless
   * `isLogEnd`: that stream then began at a later time than any line has, and a new one takes its place for those who join.
   */
  follow(container: Container, position: LogPosition, isLogEnd: boolean): LineBuffer | null {
    const key = keyOf(container);
    const shared = this.#shared.get(key);
    if (shared && !shared.signal.aborted) {
      if (!isAfter(shared.start, position)) return shared;
      if (!isLogEnd) return null;
    }
    const buffer = new LineBuffer(position);
    this.#shared.set(key, buffer);
    void this.#followAcrossRuns(container, buffer).finally(() => {
      if (this.#shared.get(key) === buffer) this.#shared.delete(key);
      buffer.finish();
    });
    return buffer;
  }

  /** The lines from `position` to the present end of the log. */
  catchUp(container: Container, position: LogPosition): LineBuffer {
    const buffer = new LineBuffer(position);
    void this.#copy(container, buffer, false).finally(() => buffer.finish());
    return buffer;
  }

  async #followAcrossRuns({ runtimeId, facts }: Container, buffer: LineBuffer): Promise<void> {
    const { graph, live } = this.services.changelog;
    const { signal } = buffer;
    const current = (): Container | undefined =>
      findByLocalName(graph, runtimeId ?? '', 'container-instance', facts.containerId);

    for (let container = current(), idleRounds = 0; container && !signal.aborted; container = current()) {
      const [run, before] = [runKeyOf(container), buffer.end];
      if (isAlive(container)) await this.#copy(container, buffer, true);
      // An engine may end the stream before the last lines, and a short run may have passed unseen.
      if (!isAlive(container) || !buffer.problem) await this.#copy(current() ?? container, buffer, false);

      idleRounds = buffer.end === before ? idleRounds + 1 : 0;
      const mayRetry = buffer.problem ? !isPermanent(buffer.problem) : isAlive(container);
      const retryAt = mayRetry ? performance.now() + createTimeout(idleRounds, BACKOFF) : undefined;
      while (!signal.aborted && runKeyOf(current()) === run && performance.now() < (retryAt ?? Infinity))
        await live.waitForChange(live.head, signal, retryAt && retryAt - performance.now());
    }
  }

  /** A failure becomes the buffer's problem. */
  async #copy(container: Container, buffer: LineBuffer, follows: boolean): Promise<void> {
    const { signal } = buffer;
    // A stream that has not failed at once is open, although it may stay silent.
    const opened = new AbortController();
    sleep(BACKOFF.minTimeout, undefined, { signal: opened.signal }).then(
      () => buffer.report(null),
      () => {},
    );
    try {
      // A followed stream ends when the container stops.
      const options = { follows, hasStopped: follows || !isAlive(container), signal };
      for await (const lines of readLinesAfter(targetOf(this.services, container), buffer.end, options))
        await buffer.append(lines);
      buffer.report(null);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof PortolanError)) this.logger.error(error, 'Reading a log failed');
      buffer.report(
        error instanceof PortolanError
          ? error
          : new PortolanError('ENGINE_UNREACHABLE', "The server's log has the cause."),
      );
    } finally {
      opened.abort();
    }
  }
}

/** Changes when a container starts, stops or goes. */
function runKeyOf(container: Container | undefined): string {
  const { state, startedAt, finishedAt } = container?.facts ?? {};
  return [state, startedAt, finishedAt].join();
}

/** A runtime that another server holds may come to this one. */
function isPermanent({ code, extensions }: PortolanError): boolean {
  return code === 'UNSUPPORTED' && !extensions.holder;
}
