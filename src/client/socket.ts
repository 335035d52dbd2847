// One WebSocket, from its opening to its end. graphql-ws never gets to reconnect it, since it would send each operation
// again: a mutation would run twice, and a subscription would restart from its first variables.
import { CloseCode, createClient, type Client, type FormattedExecutionResult } from 'graphql-ws/client';
import WebSocket from 'isomorphic-ws';
import { ApiError, ConnectionLost, type ResponseError } from './errors.js';
import { FellBehind, MAX_QUEUED_LENGTH, ResultQueue } from './result-queue.js';

/** A frozen server, or a cable that is pulled, closes no socket. Only a ping without an answer shows it. */
const PING_MS = 2000;
const SILENT_AFTER_MS = 2000;
/** Far longer, because a busy server or a slow link is also silent for a while, and closing loses the answers under way. */
const LOST_AFTER_SILENT_MS = 10_000;

export interface SocketListener {
  readonly onMessage: () => void;
  readonly onSilence: () => void;
  /** Not called after `close`. */
  readonly onFailure: () => void;
}

export class Socket {
  readonly #protocol: Client;
  readonly #listener: SocketListener;
  /** A function for each running operation, which ends it. */
  readonly #running = new Set<() => void>();
  #webSocket: WebSocket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #awaitsPong = false;
  /** Of the message that graphql-ws is handling. */
  #messageLength = 0;
  /** Set once the socket has ended. */
  #failure: ApiError | undefined;

  constructor(url: string, token: string | null | undefined, listener: SocketListener) {
    this.#listener = listener;
    // graphql-ws hands the socket out only once it is open, which is too late to end one that never opens.
    const keep = (webSocket: WebSocket): void => {
      this.#webSocket = webSocket;
      webSocket.addEventListener('message', ({ data }) => (this.#messageLength = (data as string).length));
    };
    this.#protocol = createClient({
      url,
      webSocketImpl: class extends WebSocket {
        constructor(address: string, protocol: string) {
          super(address, protocol);
          keep(this);
        }
      },
      connectionParams: token ? { authorization: `Bearer ${token}` } : {},
      retryAttempts: 0,
      keepAlive: PING_MS,
      lazy: false,
      // `closed` and `error` below get the same.
      onNonLazyError: () => {},
      on: {
        ping: (received) => (received ? undefined : this.#onPingSent()),
        message: ({ type }) => this.#onMessage(type),
        closed: (event) => this.#fail(errorOfClose(event as { code: number })),
        error: () => this.#fail(new ConnectionLost()),
      },
    });
    this.#awaitMessage();
  }

  /** The data of each result, until `signal` is aborted. A result with an error is thrown: partial data would look complete. */
  async *run<Data>(
    query: string,
    variables: object,
    signal?: AbortSignal,
    canResume = false,
  ): AsyncGenerator<Data, void> {
    if (this.#failure) throw this.#failure;
    const results = new ResultQueue<FormattedExecutionResult<Data, unknown>>();
    const unsubscribe = this.#protocol.subscribe<Data>(
      { query, variables: { ...variables } },
      {
        next: (result) => {
          if (!canResume || results.length < MAX_QUEUED_LENGTH)
            return results.push(result, this.#messageLength);
          results.end(new FellBehind());
          unsubscribe();
        },
        error: (failure) => results.end(failure),
        complete: () => results.end(),
      },
    );
    const end = (): void => results.end(this.#failure ?? signal?.reason);
    this.#running.add(end);
    signal?.addEventListener('abort', end);
    try {
      for await (const { data, errors } of results.read()) {
        if (signal?.aborted) return;
        if (errors) throw errors;
        if (data) yield data;
      }
    } catch (failure) {
      if (signal?.aborted) return;
      if (failure instanceof FellBehind) throw failure;
      throw Array.isArray(failure) ? new ApiError(failure[0] as ResponseError) : (this.#failure ?? failure);
    } finally {
      this.#running.delete(end);
      signal?.removeEventListener('abort', end);
      unsubscribe();
    }
  }

  close(): void {
    this.#end(new ConnectionLost());
  }

  #fail(failure: ApiError): void {
    if (this.#failure) return;
    this.#end(failure);
    this.#listener.onFailure();
  }

  #end(failure: ApiError): void {
    this.#failure ??= failure;
    clearTimeout(this.#timer);
    for (const end of this.#running) end();
    Promise.resolve(this.#protocol.dispose()).catch(() => {});
    // Node would otherwise stay alive for 30 seconds, waiting for a frozen server's part of the closing handshake.
    if (this.#webSocket?.terminate) this.#webSocket.terminate();
    else this.#webSocket?.close();
  }

  #onPingSent(): void {
    this.#awaitsPong = true;
    this.#awaitMessage();
  }

  #onMessage(type: string): void {
    if (this.#failure) return;
    if (type === 'pong') this.#awaitsPong = false;
    // The next ping is sent only after a pong, so the wait has to go on until that has come.
    if (this.#awaitsPong) this.#awaitMessage();
    else clearTimeout(this.#timer);
    this.#listener.onMessage();
  }

  /** The second timer starts at the first, so a process that was itself suspended gets to read its messages. */
  #awaitMessage(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = setTimeout(() => this.#fail(new ConnectionLost()), LOST_AFTER_SILENT_MS);
      this.#listener.onSilence();
    }, SILENT_AFTER_MS);
  }
}

function errorOfClose({ code }: { code: number }): ApiError {
  if (code !== Number(CloseCode.Forbidden)) return new ConnectionLost();
  const message = 'The server did not accept the token. `portolan token` prints it.';
  return new ApiError({ message, extensions: { code: 'UNAUTHENTICATED' } });
}
