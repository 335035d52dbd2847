import { Connection, type ConnectionState, type OptionsSource } from './connection.js';
import {
  request,
  subscribe,
  type RequestOptions,
  type SubscribeOptions,
  type TypedDocument,
} from './operations.js';
import { startReplica, type Replica, type ReplicaOptions } from './replica.js';
import type { StateSource } from './state.js';

/** One WebSocket carries every query, mutation and subscription. It is open while any of them runs. */
export interface Client extends StateSource<ConnectionState> {
  /** Sends a query or a mutation, once. It rejects with an `ApiError`, or with the reason of an aborted `signal`. */
  readonly request: <Data = unknown, Variables extends object = object>(
    document: TypedDocument<Data, Variables>,
    variables?: NoInfer<Variables>,
    options?: RequestOptions,
  ) => Promise<Data>;
  /** The results of a subscription, until the server ends it or `signal` is aborted. It throws an `ApiError`. */
  readonly subscribe: <Data = unknown, Variables extends object = object>(
    document: TypedDocument<Data, Variables>,
    variables?: NoInfer<Variables>,
    options?: NoInfer<SubscribeOptions<Data, Variables>>,
  ) => AsyncGenerator<Data, void>;
  /** Keeps a copy of the resources that match a filter, and of the links between them, until it is stopped. */
  readonly replicate: <Resource = { readonly __typename: string; readonly id: string }>(
    options: ReplicaOptions<Resource>,
  ) => Replica<Resource>;
}

export function createClient(options: OptionsSource): Client {
  const connection = new Connection(options);
  return {
    get state() {
      return connection.store.state;
    },
    onStateChange: connection.store.onStateChange,
    request: (document, variables, more = {}) =>
      request(connection, document.toString(), variables ?? {}, more),
    subscribe: (document, variables, more = {}) =>
      subscribe(connection, document.toString(), variables ?? ({} as never), more),
    replicate: (replicaOptions) => startReplica(connection, connection.store, replicaOptions),
  };
}
