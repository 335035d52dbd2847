// Subscriptions through `portolan/client`, with the CLI's errors and messages.
import type { SubscribeOptions } from '../client/index.js';
import { errorOf } from '../model/replies.js';
import type { Client } from './client.js';
import { printStderr } from './terminal.js';

/** The results of a subscription. It throws ENGINE_UNREACHABLE when the connection is lost. */
export function subscribe<T>(client: Client, query: string, variables: object): AsyncGenerator<T, void> {
  return openSubscription<T>(async () => client, query, variables, {});
}

/**
 * The results of a subscription that survives a lost connection, and a restart of the server. `resume` returns the variables
 * that continue after a result. `onConnected` is called before the first result of each connection.
 */
export async function* subscribeResuming<T>(
  client: Client,
  query: string,
  variables: object,
  resume: (data: T, variables: object) => object,
  onConnected?: (url: URL) => void,
): AsyncGenerator<T, void> {
  // Without this, a server that was never there would be waited for. HTTP also says why access is denied.
  await client.request('{ role }');
  let [current, isConnected, hasReported] = [client, false, false];
  const onRetry = ({ message }: Error): void => {
    if (!hasReported) printStderr(`${message} Trying again.`);
    [isConnected, hasReported] = [false, true];
  };
  const locate = async (): Promise<Client> => (current = await current.locateAgain());
  for await (const data of openSubscription<T>(locate, query, variables, { resume, onRetry })) {
    if (!isConnected) onConnected?.(current.url);
    [isConnected, hasReported] = [true, false];
    yield data;
  }
}

async function* openSubscription<T>(
  locate: () => Promise<Client>,
  query: string,
  variables: object,
  options: SubscribeOptions<T, object>,
): AsyncGenerator<T, void> {
  // Loaded late, to keep the other commands quick.
  const { ApiError, ConnectionLost, createClient } = await import('../client/index.js');
  try {
    yield* createClient(locate).subscribe<T>(query, variables, options);
  } catch (error) {
    if (error instanceof ConnectionLost) throw (await locate()).unreachable('the connection was lost');
    throw error instanceof ApiError ? errorOf(error) : error;
  }
}
