// A container that shares the namespaces of a restarted one keeps the dead ones until it is restarted too. And one that
// refers to a replaced container by its id has to be recreated.
import { interruptionOf } from '../container-configs.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import type { Interrupted, Warning } from '../records.js';
import { presentContainerOf, swapOf, type ContainerRestore } from './plan-containers.js';

export interface Affected {
  readonly containers: ContainerRestore[];
  /** The containers that are only stopped and started again. */
  readonly bystanders: Interrupted[];
  readonly warnings: Warning[];
}

/** Adds the dependents of all these containers, and theirs in turn. */
export async function addDependents(context: SnapshotContext, affected: Affected): Promise<void> {
  const { containers, bystanders } = affected;
  const runtimeIds = new Set(
    [...containers.map(({ swap }) => swap.domain), ...bystanders].map(({ runtimeId }) => runtimeId),
  );
  for (const runtimeId of runtimeIds) while (await addDirectDependents(context, runtimeId, affected));
}

/** True if it added any. */
async function addDirectDependents(
  context: SnapshotContext,
  runtimeId: string,
  { containers, bystanders, warnings }: Affected,
): Promise<boolean> {
  const driver = snapshotDriverOf(context, runtimeId);
  if (driver.restorer.kind !== 'rebuild') return false;
  const idsOf = ({ swap, saved }: ContainerRestore): string[] =>
    swap.domain.runtimeId === runtimeId
      ? [swap.old?.containerId ?? [], saved?.config.containerId ?? []].flat()
      : [];
  const replacedIds = containers.filter(({ swap }) => !swap.isInPlace).flatMap(idsOf);
  const stoppedIds = [...containers.flatMap(idsOf), ...bystanders.map(({ containerId }) => containerId)];

  let hasAdded = false;
  for (const { config, providerId, sharesNamespaces } of await driver.restorer.listDependents([
    ...new Set(stoppedIds),
  ])) {
    const isThis = (each: Interrupted | null): boolean => each?.containerId === config.containerId;
    const member = containers.find(({ swap }) => isThis(swap.old));
    if (replacedIds.includes(providerId)) {
      if (member && !member.swap.isInPlace) continue;
      if (member)
        containers[containers.indexOf(member)] = {
          ...member,
          swap: { ...member.swap, isInPlace: false, newId: null },
        };
      else {
        const present = presentContainerOf(context, runtimeId, config);
        containers.push({
          swap: swapOf(present.domain, config, present, false),
          present,
          saved: null,
          paths: null,
        });
        if (bystanders.some(isThis)) bystanders.splice(bystanders.findIndex(isThis), 1);
      }
    } else if (member || !sharesNamespaces || config.state === 'stopped' || bystanders.some(isThis)) continue;
    else if (config.whyNotStopped) {
      const message = `${config.name} shares the network or processes of a restarted container, and loses them: ${config.whyNotStopped}.`;
      if (!warnings.some((each) => each.message === message))
        warnings.push({ code: 'not_restored', message, resourceId: null });
      continue;
    } else bystanders.push(interruptionOf(runtimeId, config));
    hasAdded = true;
  }
  return hasAdded;
}
