// What an endpoint's failure to answer means for the runtimes at it.
import { EngineFailure } from '../engines/failures.js';
import type { Candidate } from '../engines/discovery/locate.js';
import type { Draft } from '../ledger/draft.js';
import { messageOf } from '../model/errors.js';
import type { Runtime } from '../model/resource.js';
import {
  createRuntime,
  markUnreachable,
  reachable,
  reviseRuntime,
  runtimesAt,
  type Whereabouts,
} from './runtime-rows.js';
import { isSteward, writeUnlessHeld, type Company } from './tenancy.js';

interface Failure {
  readonly error: unknown;
  readonly candidate: Candidate;
  readonly whereabouts: Whereabouts;
  readonly mayCreate: boolean;
  /** Those of the engines that this server has through other endpoints. */
  readonly heldFingerprints: ReadonlySet<string>;
}

/** True where some runtime is the worse for it. */
export async function recordFailure(
  company: Company,
  { error, candidate, whereabouts, mayCreate, heldFingerprints }: Failure,
): Promise<boolean> {
  const kind = error instanceof EngineFailure ? error.kind : 'failed';
  const unmanaged = kind === 'foreign' && candidate.address.engineType === 'other';
  // A socket file that an engine left behind in a usual place is no runtime.
  const deservesRow = mayCreate && (candidate.expected || (kind === 'denied' && !candidate.incidental));

  const mark = (draft: Draft, row: Runtime): void => {
    if (heldFingerprints.has(row.facts.fingerprint ?? '') || !isSteward(company.peers, row)) return;
    const { endpoint, socketPath, vantage } = whereabouts;
    if (row.facts.vantage.serverId !== vantage.serverId)
      reviseRuntime(draft, row.id, { endpoint, socketPath, vantage });
    if (unmanaged && row.facts.fingerprint === null) reviseRuntime(draft, row.id, reachable('unmanaged'));
    else markUnreachable(draft, row, messageOf(error));
  };

  const rows = await company.ledger.write((draft) => {
    if (deservesRow && runtimesAt(draft, whereabouts).length === 0)
      mark(draft, createRuntime(draft, whereabouts));
    return runtimesAt(draft, whereabouts);
  });
  for (const { id } of rows) await writeUnlessHeld(company, id, mark);
  return rows.length > 0 && !unmanaged;
}
