import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { PortolanError } from '../model/errors.js';
import { PACKAGE } from '../model/package.js';
import { CONTAINER_TOOLS } from './container-tools.js';
import { LOOKUP_TOOLS } from './lookup-tools.js';
import { SANDBOX_TOOLS } from './sandbox-tools.js';
import { shorten, type Request, type Rights, type Tool } from './tool.js';

const { version } = PACKAGE;

const INSTRUCTIONS =
  "Portolan works on the user's own running containers. Call look_around first. In a sandbox, files and databases can be " +
  'rolled back, but nothing that was sent over the network can.';

export function readRights(request: Request): Promise<Rights> {
  return request('{ role mayReadLogs }');
}

/** It offers the tools that these rights allow. The API enforces them, whatever is offered. */
export function createMcpServer(request: Request, rights: Rights): McpServer {
  const server = new McpServer({ name: 'portolan', version }, { instructions: INSTRUCTIONS });
  for (const tool of [...LOOKUP_TOOLS, ...CONTAINER_TOOLS, ...SANDBOX_TOOLS]) {
    if (!tool.isOffered(rights)) continue;
    const annotations = { readOnlyHint: tool.effect === 'reads', destructiveHint: tool.effect === 'changes' };
    // Strict, so that a misspelt `paths` does not roll back everything.
    server.registerTool(
      tool.name,
      { description: tool.description, inputSchema: tool.input.strict(), annotations },
      (input) => runTool(tool, input, request),
    );
  }
  return server;
}

/** The server's warnings come first, also before a failure, which they may explain. */
async function runTool(
  tool: Tool,
  input: Record<string, unknown>,
  request: Request,
): Promise<CallToolResult> {
  const warnings = new Set<string>();
  const resultOf = (text: string): CallToolResult => ({
    content: [{ type: 'text', text: shorten([...warnings, text].join('\n')) }],
  });
  return tool
    .run(input, (query, variables) =>
      request(query, variables, (warning) => warnings.add(`Warning: ${warning}`)),
    )
    .then(resultOf, (error: unknown) => ({ ...resultOf(describeFailure(error)), isError: true }));
}

function describeFailure(error: unknown): string {
  if (!(error instanceof PortolanError)) throw error;
  const candidates = (error.extensions.candidates ?? []) as { id: string; displayName: string }[];
  return [
    `${error.code}: ${error.message}`,
    ...candidates.map(({ id, displayName }) => `${id} ${displayName}`),
  ].join('\n');
}
