// Puts the parts together, and takes them apart in the opposite order.
import { realpath } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Logger } from 'pino';

import type { Survey } from '../engines/discovery/locate.js';
import { configuredLocation, type Machine } from '../engines/discovery/locations.js';
import { EXECUTABLE_DERIVERS } from '../executables/derivers.js';
import { Finder } from '../executables/finder.js';
import { keepToolsLinked } from '../executables/following.js';
import { LOOKUP_ERRANDS } from '../executables/lookups.js';
import { ADD_EXECUTABLE } from '../executables/registration.js';
import { FILE_DERIVERS } from '../files/derivers.js';
import { FILE_ERRANDS } from '../files/errands.js';
import { keepFilesTrue } from '../files/upkeep.js';
import { Ledger } from '../ledger/ledger.js';
import { Errands } from '../peers/errands.js';
import { Peers, SOLE_SERVER } from '../peers/peers.js';
import { REFRESH_ERRANDS } from '../registry/refresh.js';
import { RUNTIME_ERRANDS } from '../registry/runtimes.js';
import { Records } from '../sandbox/catalog.js';
import { Helpers } from '../sandbox/helpers.js';
import { HAND_OVER } from '../sandbox/reclaiming.js';
import { Sandboxes } from '../sandbox/sandboxes.js';
import { openStore } from '../store/open.js';
import { Fleet } from '../sync/fleet.js';
import { Access, type Tokens } from './access.js';
import { inBackground } from './background.js';
import { createDataDirectory, ensureServerId, ensureToken, publishAddress } from './data-directory.js';
import { localHostOf } from './host-name.js';
import { joinPeers } from './joining.js';
import { listen } from './listen.js';
import { Metrics } from './metrics.js';
import { keepPruning } from './pruning.js';
import { createRouter } from './routes.js';
import type { Settings } from './settings.js';
import { serveWebSockets } from './websocket.js';
import { createGraphQLServer } from './yoga.js';

/** Node's five seconds can pass during one costly query, and it then cuts the requests that have waited for it. */
const KEEP_ALIVE_MS = 75_000;

export interface RunningServer {
  readonly url: string;
  /** Null where none is asked for. */
  readonly tokens: Tokens | null;
  readonly ledger: Ledger;
  /** Where engines were looked for at the start. */
  readonly survey: Survey;
  /** Resolves once each of them has been listed or found unreachable. */
  readonly ready: Promise<void>;
  /** Resolves where the server cannot go on, and has to be stopped. */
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

  const host = await localHostOf(settings, machine.home);
  await createDataDirectory(dataDir);
  const tokens = settings.noAuth
    ? null
    : {
        admin: await ensureToken(dataDir, 'admin', machine.env),
        read: await ensureToken(dataDir, 'read', machine.env),
      };
  const access = new Access(settings, tokens);

  const database = settings.databaseUrl ?? { provider: 'sqlite', file: join(dataDir, 'portolan.db') };
  const store = await openStore(database);
  onStop(() => store.close());
  const ledger = await Ledger.open(store, {
    maxBacklog: settings.maxBacklog,
    derivers: [...FILE_DERIVERS, ...EXECUTABLE_DERIVERS],
  });
  onStop(() => ledger.settled());

  const serverId = store.commons ? await ensureServerId(dataDir) : SOLE_SERVER;
  const peers = new Peers(ledger, { id: serverId, name: host.name, host: host.name });
  const errands = new Errands(ledger, peers, logger);
  const records = await Records.open(store.records, serverId);
  const fleet = new Fleet({
    ledger,
    peers,
    logger,
    configured: settings.runtime.map(configuredLocation),
    machine: settings.noAutoDetect ? null : machine,
    host,
    engineTimeoutMs: settings.engineTimeout,
    resyncIntervalMs: settings.resyncInterval,
    staleTtlMs: settings.staleTtl,
    isNeeded: (runtimeId) => records.everywhere.namesRuntime(runtimeId),
  });
  const workplace = { ledger, fleet, host, peers, errands };
  const finder = new Finder(workplace, settings, machine.env.PATH);
  const ownPaths = [dataDir, ...(database.provider === 'sqlite' ? [database.file] : [])];
  const sandboxes = new Sandboxes(
    {
      ...workplace,
      records,
      helpers: new Helpers(store.databaseId, settings.helperImage),
      copiesDir: join(dataDir, 'snapshots'),
      ownPaths: await Promise.all(ownPaths.map((path) => realpath(path))),
    },
    logger,
  );
  errands.serve(workplace, [...RUNTIME_ERRANDS, ...REFRESH_ERRANDS, ...FILE_ERRANDS]);
  errands.serve(finder, [...LOOKUP_ERRANDS, ADD_EXECUTABLE]);
  errands.serve(sandboxes.operations.reclaimer, [HAND_OVER]);

  const metrics = new Metrics(workplace);
  const yoga = createGraphQLServer(
    { ...workplace, graph: ledger.graph, finder, sandboxes, catalog: records.everywhere, limits: settings },
    settings,
    metrics,
    logger,
  );
  const whyNotReady = async (): Promise<string | null> =>
    (await ledger.probe()) ?? (fleet.ready ? null : 'reading the engines');
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    createRouter({ yoga, access, metrics, whyNotReady }),
  );
  const closeWebSockets = serveWebSockets(server, { yoga, access, settings, logger });
  const url = await listen(server, settings.host, settings.port);
  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    server.close();
    await closeWebSockets();
    // Cut, not completed: a client takes a completed stream as final, and a cut one as a reason to resume.
    server.closeAllConnections();
  };
  const stopListening = (): Promise<void> => (closed ??= close());
  onStop(stopListening);

  peers.self = { ...peers.self, name: `${host.name}:${new URL(url).port || 80}` };
  const { failed, leave } = await joinPeers(workplace, records, logger);
  onStop(leave);
  onStop(() => fleet.stop());
  onStop(inBackground((signal) => keepPruning(ledger, settings, logger, signal)));
  onStop(inBackground((signal) => keepFilesTrue(workplace, settings.resyncInterval, logger, signal)));
  onStop(inBackground((signal) => keepToolsLinked(finder, logger, signal)));
  onStop(inBackground((signal) => sandboxes.tend(signal)));
  // Clients go first, although the port had to be known before the rest.
  onStop(stopListening);
  onStop(await publishAddress(dataDir, url));

  const { survey, settled } = await fleet.start();
  return { url, tokens, ledger, survey, ready: settled, failed };
}
