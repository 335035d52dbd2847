// The page's client. One WebSocket carries every query, mutation and subscription.
import { createClient } from '../../client/index.js';
import type { TypedDocumentString } from './generated.js';
import { savedToken } from './token.js';

export { ApiError, ConnectionLost } from '../../client/index.js';

export const client = createClient(() => ({ url: new URL('graphql', location.href), token: savedToken() }));

/** Ends with `signal`, and fails when the connection is lost. `client.subscribe` can also resume. */
export function subscribe<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): AsyncGenerator<Data, void> {
  return client.subscribe(document, variables, { signal });
}

export function execute<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): Promise<Data> {
  return client.request(document, variables, { signal });
}
