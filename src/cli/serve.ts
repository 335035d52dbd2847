import { once } from 'node:events';
import { pino, type Logger } from 'pino';
import pretty from 'pino-pretty';
import { socketPathOf } from '../engines/endpoint.js';
import { thisMachine } from '../engines/locate.js';
import { startServer, type RunningServer } from '../server/server.js';
import type { Settings } from '../server/settings.js';
import { print, printable } from './terminal.js';

export async function serve(settings: Settings): Promise<void> {
  const signalled = new AbortController();
  // Listening from the start, so that a signal during it also ends in a clean stop. A second one kills.
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => signalled.abort());

  const server = await startServer(settings, thisMachine(), createLogger(settings));
  const fragment = server.tokens ? `#token=${encodeURIComponent(server.tokens.admin)}` : '';
  print(`Portolan is listening on ${server.url}`);
  print(`Open the dashboard: ${server.url}/${fragment}`);
  print(`Open GraphiQL: ${server.url}/graphql${fragment}`);
  void server.ready.then(
    () => signalled.signal.aborted || noEngineAdvice(server).forEach((line) => print(line)),
  );

  const failure =
    signalled.signal.aborted || (await Promise.race([once(signalled.signal, 'abort'), server.failed]));
  await server.stop();
  if (failure instanceof Error) throw failure;
}

/** Empty where some engine answers. */
function noEngineAdvice({ ledger, survey }: RunningServer): string[] {
  if (ledger.graph.ofType('container-runtime').some(({ facts }) => facts.connection === 'live')) return [];
  const places = survey.candidates.map(
    ({ address }) => `  ${socketPathOf(address.endpoint) ?? address.endpoint}`,
  );
  return [
    ...(places.length > 0
      ? ['No container engine answers. Portolan keeps looking at:', ...places]
      : ['No container engine is named, and looking for one is turned off. Name one with --runtime.']),
    '`portolan doctor` says why. To try Portolan on a simulated engine, run `npm run demo` in its repository.',
  ];
}

function createLogger({ logLevel, logFormat }: Settings): Logger {
  const options = { level: logLevel, base: null };
  if (logFormat === 'json' || (logFormat === 'auto' && !process.stderr.isTTY)) {
    const formatters = { level: (level: string) => ({ level }) };
    return pino({ ...options, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  }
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
