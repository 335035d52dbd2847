// Puts the parts together, and takes them apart in the opposite order.
import { realpath } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Logger } from 'pino';

import { LocalHost } from '../engines/local-host.js';
import { configuredLead, type Machine, type Survey } from '../engines/locate.js';
import { EXECUTABLE_DERIVERS } from '../executables/derivers.js';
import { Finder } from '../executables/finder.js';
import { keepToolsLinked } from '../executables/following.js';
import { FILE_DERIVERS } from '../files/derivers.js';
import { keepFilesTrue } from '../files/upkeep.js';
import { Ledger } from '../ledger/ledger.js';
import { Helpers } from '../sandbox/helpers.js';
import { Records } from '../sandbox/records.js';
import { Sandboxes } from '../sandbox/sandboxes.js';
import { openStore } from '../store/open.js';
import { Fleet } from '../sync/fleet.js';
import { Access, type Tokens } from './access.js';
import { inBackground } from './background.js';
import { createDataDirectory, ensureToken, publishAddress } from './data-directory.js';
import { listen } from './listen.js';
import { keepPruning } from './pruning.js';
import { createRouter } from './routes.js';
import type { Settings } from './settings.js';
import { serveWebSockets } from './websocket.js';
import { createGraphQLServer } from './yoga.js';

export interface RunningServer {
  readonly url: string;
  /** Null where none is asked for. */
  readonly tokens: Tokens | null;
  readonly ledger: Ledger;
  /** Where engines were looked for at the start. */
  readonly survey: Survey;
  /** Resolves once each of them has been listed or found unreachable. */
  readonly ready: Promise<void>;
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

  const host = new LocalHost(settings.hostName, settings.hostRoot);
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
  onStop(inBackground((signal) => keepPruning(ledger, settings, logger, signal)));

  const fleet = new Fleet({
    ledger,
    logger,
    configured: settings.runtime.map(configuredLead),
    machine: settings.noAutoDetect ? null : machine,
    host,
    engineTimeoutMs: settings.engineTimeout,
    resyncIntervalMs: settings.resyncInterval,
    staleTtlMs: settings.staleTtl,
  });
  onStop(() => fleet.stop());

  const workplace = { ledger, fleet, host };
  onStop(inBackground((signal) => keepFilesTrue(workplace, settings.resyncInterval, logger, signal)));

  const finder = new Finder(workplace, settings, machine.env.PATH);
  onStop(inBackground((signal) => keepToolsLinked(finder, logger, signal)));

  const ownPaths = [dataDir, ...(database.provider === 'sqlite' ? [database.file] : [])];
  const sandboxes = new Sandboxes(
    {
      ...workplace,
      records: await Records.open(store),
      helpers: new Helpers(store.databaseId, settings.helperImage),
      copiesDir: join(dataDir, 'snapshots'),
      ownPaths: await Promise.all(ownPaths.map((path) => realpath(path))),
    },
    logger,
  );
  onStop(inBackground((signal) => sandboxes.tend(signal)));

  const yoga = createGraphQLServer(
    { ...workplace, graph: ledger.graph, finder, sandboxes, limits: settings },
    settings,
    logger,
  );
  const server = createServer(createRouter({ yoga, access, isReady: () => fleet.ready }));
  const closeWebSockets = serveWebSockets(server, { yoga, access, settings, logger });
  const url = await listen(server, settings.host, settings.port);
  onStop(async () => {
    server.close();
    await closeWebSockets();
    // Cut, not completed: a client takes a completed stream as final, and a cut one as a reason to resume.
    server.closeAllConnections();
  });
  onStop(await publishAddress(dataDir, url));

  const { survey, settled } = await fleet.start();
  return { url, tokens, ledger, survey, ready: settled };
}
