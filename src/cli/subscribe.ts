import { dataOf, type Client, type Reply } from './client.js';

/** The results of a subscription. It throws ENGINE_UNREACHABLE when the connection is lost. */
export async function* subscribe<T>(
  client: Client,
  query: string,
  variables: object,
): AsyncGenerator<T, void> {
  // Loaded late, to keep the other commands quick.
  const [{ createClient }, { WebSocket }] = await Promise.all([import('graphql-ws'), import('ws')]);
  const socket = createClient({
    url: client.url.href.replace(/^http/, 'ws'),
    webSocketImpl: WebSocket,
    connectionParams: client.credentials,
    retryAttempts: 0,
  });
  const results = socket.iterate({ query, variables: { ...variables } });
  const next = (): Promise<IteratorResult<unknown>> =>
    results.next().catch((failure: unknown) => {
      if (Array.isArray(failure)) return { value: { errors: failure } };
      throw client.unreachable('the connection was lost');
    });
  try {
    for (let step = await next(); !step.done; step = await next()) yield dataOf(step.value as Reply<T>);
  } finally {
    await Promise.resolve(socket.dispose()).catch(() => {});
  }
}
