import { PortolanError } from '../model/errors.js';
import { anyOverlap, placesOf } from './affected-resources.js';
import { newExpiry, type SnapshotContext } from './context.js';
import type { AnyRecord, Domain, Sandbox } from './records.js';

/** The rollback of one sandbox would silently undo the work of another on the same storage. */
export function checkNoOverlappingSandbox(
  context: SnapshotContext,
  domains: readonly Domain[],
  ownSandboxId: string | null,
): void {
  const { allServers } = context.records;
  const overlapping = allServers
    .all('sandbox')
    .filter(({ id, state }) => state === 'open' && id !== ownSandboxId)
    .find(({ baseId }) =>
      anyOverlap(
        placesOf(context, allServers.get('snapshot', baseId)?.domains ?? []),
        placesOf(context, domains),
      ),
    );
  if (overlapping)
    throw new PortolanError(
      'CONFLICT',
      `The open sandbox ${overlapping.id} covers some of the same storage. Commit that, or roll it back.`,
      { sandboxId: overlapping.id },
    );
}

/** The records that close it. Its base and checkpoints may be the only copy of someone's work, so they stay for a while. */
export function closeSandbox(
  context: SnapshotContext,
  sandbox: Sandbox,
  state: 'committed' | 'rolled_back',
): AnyRecord[] {
  const own = context.records
    .readySnapshots()
    .filter(({ sandboxId, isUndo }) => sandboxId === sandbox.id && !isUndo);
  return [{ ...sandbox, state }, ...own.map((snapshot) => ({ ...snapshot, expiresAt: newExpiry(context) }))];
}
