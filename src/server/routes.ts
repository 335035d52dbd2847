import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { messageOf } from '../model/errors.js';
import type { Access } from './access.js';
import { createDashboard } from './dashboard.js';
import { serveGraphiQL } from './graphiql.js';
import type { McpRoute } from './mcp-route.js';
import type { Metrics } from './metrics.js';
import type { Yoga } from './yoga.js';

export const GRAPHQL_PATH = '/graphql';

/** Without the query and a trailing slash. */
export function pathOf(request: IncomingMessage): string {
  return (request.url ?? '').replace(/\/?(\?.*)?$/s, '');
}

interface RouterOptions {
  readonly yoga: Yoga;
  readonly access: Access;
  readonly metrics: Metrics;
  readonly serveMcp: McpRoute;
  readonly whyNotReady: () => Promise<string | null>;
}

export function createRouter({
  yoga,
  access,
  metrics,
  serveMcp,
  whyNotReady,
}: RouterOptions): RequestListener {
  const dashboard = createDashboard();
  const route: RequestListener = (request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff');
    const rejection = access.checkHostAndOrigin(request.headers);
    if (rejection) {
      const errors = [{ message: rejection.message, extensions: rejection.extensions }];
      return void response
        .writeHead(403, { 'Content-Type': 'application/json' })
        .end(JSON.stringify({ errors }));
    }

    const identity = access.identify(request.headers.authorization);
    switch (pathOf(request)) {
      case GRAPHQL_PATH:
        if (request.method === 'GET' && request.headers.accept?.includes('text/html'))
          return void serveGraphiQL(response);
        return void yoga.handle(request, response, { identity });
      case '/mcp':
        return void serveMcp(request, response, identity);
      case '/healthz':
        return sendText(response, 200, 'ok');
      case '/readyz':
        return void whyNotReady().then((reason) => sendText(response, reason ? 503 : 200, reason ?? 'ready'));
      case '/metrics':
        if (identity && identity.role !== 'sandbox') return void sendMetrics(response, metrics);
        response.setHeader('WWW-Authenticate', 'Bearer');
        return sendText(
          response,
          401,
          'Send the header "Authorization: Bearer TOKEN". The read token will do.',
        );
      default:
        return dashboard(request, response, () =>
          sendText(response, 404, `Not found. The API is at ${GRAPHQL_PATH}.`),
        );
    }
  };
  // A pipelined request waits for its turn, or its response would be buffered outside the socket's limit.
  return (request, response) =>
    response.socket
      ? route(request, response)
      : void response.once('socket', () => setImmediate(route, request, response));
}

async function sendMetrics(response: ServerResponse, metrics: Metrics): Promise<void> {
  await metrics.scrape().then(
    ({ contentType, text }) => response.writeHead(200, { 'Content-Type': contentType }).end(text),
    (error: unknown) => sendText(response, 500, messageOf(error)),
  );
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
