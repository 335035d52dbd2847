// Queries, mutations and subscriptions.
import { waitBeforeRetry } from './backoff.js';
import { ApiError, ConnectionLost } from './errors.js';
import { FellBehind } from './result-queue.js';

/** GraphQL text: a string, or GraphQL Code Generator's `TypedDocumentString`, from which the types are inferred. */
export interface TypedDocument<Data, Variables> {
  readonly __apiType?: (variables: Variables) => Data;
  /** Keeps out a parsed document, whose `toString` does not give its text. */
  readonly length: number;
  toString(): string;
}

export interface RequestOptions {
  readonly signal?: AbortSignal;
}

export interface SubscribeOptions<Data, Variables> extends RequestOptions {
  /**
   * With this, the subscription survives a lost connection, and a slow reader costs bounded memory. It is called with each result, and returns the variables that
   * continue after that result.
   */
  readonly resume?: (data: Data, variables: Variables) => Variables;
  /** Called with the cause before each new attempt. */
  readonly onRetry?: (error: ApiError) => void;
}

export interface Transport {
  run<Data>(
    query: string,
    variables: object,
    signal?: AbortSignal,
    canResume?: boolean,
  ): AsyncGenerator<Data, void>;
}

/** The failures that pass without any change to the request. */
const TEMPORARY = ['CONNECTION_LOST', 'DATABASE_UNAVAILABLE'];

export const isTemporary = (error: unknown): error is ApiError =>
  error instanceof ApiError && TEMPORARY.includes(error.extensions.code);

export async function request<Data>(
  transport: Transport,
  query: string,
  variables: object,
  { signal }: RequestOptions,
): Promise<Data> {
  for await (const data of transport.run<Data>(query, variables, signal)) return data;
  signal?.throwIfAborted();
  throw new ConnectionLost();
}

export async function* subscribe<Data, Variables extends object>(
  transport: Transport,
  query: string,
  firstVariables: Variables,
  { signal, resume, onRetry }: SubscribeOptions<Data, Variables>,
): AsyncGenerator<Data, void> {
  let variables = firstVariables;
  for (let failures = 0; ; failures++) {
    try {
      for await (const data of transport.run<Data>(query, variables, signal, resume !== undefined)) {
        failures = 0;
        if (resume) variables = resume(data, variables);
        yield data;
      }
      return;
    } catch (error) {
      if (error instanceof FellBehind) continue;
      if (!resume || !isTemporary(error)) throw error;
      onRetry?.(error);
    }
    await waitBeforeRetry(failures, signal);
  }
}
