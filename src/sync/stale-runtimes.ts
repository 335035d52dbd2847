// Marks the runtimes that no server watches as unreachable, and later expires them.
import type { Changelog } from '../changelog/changelog.js';
import type { Runtime } from '../model/resource.js';
import type { Cluster } from '../cluster/cluster.js';
import { expireRuntime } from './runtime-expiry.js';
import { removeOrMarkUnreachable, markUnreachable, reachable, reviseRuntime } from './runtime-rows.js';
import { isResponsibleFor, writeUnlessLeasedElsewhere } from './runtime-lease.js';

export interface StaleRuntimeOptions {
  readonly changelog: Changelog;
  readonly cluster: Cluster;
  readonly staleTtlMs: number;
  /** Whether something outside the graph, such as a snapshot, depends on its ids. */
  readonly isNeeded: (runtimeId: string) => boolean;
}

export interface WatchStatus {
  /** This server has a watcher for it, or is about to. */
  isWatched(runtime: Runtime): boolean;
  /** Its connection is open, so it may only be slow to answer. */
  isConnected(runtime: Runtime): boolean;
  /** Its endpoint was named explicitly, not just found at a default path. */
  isExpected(runtime: Runtime): boolean;
}

/** For startup: runtimes that were live when this server last stopped may no longer be. */
export async function markOwnRuntimesSyncing(options: StaleRuntimeOptions): Promise<void> {
  for (const { id } of options.changelog.graph.ofType('container-runtime')) {
    await writeUnlessLeasedElsewhere(options, id, (draft, { facts }) => {
      if (facts.connection === 'live' && facts.vantage.serverId === options.cluster.self.id)
        reviseRuntime(draft, id, reachable('syncing'));
    });
  }
}

export async function updateStaleRuntimes(options: StaleRuntimeOptions, status: WatchStatus): Promise<void> {
  const { changelog, cluster, staleTtlMs } = options;
  for (const { id } of changelog.graph.ofType('container-runtime')) {
    await writeUnlessLeasedElsewhere(options, id, (draft, runtime) => {
      const { endpoint, vantage, connection } = runtime.facts;
      if (endpoint === null) return;
      if (vantage.serverId === cluster.self.id && !status.isWatched(runtime)) {
        removeOrMarkUnreachable(
          draft,
          runtime,
          `${endpoint} is no longer watched. Name it with --runtime to watch it again.`,
        );
      } else if (cluster.leases.isGone(vantage.serverId) && connection !== 'unmanaged') {
        const name = cluster.leases.nameOf(vantage.serverId);
        markUnreachable(
          draft,
          runtime,
          `The server ${name}, which watched it, is gone, and no other reaches it.`,
        );
      }
    });
  }
  const cutoff = new Date(Date.now() - staleTtlMs);
  for (const runtime of changelog.graph.ofType('container-runtime')) {
    if (!runtime.facts.unreachableSince || status.isConnected(runtime)) continue;
    if (isResponsibleFor(cluster, runtime) && !options.isNeeded(runtime.id))
      await expireRuntime(changelog, runtime, { cutoff, keepRuntime: status.isExpected(runtime) });
  }
}
