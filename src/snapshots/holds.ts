// While a restore swaps containers, the graph shows each as it was. These are the names by which it knows them.
import type { Operation, Swap } from './records.js';
import type { SnapshotContext } from './context.js';

export const passingName = ({ id }: Operation, { name }: Swap, role: 'new' | 'old'): string =>
  `${name}-portolan-${role}-${id.slice(-10).toLowerCase()}`;

/** All that the old and the new containers go by while they are held. */
export function marksOf(operation: Operation): string[] {
  return (operation.journal?.swaps ?? []).flatMap((swap) =>
    [passingName(operation, swap, 'new'), swap.old?.containerId ?? [], swap.newId ?? []].flat(),
  );
}

/** Lets the graph show these containers as they are. */
export async function releaseHolds({ watchers }: SnapshotContext, operation: Operation): Promise<void> {
  watchers.holds.release(marksOf(operation));
  const { swaps = [], bystanders = [] } = operation.journal ?? {};
  const news = swaps.flatMap(({ domain: { runtimeId }, newId }) =>
    newId ? [{ runtimeId, containerId: newId }] : [],
  );
  const all = [...swaps.flatMap(({ old }) => old ?? []), ...news, ...bystanders];
  await Promise.allSettled(
    all.map(async ({ runtimeId, containerId }) =>
      watchers.connectionTo(runtimeId).sync.readReleased(containerId),
    ),
  );
}
