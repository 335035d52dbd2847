import type { LocalHost } from '../engines/local-host.js';
import type { Changelog } from '../changelog/changelog.js';
import type { Cluster } from '../cluster/cluster.js';
import type { WatcherPool } from '../sync/watcher-pool.js';

/** The services needed to read engines and hosts and to write the graph. */
export interface Services {
  readonly changelog: Changelog;
  readonly watchers: WatcherPool;
  readonly host: LocalHost;
  readonly cluster: Cluster;
}
