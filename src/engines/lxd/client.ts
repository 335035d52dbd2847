import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest, type Agent, type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { stringify } from 'node:querystring';
import { text } from 'node:stream/consumers';
import { checkServerIdentity } from 'node:tls';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { remoteHostOf, socketPathOf } from '../endpoint.js';
import type { ConnectOptions } from '../engine.js';
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure, explainConnectionError } from '../failures.js';
import { KEEP_ALIVE, socketAgent, StatusFailure } from '../http.js';
import { LONG_TIMEOUT_MS } from '../snapshot-driver.js';
import { optionalText, parseJson } from '../reply-schemas.js';
import { TimeLimits, type Deadline } from '../time-limits.js';
import { readCertificates } from '../tls.js';

const Envelope = z.object({ type: z.string(), error: optionalText, metadata: z.unknown() });
const Operation = z.object({
  id: z.string(),
  status_code: z.number(),
  err: optionalText,
  metadata: z.unknown(),
});
export type Operation = z.infer<typeof Operation>;
const SUCCESS = 200;

export interface Request {
  readonly method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  readonly query?: Readonly<Record<string, string | boolean>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: object;
  readonly timeoutMs?: number;
}

/** A client for one LXD or Incus server. Every call has a timeout, and gives a validated reply or a descriptive error. */
export class LxdClient {
  readonly #origin: string;
  readonly #agent: Agent;
  readonly #limits: TimeLimits;
  /** Upgraded sockets, which the agent no longer tracks. */
  readonly #upgraded = new Set<Socket>();

  constructor(
    readonly address: EngineAddress,
    readonly options: ConnectOptions,
  ) {
    const socketPath = socketPathOf(address.endpoint);
    this.#origin = socketPath === null ? address.endpoint : 'http://lxd';
    this.#agent = socketPath === null ? secureAgent(address) : socketAgent(socketPath);
    this.#limits = new TimeLimits(address);
    options.signal.addEventListener('abort', () => {
      this.#limits.close();
      this.#agent.destroy();
      for (const socket of this.#upgraded) socket.destroy();
    });
  }

  async requestJson<T>(path: string, shape: z.ZodType<T>, request: Request = {}): Promise<T> {
    const { metadata } = await this.#withTimeout(request, async (deadline) =>
      this.#readEnvelope(path, await this.#send(path, request, deadline)),
    );
    const reply = shape.safeParse(metadata);
    if (reply.success) return reply.data;
    throw this.#notLxdError(`${path} (at ${reply.error.issues[0]?.path.join('.')})`);
  }

  /** Makes a call and waits for its background operation, if any. Some versions run the same call synchronously. */
  async perform(path: string, request: Request): Promise<void> {
    const { data: operation } = Operation.safeParse(
      await this.requestJson(path, z.unknown(), { timeoutMs: LONG_TIMEOUT_MS, ...request }),
    );
    if (operation) await this.waitForOperation(operation, LONG_TIMEOUT_MS);
  }

  startOperation(path: string, request: Request): Promise<Operation> {
    return this.requestJson(path, Operation, request);
  }

  /** Call this at once: LXD drops an operation five seconds after it ends. A failure can come as HTTP 200. */
  async waitForOperation({ id }: Operation, timeoutMs: number): Promise<unknown> {
    const { status_code, err, metadata } = await this.requestJson(`/1.0/operations/${id}/wait`, Operation, {
      timeoutMs,
    });
    if (status_code === SUCCESS) return metadata;
    throw new StatusFailure(
      status_code,
      `${this.address.endpoint} failed: ${err?.split('\n')[0]?.slice(0, 300)}`,
    );
  }

  async *download(path: string, request: Request): AsyncGenerator<Buffer, void> {
    const reply = await this.#withTimeout(request, async (deadline) => {
      const answer = await this.#send(path, request, deadline);
      if (answer.statusCode !== SUCCESS) await this.#readEnvelope(path, answer);
      return answer;
    });
    try {
      yield* reply;
    } catch (error) {
      throw explainConnectionError(error, this.address);
    }
  }

  /** `listen` is called before any message can come. */
  openWebSocket(
    path: string,
    query: Request['query'],
    listen: (socket: WebSocket) => void,
  ): Promise<WebSocket> {
    return this.#withTimeout({}, async (deadline) => {
      const socket = new WebSocket(`${this.#origin}${path}?${stringify(query)}`, { agent: this.#agent });
      socket.on('upgrade', (reply) => this.#trackUpgraded(reply.socket)).on('error', () => {});
      deadline({ destroy: () => socket.terminate() });
      listen(socket);
      await once(socket, 'open');
      return socket;
    });
  }

  /** Opens a connection and switches it to another protocol with an HTTP upgrade. */
  upgrade(path: string, query: Request['query'], protocol: string): Promise<Socket> {
    return this.#withTimeout({}, (deadline) => {
      const headers = { connection: 'Upgrade', upgrade: protocol };
      const request = this.#open(path, { query, headers }, deadline);
      return new Promise((resolve, reject) => {
        request
          .on('upgrade', (_, socket: Socket) => resolve(this.#trackUpgraded(socket)))
          .on('error', reject);
        request.on(
          'response',
          (reply) => void this.#readEnvelope(path, reply).then(() => reject(this.#notLxdError(path)), reject),
        );
      });
    });
  }

  #withTimeout<T>(
    { timeoutMs = this.options.timeoutMs }: Request,
    work: (deadline: Deadline) => Promise<T>,
  ): Promise<T> {
    return this.#limits.run(timeoutMs, work);
  }

  #open(path: string, { method, query, headers, body }: Request, deadline: Deadline): ClientRequest {
    const request = httpRequest(this.#origin, {
      agent: this.#agent,
      method,
      path: query ? `${path}?${stringify(query)}` : path,
      headers: { ...(body && { 'content-type': 'application/json' }), ...headers },
    });
    deadline(request);
    return request.on('response', deadline).end(body && JSON.stringify(body));
  }

  #send(path: string, request: Request, deadline: Deadline): Promise<IncomingMessage> {
    return new Promise((resolve, reject) =>
      this.#open(path, request, deadline).on('response', resolve).on('error', reject),
    );
  }

  #trackUpgraded(socket: Socket): Socket {
    this.#upgraded.add(socket);
    return socket.on('close', () => this.#upgraded.delete(socket));
  }

  async #readEnvelope(path: string, reply: IncomingMessage): Promise<z.infer<typeof Envelope>> {
    const { data } = Envelope.safeParse(parseJson(await text(reply)));
    if (!data) throw this.#notLxdError(path);
    if (data.type !== 'error') return data;
    const status = reply.statusCode ?? 0;
    throw new StatusFailure(
      status,
      `${this.address.endpoint} answered ${path} with HTTP ${status}: ${data.error?.slice(0, 300)}`,
    );
  }

  #notLxdError(what: string): EngineFailure {
    return new EngineFailure('foreign', `${this.address.endpoint} did not answer ${what} as LXD would.`);
  }
}

/** LXD's certificate is self-signed, for a name that clients seldom use. So a pinned certificate skips the name check. */
function secureAgent(address: EngineAddress): https.Agent {
  const certificates = readCertificates(address);
  const pinned = (certificates.ca ?? []).map((pem) => new X509Certificate(pem).fingerprint256);
  return new https.Agent({
    ...KEEP_ALIVE,
    ...certificates,
    checkServerIdentity: (_, peer) =>
      pinned.includes(peer.fingerprint256)
        ? undefined
        : checkServerIdentity(remoteHostOf(address.endpoint) ?? '', peer),
  });
}
