// Removes the resources of runtimes that have been unreachable for too long.
import { dependentsBy } from '../graph/traversal.js';
import type { Changelog } from '../changelog/changelog.js';
import { containsRegistration, removeOrMarkMissing } from '../changelog/resource-removal.js';
import { isA, type Runtime } from '../model/resource.js';

/** Removes what was discovered in a runtime that has been unreachable since before `cutoff`. */
export async function expireRuntime(
  changelog: Changelog,
  { id, facts }: Runtime,
  { cutoff, keepRuntime }: { cutoff: Date; keepRuntime: boolean },
): Promise<void> {
  if (facts.unreachableSince === null || new Date(facts.unreachableSince) > cutoff) return;
  const remove = (resourceId: string): Promise<void> =>
    changelog.write((draft) => {
      // The engine may have reconnected while this write was queued.
      const runtime = draft.get(id);
      if (!isA(runtime, 'container-runtime') || runtime.facts.connection !== 'unreachable') return;
      if (resourceId !== id || !containsRegistration(draft, runtime)) removeOrMarkMissing(draft, resourceId);
    });
  // One write each, newest first, so that transactions stay small and no image is removed before its containers.
  await Promise.all(
    dependentsBy(changelog.graph, id, 'contains')
      .toReversed()
      .map((child) => remove(child.id)),
  );
  if (!keepRuntime) await remove(id);
}
