// The page's state of the graph and of the connection, which follows the client's replica.
import { create } from 'zustand';
import type { ReplicaState, ResourceFilter } from '../../client/index.js';
import { ApiError, client, ConnectionLost, execute } from './client.js';
import { RoleDocument, RowFragmentDoc, type Role } from './generated.js';
import { useMoment } from './moment.js';
import { EMPTY_GRAPH, graphOf, type Graph, type Row } from './replica.js';

export interface Session {
  /** Only `live` means that the graph matches the server's. `refused` and `failed` last until a reload. */
  readonly status: 'connecting' | 'refused' | 'failed' | 'loading' | 'live' | 'lost';
  /** The server has stopped answering. The status stays `live`, since the socket is open and nothing has been missed. */
  readonly isSilent: boolean;
  /** The server's error message, if the failure was not a lost connection. */
  readonly problem?: string;
  /** Set while the server is reachable but cannot use its database, so that its graph is not updated. */
  readonly databaseProblem?: string | null;
  readonly role?: Role;
  /** Undefined until a full state has come. */
  readonly graph?: Graph;
  /** When the graph was last known to match the server's. Undefined while it does. */
  readonly asOf?: Date;
  /** When the status last ceased to be `live`. */
  readonly lostAt?: Date;
  /** Incremented whenever the status becomes `live`. Data streamed in an earlier epoch is stale. */
  readonly epoch: number;
}

/** A burst of batches is rendered once. */
const RENDER_DELAY_MS = 100;
export const FILTER: ResourceFilter = {
  types: [
    'CONTAINER_RUNTIME',
    'CONTAINER_IMAGE',
    'CONTAINER_INSTANCE',
    'CONTAINER_VOLUME',
    'CONTAINER_NETWORK',
    'CONTAINER_MOUNT',
    'CONTAINER_PORT',
    'FS_DIRECTORY',
    'FS_FILE',
    'DIRECTORY',
    'FILE',
  ],
};

export const useSession = create<Session>(() => ({ status: 'connecting', isSilent: false, epoch: 0 }));

/** The replica's graph that the session's was made from. */
let shownGraph: ReplicaState<Row>['graph'] = null;

export function startSession(): void {
  const replica = client.replicate({ filter: FILTER, fragment: RowFragmentDoc });
  let isRenderDue = false;

  async function renderSoon(): Promise<void> {
    if (isRenderDue) return;
    isRenderDue = true;
    await Promise.all([
      new Promise((resolve) => setTimeout(resolve, RENDER_DELAY_MS)),
      useSession.getState().status !== 'live' && readRole(),
    ]);
    isRenderDue = false;
    publish(replica.state);
  }

  replica.onStateChange((state) => (statusOf(state) === 'live' ? void renderSoon() : publish(state)));
}

/** It is read for each connection, since a restarted server may give the token another role. */
async function readRole(): Promise<void> {
  // What fails this also fails the replica, which reports it.
  await execute(RoleDocument, {}).then(
    ({ role }) => useSession.setState({ role }),
    () => {},
  );
}

function statusOf({ status, error }: ReplicaState<Row>): Session['status'] {
  if (status !== 'stopped') return status === 'silent' ? 'live' : status;
  return error instanceof ApiError && error.extensions.code === 'UNAUTHENTICATED' ? 'refused' : 'failed';
}

function publish(state: ReplicaState<Row>): void {
  const { graph, asOf, error, databaseProblem } = state;
  const [before, status] = [useSession.getState(), statusOf(state)];
  const [wasLive, isLive] = [before.status === 'live', status === 'live'];
  const hasChanged = graph !== null && graph !== shownGraph;
  shownGraph = graph;
  useSession.setState({
    status,
    isSilent: state.status === 'silent',
    problem: error && !(error instanceof ConnectionLost) ? error.message : undefined,
    databaseProblem,
    graph: hasChanged ? graphOf(graph, before.graph) : before.graph,
    asOf: asOf ?? undefined,
    lostAt: wasLive && !isLive ? new Date() : before.lostAt,
    epoch: isLive && !wasLive ? before.epoch + 1 : before.epoch,
  });
}

/** That of the moment which is shown. */
export function useGraph(): Graph {
  const past = useMoment()?.graph;
  return useSession(({ graph }) => past ?? graph ?? EMPTY_GRAPH);
}

export const useIsLive = (): boolean => useSession(({ status }) => status === 'live');
/** Whether the server is not answering. */
export const useIsInterrupted = (): boolean =>
  useSession(({ status, isSilent }) => isSilent || status === 'lost' || status === 'failed');
export const useIsAdmin = (): boolean => useSession(({ role }) => role === 'ADMIN');
