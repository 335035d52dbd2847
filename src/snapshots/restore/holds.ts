// While a restore swaps containers, a hold freezes each one's state in the graph. Holds are keyed by name or id.
import type { Operation, Swap } from '../records.js';
import type { SnapshotContext } from '../context.js';

export const temporaryName = ({ id }: Operation, { name }: Swap, role: 'new' | 'old'): string =>
  `${name}-portolan-${role}-${id.slice(-10).toLowerCase()}`;

/** The names and ids of the old and the new containers, on which holds are placed. */
export function holdKeysOf(operation: Operation): string[] {
  return (operation.journal?.swaps ?? []).flatMap((swap) =>
    [temporaryName(operation, swap, 'new'), swap.old?.containerId ?? [], swap.newId ?? []].flat(),
  );
}

/** Releases the holds and re-reads the containers, so that the graph shows their current state. */
export async function releaseHolds({ watchers }: SnapshotContext, operation: Operation): Promise<void> {
  watchers.holds.release(holdKeysOf(operation));
  const { swaps = [], bystanders = [] } = operation.journal ?? {};
  const newContainers = swaps.flatMap(({ domain: { runtimeId }, newId }) =>
    newId ? [{ runtimeId, containerId: newId }] : [],
  );
  const all = [...swaps.flatMap(({ old }) => old ?? []), ...newContainers, ...bystanders];
  await Promise.allSettled(
    all.map(async ({ runtimeId, containerId }) =>
      watchers.connectionTo(runtimeId).sync.readReleased(containerId),
    ),
  );
}
