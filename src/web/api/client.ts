// One WebSocket carries every query, mutation and subscription.
import { CloseCode, createClient } from 'graphql-ws';
import type { TypedDocumentString } from './generated.js';
import { savedToken } from './token.js';

const PING_MS = 5000;
const PATIENCE_MS = 10_000;

export class ConnectionLost extends Error {
  /** `refused` where the server did not take the token. */
  constructor(readonly refused: boolean) {
    super('The connection to the server was lost.');
  }
}

let silence: ReturnType<typeof setTimeout> | undefined;

const client = createClient({
  url: new URL('graphql', location.href).href.replace(/^http/, 'ws'),
  connectionParams: () => (savedToken() ? { authorization: `Bearer ${savedToken()}` } : {}),
  // Its own retry would repeat a mutation, and resume a subscription from where that first began.
  retryAttempts: 0,
  keepAlive: PING_MS,
  connectionAckWaitTimeout: PATIENCE_MS,
  // A server that freezes closes nothing, and the page would go on looking live.
  on: {
    connecting: awaitAnswer,
    ping: (received) => (received ? undefined : awaitAnswer()),
    message: () => clearTimeout(silence),
    closed: () => clearTimeout(silence),
  },
});

function awaitAnswer(): void {
  clearTimeout(silence);
  silence = setTimeout(() => client.terminate(), PATIENCE_MS);
}

/** Ends with `signal`. A result with an error is thrown, since a part of an answer would pass for the whole. */
export async function* follow<Data, Variables extends object>(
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

export async function ask<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): Promise<Data> {
  for await (const data of follow(document, variables, signal)) return data;
  throw new ConnectionLost(false);
}

/** graphql-ws fails with GraphQL's errors, or with what ended the socket. */
function errorOf(failure: unknown): Error {
  if (Array.isArray(failure)) return new Error((failure as Error[])[0]?.message);
  return new ConnectionLost(failure instanceof CloseEvent && failure.code === Number(CloseCode.Forbidden));
}
