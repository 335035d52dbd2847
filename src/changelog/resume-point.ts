// Finds the position in the log from which a client's subscription resumes.
import type { Changelog } from './changelog.js';
import { parseRevision } from './revision.js';

/** The sequence of a client's revision. Null for one that is foreign, pruned, in the future, or lost with a restore. */
export async function findResumePoint(
  { store, live, replicator }: Changelog,
  revision: string,
  field: string,
): Promise<number | null> {
  const { databaseId, sequence, loggedAt } = parseRevision(revision, field);
  if (databaseId !== store.databaseId) return null;
  // Another server may have just issued this revision.
  await replicator.catchUpTo(sequence);
  if (sequence < live.prunedThrough || sequence > live.head) return null;
  const stored = live.positionAt(sequence) ?? (await store.readPosition(sequence));
  return !stored || stored.loggedAt === loggedAt ? sequence : null;
}
