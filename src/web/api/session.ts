// Keeps the page's copy of the graph true: follows `changes`, and resumes from the last revision after any break.
import { createTimeout } from 'retry';
import { create } from 'zustand';
import { ask, ConnectionLost, follow } from './client.js';
import { ChangesDocument, RoleDocument, type Role } from './generated.js';
import { Replica, type Graph } from './replica.js';

export interface Session {
  /** Only `live` means that the graph is the server's. */
  readonly status: 'connecting' | 'refused' | 'loading' | 'live' | 'lost';
  /** The server's own words, where it is not the connection that failed. */
  readonly problem?: string;
  /** The server is there, and its graph stands still. */
  readonly databaseProblem?: string | null;
  readonly role?: Role;
  /** Undefined until a full state has come. */
  readonly graph?: Graph;
  readonly lostAt?: Date;
  /** Rises each time that it becomes live. What was streamed in an earlier spell is out of date. */
  readonly spell: number;
}

/** A burst of batches is drawn once. */
const GATHER_MS = 100;
const BACKOFF = { factor: 2, minTimeout: 250, maxTimeout: 4000 };

export const useSession = create<Session>(() => ({ status: 'connecting', spell: 0 }));

let replica = new Replica();
/** Null while the replica is not whole. */
let revision: string | null = null;
let drawing: ReturnType<typeof setTimeout> | undefined;

/** Returns once the token is refused. */
export async function stayConnected(): Promise<void> {
  for (let failures = 0; ; failures++) {
    const failure: unknown = await followGraph().catch((error: unknown) => error);
    clearTimeout(drawing);
    drawing = undefined;
    if (failure instanceof ConnectionLost && failure.refused)
      return useSession.setState({ status: 'refused' });

    const { status, lostAt } = useSession.getState();
    const problem =
      failure instanceof Error && !(failure instanceof ConnectionLost) ? failure.message : undefined;
    // What was missed may be too much for one reply, while the full state comes in slices.
    if (problem) revision = null;
    if (status === 'live') failures = 0;
    useSession.setState({ status: 'lost', problem, lostAt: status === 'live' ? new Date() : lostAt });
    await new Promise((resolve) => setTimeout(resolve, createTimeout(failures, BACKOFF)));
  }
}

async function followGraph(): Promise<void> {
  const { role } = await ask(RoleDocument, {});
  useSession.setState({ role });
  for await (const { changes: batch } of follow(ChangesDocument, { after: revision })) {
    // The page goes on showing the old copy until the new one is whole.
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
    const isNews = batch.changes.length + batch.linkChanges.length > 0;
    if (isNews || useSession.getState().status !== 'live') drawing ??= setTimeout(draw, GATHER_MS);
  }
}

function draw(): void {
  drawing = undefined;
  if (revision === null) return;
  useSession.setState(({ status, spell }) => ({
    status: 'live',
    spell: status === 'live' ? spell : spell + 1,
    problem: undefined,
    graph: replica.graph(),
  }));
}

const EMPTY = new Replica().graph();

export const useGraph = (): Graph => useSession(({ graph }) => graph ?? EMPTY);
export const useIsLive = (): boolean => useSession(({ status }) => status === 'live');
export const useIsAdmin = (): boolean => useSession(({ role }) => role === 'ADMIN');
