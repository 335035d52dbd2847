// One WebSocket carries every query, mutation and subscription.
import type { GraphQLFormattedError } from 'graphql';
import { CloseCode, createClient } from 'graphql-ws';
import type { TypedDocumentString } from './generated.js';
import { savedToken } from './token.js';

const PING_MS = 5000;
const RESPONSE_TIMEOUT_MS = 10_000;

export class ConnectionLost extends Error {
  /** `refused` is true if the server rejected the token. */
  constructor(readonly refused: boolean) {
    super('The connection to the server was lost.');
  }
}

/** The first of a response's errors. */
export class ApiError extends Error {
  readonly extensions: Readonly<Record<string, unknown>>;

  constructor({ message, extensions = {} }: GraphQLFormattedError) {
    super(message);
    this.extensions = extensions;
  }
}

let responseTimer: ReturnType<typeof setTimeout> | undefined;

const client = createClient({
  url: new URL('graphql', location.href).href.replace(/^http/, 'ws'),
  connectionParams: () => (savedToken() ? { authorization: `Bearer ${savedToken()}` } : {}),
  // graphql-ws's retry would repeat a mutation, and restart a subscription from its original revision.
  retryAttempts: 0,
  keepAlive: PING_MS,
  connectionAckWaitTimeout: RESPONSE_TIMEOUT_MS,
  // A frozen server does not close the socket, so without a timeout the page would still look live.
  on: {
    connecting: startResponseTimer,
    ping: (received) => (received ? undefined : startResponseTimer()),
    message: () => clearTimeout(responseTimer),
    closed: () => clearTimeout(responseTimer),
  },
});

function startResponseTimer(): void {
  clearTimeout(responseTimer);
  responseTimer = setTimeout(() => client.terminate(), RESPONSE_TIMEOUT_MS);
}

/** Ends with `signal`. A result with an error is thrown, since partial data would look complete. */
export async function* subscribe<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): AsyncGenerator<Data, void> {
  signal?.throwIfAborted();
  const results = client.iterate<Data>({
    query: document.toString(),
    variables: Object.fromEntries(Object.entries(variables)),
  });
  signal?.addEventListener('abort', () => void results.return?.());
  try {
    for await (const { data, errors } of results) {
      if (errors) throw errors;
      if (data && !signal?.aborted) yield data;
    }
  } catch (failure) {
    throw errorOf(failure);
  }
}

export async function execute<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): Promise<Data> {
  for await (const data of subscribe(document, variables, signal)) return data;
  throw new ConnectionLost(false);
}

/** graphql-ws fails with GraphQL's errors, or with the event that closed the socket. */
function errorOf(failure: unknown): Error {
  if (Array.isArray(failure)) return new ApiError(failure[0] as GraphQLFormattedError);
  return new ConnectionLost(failure instanceof CloseEvent && failure.code === Number(CloseCode.Forbidden));
}
