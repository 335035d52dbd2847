import type { IncomingMessage } from 'node:http';
import { addAbortSignal, type Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type Docker from 'dockerode';
import type { z } from 'zod';
import { hasCode, PortolanError } from '../../model/errors.js';
import type { EngineAddress } from '../engine.js';
import { EngineFailure, explain, timedOut } from '../failures.js';
import { StatusFailure } from '../http.js';
import { parseJson } from '../shapes.js';
import { openTransport, type Transport } from './transport.js';

export interface Request {
  readonly method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'DELETE';
  /** A tar archive, in place of a body. */
  readonly upload?: Readable;
  readonly query?: Readonly<Record<string, unknown>>;
  readonly body?: object;
  readonly timeoutMs?: number;
  /** A status that is an answer to this call, and not a failure. */
  readonly alsoAccept?: number;
}

/**
 * Calls to one engine, each of which ends, and in a checked reply or an error that explains itself.
 *
 * Replies are taken from dockerode as streams. Where it reads a body itself, a connection that drops midway
 * leaves the promise pending for ever, and what is not JSON comes back as a Buffer.
 */
export class DockerApi {
  readonly #transport: Transport;
  #closed = false;

  constructor(
    readonly address: EngineAddress,
    readonly timeoutMs: number,
  ) {
    this.#transport = openTransport(address);
  }

  useVersion(version: string): void {
    Object.assign(this.#transport.docker.modem, { version: `v${version}` });
  }

  async json<T>(path: string, shape: z.ZodType<T>, request: Request = {}): Promise<T> {
    const reply = shape.safeParse(parseJson(await this.read(path, request, text)));
    if (reply.success) return reply.data;
    const where = reply.error.issues[0]?.path.join('.');
    const message = `${this.address.endpoint} did not answer ${path} as Docker would${where ? ` (at ${where})` : ''}.`;
    throw new EngineFailure('foreign', message);
  }

  /** For a call whose reply says nothing. */
  async send(path: string, request: Request): Promise<void> {
    await this.read(path, request, text);
  }

  /** Hands the reply to `consume`, all within the time limit. */
  read<T>(path: string, request: Request, consume: (reply: IncomingMessage) => Promise<T>): Promise<T> {
    return this.call(
      path,
      async (docker, signal) => consume(addAbortSignal(signal, await dial(docker, path, request, signal))),
      request,
    );
  }

  /** A reply of any length. The time limit is on each silence, and leaving the loop closes the connection. */
  async *stream(path: string, request: Request): AsyncGenerator<Buffer, void> {
    const reply = await this.call(path, (docker, signal) => dial(docker, path, request, signal), request);
    const chunks = reply[Symbol.asyncIterator]() as AsyncIterator<Buffer, void>;
    const next = (_: Docker, signal: AbortSignal): Promise<IteratorResult<Buffer, void>> => {
      signal.addEventListener('abort', () => reply.destroy(new Error('timed out')));
      return chunks.next();
    };
    try {
      for (
        let step = await this.call(path, next, request);
        !step.done;
        step = await this.call(path, next, request)
      ) {
        yield step.value;
      }
    } finally {
      reply.destroy();
    }
  }

  /** Runs `work` against the time limit. A stream that it returns is not bound by it. */
  async call<T>(
    path: string,
    work: (docker: Docker, signal: AbortSignal) => Promise<T>,
    { timeoutMs = this.timeoutMs }: Request = {},
  ): Promise<T> {
    const { endpoint } = this.address;
    if (this.#closed) throw new EngineFailure('failed', `The connection to ${endpoint} is closed.`);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    try {
      return await work(this.#transport.docker, deadline.signal);
    } catch (error) {
      if (!deadline.signal.aborted) throw this.#explain(error, path);
      throw timedOut(endpoint, timeoutMs);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#closed = true;
    this.#transport.agent.destroy();
  }

  #explain(error: unknown, path: string): PortolanError {
    if (!(error instanceof Error && 'statusCode' in error)) return explain(error, this.address);
    const { endpoint } = this.address;
    if (error.statusCode === 403) {
      const section = path.split('/')[1];
      return new PortolanError(
        'UNSUPPORTED',
        `${endpoint} forbids /${section}. If it is a socket proxy, allow that there.`,
      );
    }
    const said =
      error.message
        .replace(/^.*? - /, '')
        .trim()
        .split('\n')[0] ?? '';
    const reason = said.startsWith('<') ? '' : `: ${said.slice(0, 300)}`;
    const status = Number(error.statusCode);
    return new StatusFailure(status, `${endpoint} answered ${path} with HTTP ${status}${reason}`);
  }
}

function dial(
  docker: Docker,
  path: string,
  request: Request,
  abortSignal: AbortSignal,
): Promise<IncomingMessage> {
  const { method = 'GET', query = {}, body, upload, alsoAccept } = request;
  // Without `_query` and `_body`, dockerode copies a body, with its secrets, into the URL.
  const options = { _query: query, _body: body ?? {} };
  const statusCodes = {
    200: true,
    201: true,
    204: true,
    304: true,
    ...(alsoAccept && { [alsoAccept]: true }),
  };
  const content = { options, file: upload, allowEmpty: body !== undefined };
  const call = { path: `${path}?`, method, ...content, statusCodes, isStream: true, abortSignal };
  return new Promise((resolve, reject) => {
    docker.modem.dial(call, (error, reply) => (error ? reject(error) : resolve(reply as IncomingMessage)));
  });
}

/** Null where the engine refuses or fails this one call, as opposed to not answering at all. */
export async function nullIfRefused<T>(call: Promise<T>): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof StatusFailure || hasCode(error, 'UNSUPPORTED')) return null;
    throw error;
  }
}
