// Records a failed connection to an endpoint on the runtimes at that endpoint.
import { EngineFailure } from '../engines/failures.js';
import type { Candidate } from '../engines/discovery/locate.js';
import type { Draft } from '../changelog/draft.js';
import { messageOf } from '../model/errors.js';
import type { Runtime } from '../model/resource.js';
import {
  createRuntime,
  markUnreachable,
  reachable,
  reviseRuntime,
  runtimesAt,
  type RuntimeLocation,
} from './runtime-rows.js';
import { isResponsibleFor, writeUnlessLeasedElsewhere, type LeaseContext } from './runtime-lease.js';

interface Failure {
  readonly error: unknown;
  readonly candidate: Candidate;
  readonly location: RuntimeLocation;
  readonly mayCreate: boolean;
  /** Fingerprints of the engines that this server watches through other endpoints. */
  readonly watchedFingerprints: ReadonlySet<string>;
}

/** True if the endpoint has a runtime that is expected to be reachable, so the failure should be logged. */
export async function recordFailure(
  context: LeaseContext,
  { error, candidate, location, mayCreate, watchedFingerprints }: Failure,
): Promise<boolean> {
  const kind = error instanceof EngineFailure ? error.kind : 'failed';
  const unmanaged = kind === 'foreign' && candidate.address.engineType === 'other';
  // A leftover socket file at a default path does not count as a runtime.
  const shouldCreate = mayCreate && (candidate.expected || (kind === 'denied' && !candidate.incidental));

  const markFailed = (draft: Draft, row: Runtime): void => {
    if (watchedFingerprints.has(row.facts.fingerprint ?? '') || !isResponsibleFor(context.cluster, row))
      return;
    const { endpoint, socketPath, vantage } = location;
    if (row.facts.vantage.serverId !== vantage.serverId)
      reviseRuntime(draft, row.id, { endpoint, socketPath, vantage });
    if (unmanaged && row.facts.fingerprint === null) reviseRuntime(draft, row.id, reachable('unmanaged'));
    else markUnreachable(draft, row, messageOf(error));
  };

  const rows = await context.changelog.write((draft) => {
    if (shouldCreate && runtimesAt(draft, location).length === 0)
      markFailed(draft, createRuntime(draft, location));
    return runtimesAt(draft, location);
  });
  for (const { id } of rows) await writeUnlessLeasedElsewhere(context, id, markFailed);
  return rows.length > 0 && !unmanaged;
}
