// What becomes of the runtimes that no server watches.
import type { Ledger } from '../ledger/ledger.js';
import type { Runtime } from '../model/resource.js';
import type { Peers } from '../peers/peers.js';
import { expireRuntime } from './expiry.js';
import { abandonRuntime, markUnreachable, reachable, reviseRuntime } from './runtime-rows.js';
import { isSteward, writeUnlessHeld } from './tenancy.js';

export interface TidyOptions {
  readonly ledger: Ledger;
  readonly peers: Peers;
  readonly staleTtlMs: number;
  /** Whether something outside the graph, such as a snapshot, depends on its ids. */
  readonly isNeeded: (runtimeId: string) => boolean;
}

export interface Attention {
  /** This server has a watcher for it, or is about to. */
  isWatched(runtime: Runtime): boolean;
  /** Somebody said that an engine is there. */
  isExpected(runtime: Runtime): boolean;
}

/** What was live when this server last stopped is not known to be now. */
export async function doubtRuntimes(options: TidyOptions): Promise<void> {
  for (const { id } of options.ledger.graph.ofType('container-runtime')) {
    await writeUnlessHeld(options, id, (draft, { facts }) => {
      if (facts.connection === 'live' && facts.vantage.serverId === options.peers.self.id)
        reviseRuntime(draft, id, reachable('syncing'));
    });
  }
}

export async function tidyRuntimes(options: TidyOptions, attention: Attention): Promise<void> {
  const { ledger, peers, staleTtlMs } = options;
  for (const { id } of ledger.graph.ofType('container-runtime')) {
    await writeUnlessHeld(options, id, (draft, runtime) => {
      const { endpoint, vantage, connection } = runtime.facts;
      if (endpoint === null) return;
      if (vantage.serverId === peers.self.id && !attention.isWatched(runtime)) {
        abandonRuntime(
          draft,
          runtime,
          `${endpoint} is no longer watched. Name it with --runtime to watch it again.`,
        );
      } else if (peers.isGone(vantage.serverId) && connection !== 'unmanaged') {
        const name = peers.nameOf(vantage.serverId);
        markUnreachable(
          draft,
          runtime,
          `The server ${name}, which watched it, is gone, and no other reaches it.`,
        );
      }
    });
  }
  const cutoff = new Date(Date.now() - staleTtlMs);
  for (const runtime of ledger.graph.ofType('container-runtime')) {
    if (runtime.facts.unreachableSince && isSteward(peers, runtime) && !options.isNeeded(runtime.id))
      await expireRuntime(ledger, runtime, { cutoff, keepRuntime: attention.isExpected(runtime) });
  }
}
