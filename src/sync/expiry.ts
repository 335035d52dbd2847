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
      // The engine may have come back while this waited its turn.
      const runtime = draft.get(id);
      if (!isA(runtime, 'container-runtime') || runtime.facts.connection !== 'unreachable') return;
      if (resourceId !== id || !containsRegistration(draft, runtime)) removeOrMarkMissing(draft, resourceId);
    });
  // One write each and newest first, so that no transaction is large and no image leaves before its containers.
  await Promise.all(
    dependentsBy(changelog.graph, id, 'contains')
      .toReversed()
      .map((child) => remove(child.id)),
  );
  if (!keepRuntime) await remove(id);
}
