// The snapshots and sandboxes, kept current by `snapshotChanges`.
import { subscribe } from '../api/client.js';
import {
  ClosedSandboxesDocument,
  OpenSandboxesDocument,
  SnapshotChangesDocument,
  SnapshotsDocument,
  type ClosedSandboxesQuery,
  type SandboxFragment,
  type SnapshotFragment,
} from '../api/generated.js';
import { refetchAll, useWholeList } from '../api/hooks.js';
import { useStream } from '../api/streams.js';
import { wordsOf } from '../parts/words.js';
import { titleOf } from './names.js';
import { useOperations } from './operations.js';

/** Its lists are newest first. */
export interface Catalog {
  readonly snapshots: readonly SnapshotFragment[];
  readonly openSandboxes: readonly SandboxFragment[];
  /** Those that were committed or rolled back. Their containers stay until they are discarded. */
  readonly closedForks: readonly ClosedSandbox[];
  /** The snapshots of no open sandbox. Undefined until they are known. */
  readonly standalone: readonly SnapshotFragment[] | undefined;
  /** It names the sandbox that a snapshot is from. */
  readonly titleOf: (snapshot: SnapshotFragment) => string;
  readonly error: Error | null;
  readonly retry: () => void;
}

type ClosedSandbox = ClosedSandboxesQuery['sandboxes']['nodes'][number];
type SandboxIds = Omit<ClosedSandbox, 'sandboxState'>;

export const snapshotsOf = <T>({ base, checkpoints }: { base: T | null; checkpoints: readonly T[] }): T[] => [
  ...checkpoints.toReversed(),
  ...(base ? [base] : []),
];

/** The first event comes once the server is listening, so its refetch covers what was missed before. */
async function* refetchOnChanges(signal: AbortSignal): AsyncGenerator<void> {
  for await (const { snapshotChanges } of subscribe(SnapshotChangesDocument, {}, signal)) {
    const { ids } = snapshotChanges;
    const watched = useOperations.getState();
    // An operation that is shown has its own subscription, and its progress changes no list.
    const isProgress = ids.length > 0 && ids.every((id) => watched.some((each) => each.id === id));
    if (!isProgress) yield void refetchAll('snapshots');
  }
  if (!signal.aborted) throw new Error('The server stopped reporting changes to snapshots.');
}

export function useCatalog(): Catalog {
  const changes = useStream('snapshotChanges', refetchOnChanges);
  const open = useWholeList(OpenSandboxesDocument, (data) => data.sandboxes);
  const closed = useWholeList(ClosedSandboxesDocument, (data) => data.sandboxes);
  const all = useWholeList(SnapshotsDocument, (data) => data.snapshots);
  const snapshots = all.data?.toReversed();
  const claimed = new Set(open.data?.flatMap(snapshotsOf).map(({ id }) => id));

  const origins = new Map<string, { sandbox: string; isBase: boolean }>();
  const addOrigins = (sandbox: SandboxIds, state: string): void => {
    const name = sandbox.label === null ? `a sandbox (${state})` : `“${sandbox.label}” (${state})`;
    for (const each of snapshotsOf(sandbox))
      origins.set(each.id, { sandbox: name, isBase: each === sandbox.base });
  };
  for (const each of open.data ?? []) addOrigins(each, 'open');
  for (const each of closed.data ?? []) addOrigins(each, wordsOf(each.sandboxState));

  return {
    snapshots: snapshots ?? [],
    openSandboxes: open.data?.toReversed() ?? [],
    closedForks: closed.data?.filter(({ isFork }) => isFork).toReversed() ?? [],
    standalone: open.data && snapshots?.filter(({ id }) => !claimed.has(id)),
    titleOf(snapshot) {
      const origin = origins.get(snapshot.id);
      if (!origin || snapshot.isUndo) return titleOf(snapshot, snapshots);
      const checkpoint = snapshot.label === null ? 'Checkpoint' : `Checkpoint “${snapshot.label}”`;
      return `${origin.isBase ? 'Start' : checkpoint} of ${origin.sandbox}`;
    },
    error: changes.error ?? open.error ?? closed.error ?? all.error,
    retry: changes.reopen,
  };
}
