// A client of the API over real sockets. Its subscriptions record everything that they receive.
import { createClient } from 'graphql-ws';
import { onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';

export type Transport = 'WebSocket' | 'SSE';
export const TRANSPORTS: Transport[] = ['WebSocket', 'SSE'];

export class Stream {
  /** The value of the operation's one field, for each result. */
  readonly items: any[] = [];
  readonly errors: any[] = [];
  ended = false;
  close = () => {};

  constructor(readonly onItem: (item: any) => void = () => {}) {}

  take({ data, errors }: any) {
    this.errors.push(...(errors ?? []));
    if (!data) return;
    this.items.push(Object.values(data)[0]);
    this.onItem(this.items.at(-1));
  }

  async untilEnded() {
    await vi.waitUntil(() => this.ended, { timeout: 30_000, interval: 20 });
    return this;
  }
}

export class Client {
  constructor(
    readonly url: string,
    readonly token: string | undefined,
  ) {}

  get socketUrl() {
    return `${this.url.replace('http', 'ws')}/graphql`;
  }

  post(
    query: string,
    variables = {},
    { headers = {}, signal }: { headers?: object; signal?: AbortSignal } = {},
  ) {
    return fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...this.#credentials(), ...headers },
      body: JSON.stringify({ query, variables }),
      signal,
    });
  }

  async request(query: string, variables = {}): Promise<any> {
    return (await this.post(query, variables)).json();
  }

  /** The data of an operation that must succeed. */
  async query(query: string, variables = {}) {
    const { data, errors } = await this.request(query, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  /** The first error of an operation, with its extensions beside its message. */
  async error(query: string, variables = {}) {
    const [error] = (await this.request(query, variables)).errors ?? [];
    return error && { message: error.message, ...error.extensions };
  }

  openSocket() {
    const socket = createClient({
      url: this.socketUrl,
      webSocketImpl: WebSocket,
      connectionParams: this.#credentials(),
      retryAttempts: 0,
    });
    onTestFinished(() => socket.terminate());
    return socket;
  }

  subscribe(query: string, variables = {}, transport: Transport = 'WebSocket', stream = new Stream()) {
    if (transport === 'WebSocket') return subscribeOn(this.openSocket(), query, variables, stream);
    const aborted = new AbortController();
    stream.close = () => aborted.abort();
    onTestFinished(stream.close);
    this.post(query, variables, { headers: { accept: 'text/event-stream' }, signal: aborted.signal })
      .then((response) => readEvents(response, stream))
      .catch((error) => aborted.signal.aborted || stream.errors.push(error))
      .finally(() => (stream.ended = true));
    return stream;
  }

  #credentials() {
    return this.token === undefined ? {} : { authorization: `Bearer ${this.token}` };
  }
}

export function subscribeOn(
  socket: ReturnType<Client['openSocket']>,
  query: string,
  variables = {},
  stream = new Stream(),
) {
  stream.close = socket.subscribe(
    { query, variables },
    {
      next: (result) => stream.take(result),
      error(error) {
        stream.errors.push(...[error].flat());
        stream.ended = true;
      },
      complete: () => (stream.ended = true),
    },
  );
  return stream;
}

async function readEvents(response: Response, stream: Stream) {
  if (!response.headers.get('content-type')?.includes('event-stream'))
    return stream.take(await response.json());
  let rest = '';
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop()!;
    for (const line of lines) if (line.startsWith('data: {')) stream.take(JSON.parse(line.slice(6)));
  }
}
