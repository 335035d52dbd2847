import { request as httpRequest, type Agent, type ClientRequest, type IncomingMessage } from 'node:http';
import { stringify } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import type { EngineAddress } from './engine.js';
import { EngineFailure, explain, timedOut } from './failures.js';

export interface Request {
  readonly method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'DELETE';
  readonly query?: Readonly<Record<string, string | boolean>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: object;
  /** A tar archive, in place of a body. */
  readonly upload?: Duplex;
  readonly timeoutMs?: number;
}

/** Has a stream destroyed if the call is not over in time. An AbortSignal would make each request a fifth dearer. */
export type Deadline = (stream: { destroy(error: Error): unknown }) => void;

/** Calls to one endpoint, each of which ends, at worst in an error that explains itself. */
export class HttpClient {
  readonly #target: ReturnType<typeof urlToHttpOptions>;
  /** Each ends a call that is under way. */
  readonly #calls = new Set<(reason: EngineFailure) => void>();
  #closed = false;

  constructor(
    readonly address: EngineAddress,
    readonly origin: string,
    readonly agent: Agent,
    readonly timeoutMs: number,
  ) {
    const { protocol, hostname, port } = urlToHttpOptions(new URL(origin));
    this.#target = { protocol, hostname, port, agent };
  }

  /** Runs `work` against the time limit. A stream that it returns is not bound by it. */
  within<T>({ timeoutMs = this.timeoutMs }: Request, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    if (this.#closed) return Promise.reject(this.#closure());
    return new Promise((resolve, reject) => {
      const streams: Parameters<Deadline>[0][] = [];
      const forget = (): void => {
        clearTimeout(timer);
        this.#calls.delete(end);
      };
      // Destroying is not enough: a request that still waits for a socket would say nothing.
      const end = (reason: EngineFailure): void => {
        forget();
        reject(reason);
        for (const stream of streams.toReversed()) stream.destroy(reason);
      };
      const timer = setTimeout(() => end(timedOut(this.address.endpoint, timeoutMs)), timeoutMs);
      this.#calls.add(end);
      const run = async (): Promise<T> => work((stream) => void streams.push(stream));
      run()
        .finally(forget)
        .then(resolve, (error: unknown) => reject(explain(error, this.address)));
    });
  }

  open(path: string, { method, query, headers, body, upload }: Request, deadline: Deadline): ClientRequest {
    const type = upload ? 'application/x-tar' : body && 'application/json';
    const request = httpRequest({
      ...this.#target,
      method,
      path: query ? `${path}?${stringify(query)}` : path,
      headers: { ...(type && { 'content-type': type }), ...headers },
    });
    deadline(request);
    request.on('response', deadline);
    if (!upload) return request.end(body && JSON.stringify(body));
    return upload.on('error', (error) => request.destroy(error)).pipe(request);
  }

  send(path: string, request: Request, deadline: Deadline): Promise<IncomingMessage> {
    return new Promise((resolve, reject) =>
      this.open(path, request, deadline).on('response', resolve).on('error', reject),
    );
  }

  close(): void {
    this.#closed = true;
    for (const end of this.#calls) end(this.#closure());
    this.agent.destroy();
  }

  #closure(): EngineFailure {
    return new EngineFailure('failed', `The connection to ${this.address.endpoint} is closed.`);
  }
}
