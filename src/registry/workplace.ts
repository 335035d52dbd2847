import type { LocalHost } from '../engines/local-host.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Errands } from '../peers/errands.js';
import type { Peers } from '../peers/peers.js';
import type { Fleet } from '../sync/fleet.js';

/** What it takes to read the world and write the graph. */
export interface Workplace {
  readonly ledger: Ledger;
  readonly fleet: Fleet;
  readonly host: LocalHost;
  readonly peers: Peers;
  readonly errands: Errands;
}
