import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from '../ledger/ledger.js';
import type { Peers } from './peers.js';

const PROBE_TIMEOUT_MS = 1000;

/** Null where the server reaches its database, and its last write succeeded. */
export async function databaseProblemOf({
  ledger,
  peers,
}: {
  ledger: Ledger;
  peers: Peers;
}): Promise<string | null> {
  if (peers.problem) return peers.problem.message;
  // After a failure even an empty write goes to the database, which shows whether that is over.
  if (ledger.problem)
    await Promise.race([
      ledger.write(() => {}).catch(() => {}),
      sleep(PROBE_TIMEOUT_MS, undefined, { ref: false }),
    ]);
  return ledger.problem;
}
