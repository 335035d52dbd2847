import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { z } from 'zod';
import { hasCode, PortolanError } from '../../model/errors.js';
import type { EngineAddress } from '../engine.js';
import { EngineFailure } from '../failures.js';
import { HttpClient, type Request as HttpRequest } from '../http-client.js';
import { StatusFailure } from '../http.js';
import { parseJson } from '../shapes.js';
import { transportTo } from './transport.js';

export interface Request extends HttpRequest {
  /** A status that is an answer to this call, and not a failure. */
  readonly alsoAccept?: number;
}

/** With 304, a container is in the state that was asked for already. */
const SUCCESSES = new Set([200, 201, 204, 304]);

const Complaint = z.object({ message: z.string() });

/** Calls to one Docker or Podman, each of which ends in a checked reply or an error that explains itself. */
export class DockerApi {
  readonly #http: HttpClient;
  #prefix = '';

  constructor(
    readonly address: EngineAddress,
    readonly timeoutMs: number,
  ) {
    const { origin, agent } = transportTo(address);
    this.#http = new HttpClient(address, origin, agent, timeoutMs);
  }

  useVersion(version: string): void {
    this.#prefix = `/v${version}`;
  }

  async json<T>(path: string, shape: z.ZodType<T>, request: Request = {}): Promise<T> {
    const reply = shape.safeParse(parseJson(await this.read(path, request, text)));
    if (reply.success) return reply.data;
    const where = reply.error.issues[0]?.path.join('.');
    const message = `${this.address.endpoint} did not answer ${path} as Docker would${where ? ` (at ${where})` : ''}.`;
    throw new EngineFailure('foreign', message);
  }

  /** For a call whose reply says nothing. One that comes early does not free an upload from the time limit. */
  async send(path: string, request: Request): Promise<void> {
    await this.read(path, request, async (reply) => {
      await text(reply);
      if (request.upload) await finished(request.upload, { readable: false });
    });
  }

  /** Hands the reply to `consume`, all within the time limit. */
  read<T>(path: string, request: Request, consume: (reply: IncomingMessage) => Promise<T>): Promise<T> {
    return this.#http.within(request, async (deadline) => {
      const reply = await this.#http.send(this.#prefix + path, request, deadline);
      const status = reply.statusCode ?? 0;
      if (SUCCESSES.has(status) || status === request.alsoAccept) return consume(reply);
      throw this.#refusal(path, status, await text(reply));
    });
  }

  /** The time limit is on the reply's beginning alone. */
  open(path: string, request: Request = {}): Promise<IncomingMessage> {
    return this.read(path, request, async (reply) => reply);
  }

  /** A reply of any length. The time limit is on each silence, and leaving the loop closes the connection. */
  async *stream(path: string, request: Request): AsyncGenerator<Buffer, void> {
    const reply = await this.open(path, request);
    const chunks = reply[Symbol.asyncIterator]() as AsyncIterator<Buffer, void>;
    const next = (): Promise<IteratorResult<Buffer, void>> =>
      this.#http.within(request, (deadline) => {
        deadline(reply);
        return chunks.next();
      });
    try {
      for (let step = await next(); !step.done; step = await next()) yield step.value;
    } finally {
      reply.destroy();
    }
  }

  close(): void {
    this.#http.close();
  }

  #refusal(path: string, status: number, body: string): PortolanError {
    const { endpoint } = this.address;
    if (status === 403) {
      const section = path.split('/')[1];
      return new PortolanError(
        'UNSUPPORTED',
        `${endpoint} forbids /${section}. If it is a socket proxy, allow that there.`,
      );
    }
    const [said = ''] = (Complaint.safeParse(parseJson(body)).data?.message ?? body).trim().split('\n');
    const reason = said === '' || said.startsWith('<') ? '' : `: ${said.slice(0, 300)}`;
    return new StatusFailure(status, `${endpoint} answered ${path} with HTTP ${status}${reason}`);
  }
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
