import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { Access } from './access.js';
import { createDashboard } from './dashboard.js';
import { serveGraphiQL } from './graphiql.js';
import type { Yoga } from './yoga.js';

export const GRAPHQL_PATH = '/graphql';

/** Without the query and a trailing slash. */
export function pathOf(request: IncomingMessage): string {
  return (request.url ?? '').replace(/\/?(\?.*)?$/s, '');
}

export function createRouter({
  yoga,
  access,
  isReady,
}: {
  yoga: Yoga;
  access: Access;
  isReady: () => boolean;
}): RequestListener {
  const dashboard = createDashboard();
  return (request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff');
    const objection = access.objectionTo(request.headers);
    if (objection) {
      const errors = [{ message: objection.message, extensions: objection.extensions }];
      return void response
        .writeHead(403, { 'Content-Type': 'application/json' })
        .end(JSON.stringify({ errors }));
    }

    switch (pathOf(request)) {
      case GRAPHQL_PATH:
        if (request.method === 'GET' && request.headers.accept?.includes('text/html'))
          return void serveGraphiQL(response);
        return void yoga.handle(request, response, { role: access.roleOf(request.headers.authorization) });
      case '/healthz':
        return sendText(response, 200, 'ok');
      case '/readyz':
        return isReady() ? sendText(response, 200, 'ready') : sendText(response, 503, 'reading the engines');
      default:
        return dashboard(request, response, () =>
          sendText(response, 404, `Not found. The API is at ${GRAPHQL_PATH}.`),
        );
    }
  };
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
