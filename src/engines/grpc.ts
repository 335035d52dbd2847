import { once } from 'node:events';
import { connect } from 'node:net';
import { Client, credentials, Metadata, status, type ServiceError } from '@grpc/grpc-js';
import {
  loadSync,
  type MethodDefinition,
  type PackageDefinition,
  type ServiceDefinition,
} from '@grpc/proto-loader';
import { packagePath } from '../model/package.js';
import { socketPathOf } from './endpoint.js';
import type { ConnectOptions } from './engine.js';
import type { EngineAddress } from './endpoint.js';
import { EngineFailure, explainConnectionError, timedOut } from './failures.js';

const CHANNEL = {
  // As large as the engines' own limit.
  'grpc.max_receive_message_length': 16 * 1024 * 1024,
  // Otherwise a new connection would inherit the backoff of the last.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_http_proxy': 0,
};

export interface CallOptions {
  readonly headers?: Readonly<Record<string, string>>;
  readonly timeoutMs?: number;
}

/** The engine answered, with an error, or a call ran out of time. */
export class RpcFailure extends EngineFailure {
  constructor(
    readonly status: status,
    message: string,
  ) {
    super('failed', message);
  }
}

export function hasStatus(error: unknown, ...names: (keyof typeof status)[]): boolean {
  return error instanceof RpcFailure && names.some((name) => status[name] === error.status);
}

export function nullIfNotFound(error: unknown): null {
  if (hasStatus(error, 'NOT_FOUND')) return null;
  throw error;
}

/** For the first call. If a socket accepts a connection and then fails that call, another service is listening on it. */
export function rethrowAsWrongService(
  { endpoint }: EngineAddress,
  problem: string,
): (error: unknown) => never {
  return (error) => {
    if (!hasStatus(error, 'UNIMPLEMENTED', 'UNAVAILABLE', 'INTERNAL')) throw error;
    throw new EngineFailure('foreign', `What listens at ${endpoint} ${problem}.`);
  };
}

/** The services of one file in proto/. A call is named `Service.Method`. */
export class Protocol {
  readonly #definitions: PackageDefinition;

  constructor(
    file: string,
    readonly packageOf: (service: string) => string,
  ) {
    const path = packagePath(`proto/${file}`);
    this.#definitions = loadSync(path, { defaults: true, longs: Number, enums: String });
  }

  methodOf(call: string): MethodDefinition<object, object> {
    const [service = '', name = ''] = call.split('.');
    const method = (this.#definitions[`portolan.${service}`] as ServiceDefinition)[name] as MethodDefinition<
      object,
      object
    >;
    return { ...method, path: `/${this.packageOf(service)}.${service}/${name}` };
  }

  decode<T>(message: string, bytes: Buffer): T {
    return (
      this.#definitions[`portolan.${message}`] as unknown as { deserialize(bytes: Buffer): T }
    ).deserialize(bytes);
  }
}

/** gRPC calls on one socket. Each ends by its deadline, or when the connection's signal is aborted. */
export class Channel {
  readonly #client: Client;
  readonly #inFlight = new Set<{ cancel(): void }>();

  private constructor(
    readonly address: EngineAddress,
    readonly options: ConnectOptions,
  ) {
    this.#client = new Client(
      `unix:${socketPathOf(address.endpoint)}`,
      credentials.createInsecure(),
      CHANNEL,
    );
    options.signal.addEventListener('abort', () => {
      for (const call of this.#inFlight) call.cancel();
      this.#client.close();
    });
  }

  /** It tries the socket first, because gRPC does not say why one cannot be used. */
  static async open(address: EngineAddress, options: ConnectOptions): Promise<Channel> {
    const socket = connect(socketPathOf(address.endpoint) ?? '');
    try {
      await once(socket, 'connect', { signal: options.signal });
    } catch (error) {
      throw explainConnectionError(error, address);
    } finally {
      socket.destroy();
    }
    return new Channel(address, options);
  }

  call<Reply>(
    method: MethodDefinition<object, object>,
    request: object,
    options: CallOptions = {},
  ): Promise<Reply> {
    const { path, requestSerialize, responseDeserialize } = method;
    const { timeoutMs = this.options.timeoutMs } = options;
    return new Promise((resolve, reject) => {
      const metadata = this.#metadataOf(options);
      const deadline = Date.now() + timeoutMs;
      const call = this.#client.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        metadata,
        { deadline },
        (error, reply) => {
          this.#inFlight.delete(call);
          if (error) reject(this.#explain(error, path, timeoutMs, deadline));
          else resolve(reply as Reply);
        },
      );
      this.#inFlight.add(call);
    });
  }

  /** The request is sent on the first iteration. Leaving the loop ends the call. */
  async *stream<Reply>(
    method: MethodDefinition<object, object>,
    request: object,
    options: CallOptions = {},
  ): AsyncGenerator<Reply, void> {
    const { path, requestSerialize, responseDeserialize } = method;
    const { timeoutMs = this.options.timeoutMs } = options;
    const [metadata, deadline] = [this.#metadataOf(options), Date.now() + timeoutMs];
    const call = this.#client.makeServerStreamRequest(
      path,
      requestSerialize,
      responseDeserialize,
      request,
      metadata,
      { deadline },
    );
    this.#inFlight.add(call);
    try {
      yield* call as AsyncIterable<Reply>;
    } catch (error) {
      throw this.#explain(error as ServiceError, path, timeoutMs, deadline);
    } finally {
      this.#inFlight.delete(call);
      call.on('error', () => {}).cancel();
    }
  }

  #metadataOf({ headers = {} }: CallOptions): Metadata {
    if (this.options.signal.aborted)
      throw new EngineFailure('failed', `The connection to ${this.address.endpoint} is closed.`);
    return Metadata.fromHttp2Headers(headers);
  }

  #explain({ code, details }: ServiceError, path: string, timeoutMs: number, deadline: number): RpcFailure {
    const { endpoint } = this.address;
    // The engine gets the deadline too. If it expires there first, containerd 1 reports an unknown error, and 2 cancels.
    const isCancelledLate = code === status.CANCELLED && Date.now() >= deadline;
    if (code === status.DEADLINE_EXCEEDED || isCancelledLate || details.includes('context deadline exceeded'))
      return new RpcFailure(status.DEADLINE_EXCEEDED, timedOut(endpoint, timeoutMs).message);
    const reason = details.split('\n')[0]?.slice(0, 300);
    return code === status.UNAVAILABLE || code === status.CANCELLED
      ? new RpcFailure(
          code,
          `The connection to ${endpoint} failed (${reason}). Check that the engine is running.`,
        )
      : new RpcFailure(code, `${endpoint} answered ${path.split('.').at(-1)} with an error: ${reason}`);
  }
}
