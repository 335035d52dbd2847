// MCP over HTTP. Its tools send their operations through the GraphQL server, with the caller's identity.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServerAdapter } from '@whatwg-node/server';
import type { Request as ApiRequest } from '../mcp/tool.js';
import { PortolanError } from '../model/errors.js';
import { dataOf, type OnWarning, type Reply } from '../model/replies.js';
import type { Caller } from './caller.js';
import type { Settings } from './settings.js';
import type { Yoga } from './yoga.js';

export type McpRoute = (
  request: IncomingMessage,
  response: ServerResponse,
  identity: Caller['identity'],
) => unknown;

export function createMcpRoute(yoga: Yoga, { maxRequestSize }: Settings): McpRoute {
  const requestAs =
    (caller: Caller): ApiRequest =>
    async <T>(query: string, variables = {}, onWarning?: OnWarning) => {
      const init = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ query, variables }),
      };
      return dataOf(
        (await (
          await yoga.fetch(`http://localhost${yoga.graphqlEndpoint}`, init, caller)
        ).json()) as Reply<T>,
        onWarning,
      );
    };

  const adapter = createServerAdapter<Caller>(
    async (request, { identity }) => {
      // The SDK is loaded only when it is used.
      const [{ createMcpHandler }, { createMcpServer, readRights }] = await Promise.all([
        import('@modelcontextprotocol/server'),
        import('../mcp/server.js'),
      ]);
      const apiRequest = requestAs({ identity });
      try {
        const rights = await readRights(apiRequest);
        return await createMcpHandler(() => createMcpServer(apiRequest, rights), {
          maxRequestBodySize: maxRequestSize,
          maxSubscriptions: 0,
        }).fetch(request);
      } catch (error) {
        if (!(error instanceof PortolanError)) throw error;
        const status = error.code === 'UNAUTHENTICATED' ? 401 : error.code === 'FORBIDDEN' ? 403 : 503;
        const body = { jsonrpc: '2.0', id: null, error: { code: -32_000, message: error.message } };
        return Response.json(body, {
          status,
          headers: status === 401 ? { 'WWW-Authenticate': 'Bearer' } : {},
        });
      }
    },
    { fetchAPI: { Request, Response, Headers, ReadableStream } },
  );
  return (request, response, identity) => adapter.handle(request, response, { identity });
}
