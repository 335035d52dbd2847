// The socket that a client's operations share. The first one opens it, and it closes after the last, so that Node can exit.
import { Socket } from './socket.js';
import { StateStore } from './state.js';

export interface ClientOptions {
  /** The server, such as `http://127.0.0.1:4000`, with or without `/graphql`. */
  readonly url: string | URL;
  readonly token?: string | null;
}

/** A function is called for each connection, for a server whose address or token may change. */
export type OptionsSource = ClientOptions | (() => ClientOptions | Promise<ClientOptions>);

export interface ConnectionState {
  /** `idle`: no operation is running. `silent`: the socket is open, but a ping has had no answer for two seconds. */
  readonly status: 'idle' | 'connecting' | 'connected' | 'silent' | 'lost';
  /** When the server's last message came. Null while `connected`, and before the first message. */
  readonly lastHeardAt: Date | null;
}

export class Connection {
  readonly store = new StateStore<ConnectionState>({ status: 'idle', lastHeardAt: null });
  readonly #options: OptionsSource;
  #socket: Promise<Socket> | undefined;
  #operations = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #lastHeardAt: Date | null = null;

  constructor(options: OptionsSource) {
    // A wrong URL is reported where it was given.
    if (typeof options !== 'function') socketUrlOf(options.url);
    this.#options = options;
  }

  async *run<Data>(
    query: string,
    variables: object,
    signal?: AbortSignal,
    canResume?: boolean,
  ): AsyncGenerator<Data, void> {
    if (signal?.aborted) return;
    this.#operations++;
    clearTimeout(this.#idleTimer);
    try {
      const socket = await (this.#socket ??= this.#open().catch((error: unknown) => {
        this.#socket = undefined;
        throw error;
      }));
      if (!signal?.aborted) yield* socket.run<Data>(query, variables, signal, canResume);
    } finally {
      // Not at once, so that operations that follow each other share the socket.
      if (--this.#operations === 0) this.#idleTimer = setTimeout(() => this.#close(), 0);
    }
  }

  async #open(): Promise<Socket> {
    const { url, token } = await (typeof this.#options === 'function' ? this.#options() : this.#options);
    const socket = new Socket(socketUrlOf(url), token, {
      onMessage: () => {
        this.#lastHeardAt = new Date();
        this.#report('connected');
      },
      onSilence: () => (this.store.state.status === 'connected' ? this.#report('silent') : undefined),
      onFailure: () => {
        this.#socket = undefined;
        this.#report('lost');
      },
    });
    this.#report('connecting');
    return socket;
  }

  #close(): void {
    if (!this.#socket) return;
    void this.#socket.then((socket) => socket.close());
    this.#socket = undefined;
    this.#report('idle');
  }

  #report(status: ConnectionState['status']): void {
    this.store.update({ status, lastHeardAt: status === 'connected' ? null : this.#lastHeardAt });
  }
}

function socketUrlOf(server: string | URL): string {
  const url = URL.canParse(String(server)) ? new URL(server) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol))
    throw new TypeError("The server's URL must look like http://127.0.0.1:4000.");
  return `${url.origin.replace(/^http/, 'ws')}${url.pathname.replace(/(\/graphql)?\/*$/, '')}/graphql`;
}
