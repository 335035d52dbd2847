// Keeps a copy of the graph in sync: subscribes to `changes`, and resumes from the last revision after a failure.
import { waitBeforeRetry } from './backoff.js';
import type { ConnectionState } from './connection.js';
import { ApiError } from './errors.js';
import type { ResourceFilter } from './generated.js';
import { GraphCopy, type Changes, type Graph } from './graph.js';
import { isTemporary, type Transport, type TypedDocument } from './operations.js';
import { StateStore, type StateSource } from './state.js';

export interface ReplicaOptions<Resource> {
  readonly filter?: ResourceFilter;
  /** The fields to keep, such as `fragment Row on Resource { displayName }`. `id` and `__typename` are always kept. */
  readonly fragment: TypedDocument<Resource, never>;
}

export interface ReplicaState<Resource> {
  /** Only `live` means that the graph matches the server's. The replica recovers from each other one but `stopped`. */
  readonly status: 'connecting' | 'loading' | 'live' | 'silent' | 'lost' | 'stopped';
  /** Null until a full state has come. The old one stays until a new full state is complete. */
  readonly graph: Graph<Resource> | null;
  /** When the graph was last known to match the server's. Null while `live`, and while there is no graph. */
  readonly asOf: Date | null;
  /** Why it is `lost` or `stopped`. */
  readonly error: Error | null;
  /** Set while the server cannot use its database, so that its own graph is not updated. */
  readonly databaseProblem: string | null;
}

export interface Replica<Resource> extends StateSource<ReplicaState<Resource>> {
  readonly stop: () => void;
}

interface Batch<Resource> extends Changes<Resource> {
  readonly revision: string | null;
  readonly reset: boolean;
  readonly databaseProblem: string | null;
}

/** Another attempt would get the same answer. A syntax error has no code, and so is UNKNOWN. */
const FINAL = ['UNAUTHENTICATED', 'FORBIDDEN', 'BAD_INPUT', 'UNKNOWN', 'GRAPHQL_VALIDATION_FAILED'];

function subscriptionOf(fragment: string): string {
  const name = /^\s*fragment\s+(\w+)/m.exec(fragment)?.[1];
  if (!name) throw new TypeError('`fragment` must look like "fragment Row on Resource { displayName }".');
  return `subscription Changes($filter: ResourceFilter, $after: Revision) {
  changes(filter: $filter, after: $after) {
    revision reset databaseProblem
    changes { kind resourceId resource { __typename id ...${name} } }
    linkChanges { kind linkId linkKind fromId toId coherence }
  }
}
${fragment}`;
}

export function startReplica<Resource>(
  transport: Transport,
  connection: StateSource<ConnectionState>,
  { filter, fragment }: ReplicaOptions<Resource>,
): Replica<Resource> {
  type State = ReplicaState<Resource>;
  const query = subscriptionOf(fragment.toString());
  const store = new StateStore<State>({
    status: 'connecting',
    graph: null,
    asOf: null,
    error: null,
    databaseProblem: null,
  });
  const controller = new AbortController();
  const { signal } = controller;
  let copy = new GraphCopy<Resource>();
  /** Null while the copy is incomplete. */
  let revision: string | null = null;

  function markOutdated(status: State['status'], error: Error | null = null): void {
    const { graph, asOf } = store.state;
    store.update({ status, error, asOf: graph && (asOf ?? connection.state.lastHeardAt ?? new Date()) });
  }

  const stopListening = connection.onStateChange(({ status }) => {
    if (status === 'silent' && store.state.status === 'live') markOutdated('silent');
    if (status === 'connected' && store.state.status === 'silent')
      store.update({ status: 'live', asOf: null });
  });

  function stop(error: Error | null): void {
    if (signal.aborted) return;
    controller.abort();
    stopListening();
    markOutdated('stopped', error);
  }

  function apply(batch: Batch<Resource>): void {
    if (batch.reset) copy = new GraphCopy();
    copy.apply(batch);
    revision = batch.revision;
    if (revision === null) return markOutdated('loading');
    const { databaseProblem } = batch;
    store.update({ status: 'live', graph: copy.view(), asOf: null, error: null, databaseProblem });
  }

  async function followChanges(): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        const variables = { filter, after: revision };
        for await (const { changes } of transport.run<{ changes: Batch<Resource> }>(
          query,
          variables,
          signal,
        )) {
          if (signal.aborted) return;
          apply(changes);
          if (revision !== null) failures = 0;
        }
        if (!signal.aborted) markOutdated('lost');
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof ApiError) || FINAL.includes(error.extensions.code))
          return stop(error as Error);
        markOutdated('lost', error);
        // The missed changes may be too large for one response, whereas the full state comes in several batches.
        if (!isTemporary(error)) revision = null;
      }
      await waitBeforeRetry(failures, signal);
    }
  }

  void followChanges();
  return {
    get state() {
      return store.state;
    },
    onStateChange: store.onStateChange,
    stop: () => stop(null),
  };
}
