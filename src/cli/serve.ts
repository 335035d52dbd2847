import { once } from 'node:events';
import { pino, type Logger } from 'pino';
import { socketPathOf } from '../engines/endpoint.js';
import { thisMachine } from '../engines/discovery/locations.js';
import { startServer, type RunningServer } from '../server/server.js';
import type { Settings } from '../server/settings.js';
import { manageHeapSize } from './heap-size.js';
import { print, printable } from './terminal.js';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT'];
/** Under `npm start` one Ctrl-C arrives twice: from the terminal, and forwarded by npm. */
const DUPLICATE_SIGNAL_MS = 2000;

export async function serve(settings: Settings): Promise<void> {
  // Installed first, so that a signal during startup also causes a clean shutdown.
  const signalled = stopSignal();

  const server = await startServer(settings, thisMachine(), await createLogger(settings));
  manageHeapSize();
  const fragment = server.tokens ? `#token=${encodeURIComponent(server.tokens.admin)}` : '';
  print(`Portolan is listening on ${server.url}`);
  print(`Open the dashboard: ${server.url}/${fragment}`);
  print(`Open GraphiQL: ${server.url}/graphql${fragment}`);
  void server.ready.then(() => signalled.aborted || noEngineAdvice(server).forEach((line) => print(line)));

  const failure = signalled.aborted || (await Promise.race([once(signalled, 'abort'), server.failed]));
  await server.stop();
  if (failure instanceof Error) throw failure;
}

/** Aborted by the first SIGTERM or SIGINT. A later one kills the process, unless it is npm's duplicate of the first. */
function stopSignal(): AbortSignal {
  const signalled = new AbortController();
  const onSignal = (): void => {
    signalled.abort();
    setTimeout(
      () => STOP_SIGNALS.forEach((name) => process.off(name, onSignal)),
      DUPLICATE_SIGNAL_MS,
    ).unref();
  };
  for (const name of STOP_SIGNALS) process.on(name, onSignal);
  return signalled.signal;
}

/** Empty if any engine is reachable. */
function noEngineAdvice({ changelog, discovery }: RunningServer): string[] {
  if (changelog.graph.ofType('container-runtime').some(({ facts }) => facts.connection === 'live')) return [];
  const places = discovery.candidates.map(
    ({ address }) => `  ${socketPathOf(address.endpoint) ?? address.endpoint}`,
  );
  return [
    ...(places.length > 0
      ? ['No container engine answers. Portolan keeps looking at:', ...places]
      : ['No container engine is named, and looking for one is turned off. Name one with --runtime.']),
    '`portolan doctor` says why. To try Portolan on a simulated engine, run `npm run demo` in its repository.',
  ];
}

async function createLogger({ logLevel, logFormat }: Settings): Promise<Logger> {
  const options = { level: logLevel, base: null };
  if (logFormat === 'json' || (logFormat === 'auto' && !process.stderr.isTTY)) {
    const formatters = { level: (level: string) => ({ level }) };
    return pino({ ...options, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  }
  const { default: pretty } = await import('pino-pretty');
  const stream = pretty({
    destination: process.stderr,
    colorize: process.stderr.isTTY && process.stderr.hasColors(),
    ignore: 'runtimeId',
    singleLine: true,
    translateTime: 'UTC:yyyy-mm-dd HH:MM:ss',
    messageFormat: (entry, key) => printable(String(entry[key])),
  });
  return pino(options, stream);
}
