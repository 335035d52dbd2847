import type { IncomingMessage } from 'node:http';
import { Duplex, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import type { DialOptions } from 'docker-modem';
import type Dockerode from 'dockerode';
import { z } from 'zod';
import { hasCode, PortolanError } from '../../model/errors.js';
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure } from '../failures.js';
import { StatusFailure } from '../http.js';
import { LONG_TIMEOUT_MS } from '../snapshot-driver.js';
import { parseJson } from '../reply-schemas.js';
import { TimeLimits, type Deadline } from '../time-limits.js';
import { createDockerode } from './dockerode.js';
import { createTransports, type Transports } from './transport.js';

/** One call of a dockerode method. */
export type Call = (docker: Dockerode) => Promise<unknown>;

export interface CallOptions {
  readonly timeoutMs?: number;
  /** An extra HTTP status to treat as success. */
  readonly alsoAccept?: number;
  /** For a call that users can have many of at once, for long. The others must not wait for a connection behind it. */
  readonly isLongLived?: boolean;
  /** Ends the call as its time limit would. */
  readonly signal?: AbortSignal;
}

/** For calls whose duration depends on data size. */
export const LONG_CALL: CallOptions = { timeoutMs: LONG_TIMEOUT_MS };

/** With 304, a container is in the state that was asked for already. */
const SUCCESSES = new Set([200, 201, 204, 304]);

const ErrorBody = z.object({ message: z.string() });

/** What dockerode gives for a container or an exec that it has created. */
export const Created = z.object({ id: z.string().regex(/^[\da-f]+$/) });

/** Calls to one Docker or Podman, each of which ends in a validated reply or a descriptive error. */
export class DockerApi {
  readonly #transports: Transports;
  readonly #limits: TimeLimits;
  /** The agent forgets a socket that has been upgraded. */
  readonly #upgraded = new Set<Duplex>();
  #apiVersion: string | undefined;

  constructor(
    readonly address: EngineAddress,
    readonly timeoutMs: number,
  ) {
    this.#transports = createTransports(address);
    this.#limits = new TimeLimits(address);
  }

  useVersion(version: string): void {
    this.#apiVersion = version;
  }

  requestJson<T>(shape: z.ZodType<T>, call: Call, options: CallOptions = {}): Promise<T> {
    return this.#run(call, options, async (result, path) => {
      const reply = shape.safeParse(result);
      if (reply.success) return reply.data;
      const where = reply.error.issues[0]?.path.join('.');
      const message = `${this.address.endpoint} did not answer ${path} as Docker would${where ? ` (at ${where})` : ''}.`;
      throw new EngineFailure('foreign', message);
    });
  }

  /** For a call whose reply body is not needed. */
  send(call: Call, options: CallOptions = {}): Promise<void> {
    return this.#run(call, options, async () => {});
  }

  /** For a call that dockerode answers with a stream. `consume` runs within the time limit. */
  read<T>(
    call: Call,
    consume: (reply: IncomingMessage) => Promise<T>,
    options: CallOptions = {},
  ): Promise<T> {
    return this.#run(call, options, (reply) => consume(reply as IncomingMessage));
  }

  /** The time limit applies only until the response headers arrive. */
  open(call: Call, options: CallOptions = {}): Promise<IncomingMessage> {
    return this.read(call, async (reply) => reply, options);
  }

  /** A reply of any length. The time limit applies to each wait for data, and leaving the loop closes the connection. */
  async *stream(call: Call, options: CallOptions = {}): AsyncGenerator<Buffer, void> {
    const reply = await this.open(call, options);
    const chunks = reply[Symbol.asyncIterator]() as AsyncIterator<Buffer, void>;
    const next = (): Promise<IteratorResult<Buffer, void>> =>
      this.#limits.run(options.timeoutMs ?? this.timeoutMs, (deadline) => {
        deadline(reply);
        return chunks.next();
      });
    try {
      for (let chunk = await next(); !chunk.done; chunk = await next()) yield chunk.value;
    } finally {
      reply.destroy();
    }
  }

  /** For a call with `hijack`. The time limit applies only until the connection is upgraded. */
  upgrade(call: Call, options: CallOptions = {}): Promise<Duplex> {
    return this.#run(call, options, async (socket, path) => {
      if (!(socket instanceof Duplex)) {
        (socket as IncomingMessage).destroy();
        throw new PortolanError(
          'UNSUPPORTED',
          `${this.address.endpoint} did not upgrade the connection for ${path}. If it is a proxy, allow that there.`,
        );
      }
      this.#upgraded.add(socket);
      // Its reader gets the error, also if it starts to read later.
      return socket.on('error', () => {}).on('close', () => this.#upgraded.delete(socket));
    });
  }

  close(): void {
    this.#limits.close();
    for (const socket of this.#upgraded)
      socket.destroy(new EngineFailure('failed', `The connection to ${this.address.endpoint} is closed.`));
    for (const { agent } of [this.#transports.short, this.#transports.longLived]) agent.destroy();
  }

  #run<T>(
    call: Call,
    { timeoutMs = this.timeoutMs, alsoAccept, isLongLived, signal }: CallOptions,
    use: (result: unknown, path: string) => Promise<T>,
  ): Promise<T> {
    const work = async (deadline: Deadline): Promise<T> => {
      let path = '';
      const readReply = async (reply: IncomingMessage, dialed: DialOptions): Promise<unknown> => {
        path = dialed.path.replace(/^\/v[\d.]+|\?$/g, '');
        const status = reply.statusCode ?? 0;
        if (!SUCCESSES.has(status) && status !== alsoAccept)
          throw this.#statusError(path, status, await text(reply));
        if (dialed.isStream) return reply;
        const body = await text(reply);
        // The time limit still applies to an upload after an early reply.
        if (dialed.file instanceof Readable) await finished(dialed.file, { readable: false });
        return parseJson(body);
      };
      const transport = this.#transports[isLongLived ? 'longLived' : 'short'];
      const apiVersion = this.#apiVersion;
      const result = await call(createDockerode({ transport, apiVersion, deadline, readReply }));
      return use(result, path);
    };
    return this.#limits.run(timeoutMs, work, signal);
  }

  #statusError(path: string, status: number, body: string): PortolanError {
    const { endpoint } = this.address;
    if (status === 403) {
      const section = path.split('/')[1];
      return new PortolanError(
        'UNSUPPORTED',
        `${endpoint} forbids /${section}. If it is a socket proxy, allow that there.`,
      );
    }
    const [firstLine = ''] = (ErrorBody.safeParse(parseJson(body)).data?.message ?? body).trim().split('\n');
    const reason = firstLine === '' || firstLine.startsWith('<') ? '' : `: ${firstLine.slice(0, 300)}`;
    // Podman answers 500 for a container that is removed during the call.
    const isRemoved = firstLine.startsWith(
      `container ${/\/containers\/(\w+)/.exec(path)?.[1]} does not exist in database`,
    );
    return new StatusFailure(
      isRemoved ? 404 : status,
      `${endpoint} answered ${path} with HTTP ${status}${reason}`,
    );
  }
}

/** A call to Podman's own API, for which dockerode has no methods. */
export function libpod(
  method: 'GET' | 'POST' | 'DELETE',
  path: string,
  query: object = {},
  body: object = {},
): Call {
  return dialLibpod({ method, path: `/libpod${path}?`, options: { _query: query, _body: body } });
}

export function libpodStream(path: string, query: object): Call {
  return dialLibpod({ method: 'GET', path: `/libpod${path}?`, options: { _query: query }, isStream: true });
}

function dialLibpod(request: DialOptions): Call {
  return ({ modem }) =>
    new Promise((resolve, reject) =>
      // Some of its calls refuse the version numbers of Docker's API.
      Object.assign(modem, { version: 'v4.0.0' }).dial(request, (error, result) =>
        error ? reject(error) : resolve(result),
      ),
    );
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
