import type { LocalHost } from '../engines/local-host.js';
import type { Changelog } from '../changelog/changelog.js';
import type { Cluster } from '../cluster/cluster.js';
import type { WatcherPool } from '../sync/watcher-pool.js';

/** What it takes to read the world and write the graph. */
export interface Services {
  readonly changelog: Changelog;
  readonly watchers: WatcherPool;
  readonly host: LocalHost;
  readonly cluster: Cluster;
}
