// Keeps the page's copy of the graph in sync: subscribes to `changes`, and resumes from the last revision on reconnect.
import { createTimeout } from 'retry';
import { create } from 'zustand';
import { execute, ConnectionLost, subscribe } from './client.js';
import { ChangesDocument, RoleDocument, type Role } from './generated.js';
import { Replica, type Graph } from './replica.js';

export interface Session {
  /** Only `live` means that the graph matches the server's. */
  readonly status: 'connecting' | 'refused' | 'loading' | 'live' | 'lost';
  /** The server's error message, if the failure was not a lost connection. */
  readonly problem?: string;
  /** Set while the server is reachable but cannot use its database, so that its graph is not updated. */
  readonly databaseProblem?: string | null;
  readonly role?: Role;
  /** Undefined until a full state has come. */
  readonly graph?: Graph;
  readonly lostAt?: Date;
  /** Incremented whenever the status becomes `live`. Data streamed in an earlier epoch is stale. */
  readonly epoch: number;
}

/** A burst of batches is rendered once. */
const RENDER_DELAY_MS = 100;
const BACKOFF = { factor: 2, minTimeout: 250, maxTimeout: 4000 };

export const useSession = create<Session>(() => ({ status: 'connecting', epoch: 0 }));

let replica = new Replica();
/** Null while the replica is incomplete. */
let revision: string | null = null;
let renderTimer: ReturnType<typeof setTimeout> | undefined;

/** Returns once the token is refused. */
export async function stayConnected(): Promise<void> {
  for (let failures = 0; ; failures++) {
    const failure: unknown = await syncGraph().catch((error: unknown) => error);
    clearTimeout(renderTimer);
    renderTimer = undefined;
    if (failure instanceof ConnectionLost && failure.refused)
      return useSession.setState({ status: 'refused' });

    const { status, lostAt } = useSession.getState();
    const problem =
      failure instanceof Error && !(failure instanceof ConnectionLost) ? failure.message : undefined;
    // The missed changes may be too large for one response, whereas the full state comes in several batches.
    if (problem) revision = null;
    if (status === 'live') failures = 0;
    useSession.setState({ status: 'lost', problem, lostAt: status === 'live' ? new Date() : lostAt });
    await new Promise((resolve) => setTimeout(resolve, createTimeout(failures, BACKOFF)));
  }
}

async function syncGraph(): Promise<void> {
  const { role } = await execute(RoleDocument, {});
  useSession.setState({ role });
  for await (const { changes: batch } of subscribe(ChangesDocument, { after: revision })) {
    // The page keeps showing the old copy until the new one is complete.
    if (batch.reset) {
      replica = new Replica();
      useSession.setState(({ status, lostAt }) => ({
        status: 'loading',
        lostAt: status === 'live' ? new Date() : lostAt,
      }));
    }
    const { databaseProblem } = batch;
    if (databaseProblem !== useSession.getState().databaseProblem) useSession.setState({ databaseProblem });
    replica.apply(batch);
    revision = batch.revision;
    const hasChanges = batch.changes.length + batch.linkChanges.length > 0;
    if (hasChanges || useSession.getState().status !== 'live')
      renderTimer ??= setTimeout(publishGraph, RENDER_DELAY_MS);
  }
}

function publishGraph(): void {
  renderTimer = undefined;
  if (revision === null) return;
  useSession.setState(({ status, epoch }) => ({
    status: 'live',
    epoch: status === 'live' ? epoch : epoch + 1,
    problem: undefined,
    graph: replica.graph(),
  }));
}

const EMPTY = new Replica().graph();

export const useGraph = (): Graph => useSession(({ graph }) => graph ?? EMPTY);
export const useIsLive = (): boolean => useSession(({ status }) => status === 'live');
export const useIsAdmin = (): boolean => useSession(({ role }) => role === 'ADMIN');
