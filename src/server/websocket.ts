import type { Server } from 'node:http';
import type { ExecutionArgs, FormattedExecutionResult, GraphQLError } from 'graphql';
import { useServer } from 'graphql-ws/use/ws';
import type { Logger } from 'pino';
import { WebSocket, WebSocketServer } from 'ws';
import { PortolanError } from '../model/errors.js';
import type { Access } from './access.js';
import type { Caller } from './caller.js';
import { errorMasker } from './errors.js';
import { GRAPHQL_PATH, pathOf } from './routes.js';
import type { Settings } from './settings.js';
import type { Yoga } from './yoga.js';

/** How long a client has to answer the closing handshake. */
const CLOSE_GRACE_MS = 1000;

/** Ignores send errors, which graphql-ws would log as internal. They mean that the client is gone, and the socket closes. */
class QuietSocket extends WebSocket {
  override send(text: string, onSent?: unknown): void {
    super.send(text, () => typeof onSent === 'function' && onSent());
  }
}

type Enveloped = ReturnType<Yoga['getEnveloped']>;

/** Serves graphql-ws on the GraphQL route, and returns a function that stops it. */
export function serveWebSockets(
  server: Server,
  { yoga, access, settings, logger }: { yoga: Yoga; access: Access; settings: Settings; logger: Logger },
): () => Promise<void> {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: settings.maxRequestSize,
    WebSocket: QuietSocket,
  });
  const mask = errorMasker(logger);
  const envelopedOf = (args: ExecutionArgs): Enveloped => args.rootValue as Enveloped;

  server.on('upgrade', (request, socket, head) => {
    const rejection = access.checkHostAndOrigin(request.headers);
    if (!rejection && pathOf(request) === GRAPHQL_PATH) {
      return sockets.handleUpgrade(request, socket, head, (client) => {
        sockets.emit('connection', client, request);
        // A bad frame is the client's fault, and ws reports it to the client. graphql-ws would log an internal error.
        client.removeAllListeners('error').on('error', () => {});
      });
    }
    socket.on('error', () => socket.destroy());
    const status = rejection ? '403 Forbidden' : '404 Not Found';
    socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n${rejection?.message ?? ''}`, () =>
      socket.destroy(),
    );
  });

  const { dispose } = useServer<Record<string, unknown>, { identity: Caller['identity'] }>(
    {
      onConnect({ connectionParams, extra }) {
        const given = Object.entries(connectionParams ?? {}).find(
          ([name]) => name.toLowerCase() === 'authorization',
        );
        extra.identity = access.identify(given?.[1] ?? extra.request.headers.authorization);
        return extra.identity !== undefined;
      },
      // Going through Yoga's envelope is what gives WebSocket the limits and the masking of HTTP.
      async onSubscribe(
        { extra, subscriptions },
        _id,
        params,
      ): Promise<ExecutionArgs | readonly GraphQLError[]> {
        try {
          if (Object.keys(subscriptions).length > settings.maxSubscriptions) {
            const message = `A connection may have ${settings.maxSubscriptions} subscriptions. End one, or open another.`;
            throw new PortolanError('LIMIT_EXCEEDED', message);
          }
          const enveloped = yoga.getEnveloped({ identity: extra.identity, params });
          const { schema, parse, validate, contextFactory } = enveloped;
          const document = parse(params.query) as ExecutionArgs['document'];
          const errors = validate(schema, document) as readonly GraphQLError[];
          if (errors.length > 0) return errors;
          const { operationName, variables: variableValues } = params;
          const contextValue = await contextFactory();
          return { schema, document, operationName, variableValues, contextValue, rootValue: enveloped };
        } catch (error) {
          // Left to graphql-ws, it would close the whole socket.
          return [mask(error)];
        }
      },
      execute: (args) => envelopedOf(args).execute(args),
      subscribe: (args) => envelopedOf(args).subscribe(args),
      onError: (_context, _id, _params, errors) => errors.map((error) => withoutHttp(mask(error))),
      onNext: (_context, _id, _params, _args, result) =>
        // Returning nothing would make graphql-ws copy the result.
        result.errors
          ? { ...result, errors: result.errors.map(withoutHttp) }
          : (result as FormattedExecutionResult),
    },
    sockets,
  );

  return async () => {
    const terminateTimer = setTimeout(
      () => sockets.clients.forEach((client) => client.terminate()),
      CLOSE_GRACE_MS,
    );
    await dispose();
    clearTimeout(terminateTimer);
  };
}

/** Removes Yoga's internal extensions, as Yoga does over HTTP. */
function withoutHttp(error: GraphQLError): ReturnType<GraphQLError['toJSON']> {
  const { http: _http, unexpected: _unexpected, ...extensions } = error.extensions;
  return { ...error.toJSON(), extensions };
}
