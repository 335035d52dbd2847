// Starts the server's components, and stops them in reverse order.
import { realpath } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Logger } from 'pino';

import { Quotas } from '../agents/quotas.js';
import { DiskMeter, MEASURE_DISK } from '../containers/disk-meter.js';
import { CommandRunner } from '../containers/exec.js';
import { CHANGE_STATE } from '../containers/lifecycle.js';
import { LogStreams } from '../containers/logs/log-streams.js';
import { UsageSampler } from '../containers/usage.js';
import type { DiscoveryResult } from '../engines/discovery/locate.js';
import { configuredLocation, type Machine } from '../engines/discovery/locations.js';
import { EXECUTABLE_DERIVERS } from '../executables/derivers.js';
import { Finder } from '../executables/finder.js';
import { runToolLinking } from '../executables/tool-links.js';
import { LOOKUP_CALLS } from '../executables/lookups.js';
import { FIND_PACKAGES } from '../executables/package-search.js';
import { ADD_EXECUTABLE } from '../executables/registration.js';
import { FILE_DERIVERS } from '../files/derivers.js';
import { FILE_CALLS } from '../files/remote-calls.js';
import { runFileRechecks } from '../files/rechecks.js';
import { Changelog } from '../changelog/changelog.js';
import { runPruning } from '../changelog/log-retention.js';
import { Cluster } from '../cluster/cluster.js';
import { SQLITE_SERVER_ID } from '../cluster/leases.js';
import { REFRESH_CALLS } from '../registry/refresh.js';
import { RUNTIME_CALLS } from '../registry/runtimes.js';
import { Records } from '../snapshots/catalog.js';
import { Helpers } from '../snapshots/access/helpers.js';
import { SpareWorker } from '../snapshots/access/spare-worker.js';
import { HAND_OVER } from '../snapshots/operations/lease-handover.js';
import { Repository } from '../snapshots/repository/repository.js';
import { Sandboxes } from '../snapshots/sandboxes.js';
import { openStore } from '../store/open.js';
import { WatcherPool } from '../sync/watcher-pool.js';
import { Access, type Tokens } from './access.js';
import { runInBackground } from './background.js';
import {
  createDataDirectory,
  defaultDatabaseFile,
  ensureServerId,
  ensureToken,
  publishAddress,
} from './data-directory.js';
import { openLocalHost } from './host-name.js';
import { listen } from './listen.js';
import { createMcpRoute } from './mcp-route.js';
import { Metrics } from './metrics.js';
import { createRouter } from './routes.js';
import { limitSendBuffers } from './send-buffers.js';
import type { Settings } from './settings.js';
import { serveWebSockets } from './websocket.js';
import { createGraphQLServer } from './yoga.js';

/** Node's default of five seconds can expire during one costly query, which drops the requests queued behind it. */
const KEEP_ALIVE_MS = 75_000;

export interface RunningServer {
  readonly url: string;
  /** Null with --no-auth. */
  readonly tokens: Tokens | null;
  readonly changelog: Changelog;
  /** The endpoints that discovery tried at startup. */
  readonly discovery: DiscoveryResult;
  /** Resolves once each of them has been listed or found unreachable. */
  readonly ready: Promise<void>;
  /** Resolves on a fatal error, after which the server has to be stopped. */
  readonly failed: Promise<Error>;
  stop(): Promise<void>;
}

export async function startServer(
  settings: Settings,
  machine: Machine,
  logger: Logger,
): Promise<RunningServer> {
  const undoSteps: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    for (const undo of undoSteps.splice(0).toReversed()) await undo();
  };
  try {
    return { ...(await assemble(settings, machine, logger, (undo) => undoSteps.push(undo))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function assemble(
  settings: Settings,
  machine: Machine,
  logger: Logger,
  onStop: (undo: () => unknown) => void,
): Promise<Omit<RunningServer, 'stop'>> {
  const { dataDir } = settings;

  const host = await openLocalHost(settings, machine.home);
  await createDataDirectory(dataDir);
  const tokens = settings.noAuth
    ? null
    : {
        admin: await ensureToken(dataDir, 'admin', machine.env),
        read: await ensureToken(dataDir, 'read', machine.env),
      };

  const database = settings.databaseUrl ?? { provider: 'sqlite', file: defaultDatabaseFile(dataDir) };
  const store = await openStore(database);
  onStop(() => store.close());
  const changelog = await Changelog.open(store, {
    maxBacklog: settings.maxBacklog,
    derivers: [...FILE_DERIVERS, ...EXECUTABLE_DERIVERS],
  });
  onStop(() => changelog.flush());

  const serverId = store.clusterStore ? await ensureServerId(dataDir) : SQLITE_SERVER_ID;
  const cluster = new Cluster(changelog, { id: serverId, name: host.name, host: host.name }, logger);
  const records = await Records.open(store.records, serverId);
  const access = new Access(settings, tokens, records.allServers);
  const watchers = new WatcherPool({
    changelog,
    cluster,
    logger,
    configured: settings.runtime.map(configuredLocation),
    machine: settings.noAutoDetect ? null : machine,
    host,
    engineTimeoutMs: settings.engineTimeout,
    resyncIntervalMs: settings.resyncInterval,
    staleTtlMs: settings.staleTtl,
    isNeeded: (runtimeId) => records.allServers.referencesRuntime(runtimeId),
  });
  const services = { changelog, watchers, host, cluster };
  const finder = new Finder(services, settings, machine.env.PATH);
  const ownPaths = [dataDir, ...(database.provider === 'sqlite' ? [database.file] : [])];
  const spareWorker = new SpareWorker();
  onStop(() => spareWorker.stop());
  const sandboxes = new Sandboxes(
    {
      ...services,
      records,
      helpers: new Helpers(store.databaseId, settings.helperImage),
      spareWorker,
      repository: new Repository(join(dataDir, 'repository')),
      oldCopiesDir: join(dataDir, 'snapshots'),
      forksDir: join(await realpath(dataDir), 'forks'),
      retentionMs: settings.snapshotRetention,
      ownPaths: await Promise.all(ownPaths.map((path) => realpath(path))),
    },
    logger,
  );
  cluster.serve(services, [...RUNTIME_CALLS, ...REFRESH_CALLS, ...FILE_CALLS, CHANGE_STATE]);
  const disk = new DiskMeter(services);
  cluster.serve(disk, [MEASURE_DISK]);
  cluster.serve(finder, [...LOOKUP_CALLS, ADD_EXECUTABLE, FIND_PACKAGES]);
  cluster.serve(sandboxes.operations.reclaimer, [HAND_OVER]);

  const metrics = new Metrics(services);
  const yoga = createGraphQLServer(
    {
      ...services,
      graph: changelog.graph,
      finder,
      quotas: new Quotas(settings, sandboxes.queries),
      commands: new CommandRunner(services, settings.maxExecOutput),
      logStreams: new LogStreams(services, logger),
      usage: new UsageSampler(services),
      disk,
      sharesLogs: settings.shareLogs,
      sandboxes,
      catalog: records.allServers,
      limits: settings,
    },
    settings,
    metrics,
    logger,
  );
  const whyNotReady = async (): Promise<string | null> =>
    (await changelog.probeDatabase()) ?? (watchers.ready ? null : 'reading the engines');
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    createRouter({ yoga, access, metrics, serveMcp: createMcpRoute(yoga, settings), whyNotReady }),
  );
  limitSendBuffers(server, settings.maxSendBuffer, logger);
  const closeWebSockets = serveWebSockets(server, { yoga, access, settings, logger });
  const url = await listen(server, settings.host, settings.port);
  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    server.close();
    await closeWebSockets();
    // Streams are dropped, not completed: a client treats a completed stream as final, but resumes a dropped one.
    server.closeAllConnections();
  };
  const stopListening = (): Promise<void> => (closed ??= close());
  onStop(stopListening);

  const { failed, leave } = await cluster.join(`${host.name}:${new URL(url).port || 80}`, records);
  onStop(leave);
  onStop(() => watchers.stop());
  onStop(runInBackground((signal) => runPruning(changelog, settings, logger, signal)));
  onStop(runInBackground((signal) => runFileRechecks(services, settings.resyncInterval, logger, signal)));
  onStop(runInBackground((signal) => runToolLinking(finder, logger, signal)));
  onStop(runInBackground((signal) => sandboxes.runMaintenance(signal)));
  // Registered again so that clients are disconnected first. Listening began earlier because the port had to be known.
  onStop(stopListening);
  onStop(await publishAddress(dataDir, url));

  const { discovery, initialSync } = await watchers.start();
  return { url, tokens, changelog, discovery, ready: initialSync, failed };
}
