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
      (input) => runTool(tool, input, request).then(resultOf, failureOf),
    );
  }
  return server;
}

/** The tool's text, after the server's warnings. */
async function runTool(tool: Tool, input: Record<string, unknown>, request: Request): Promise<string> {
  const warnings = new Set<string>();
  const text = await tool.run(input, (query, variables) =>
    request(query, variables, (warning) => warnings.add(`Warning: ${warning}`)),
  );
  return [...warnings, text].join('\n');
}

function resultOf(text: string): CallToolResult {
  return { content: [{ type: 'text', text: shorten(text) }] };
}

function failureOf(error: unknown): CallToolResult {
  if (!(error instanceof PortolanError)) throw error;
  const candidates = (error.extensions.candidates ?? []) as { id: string; displayName: string }[];
  return {
    ...resultOf(
      [
        `${error.code}: ${error.message}`,
        ...candidates.map(({ id, displayName }) => `${id} ${displayName}`),
      ].join('\n'),
    ),
    isError: true,
  };
}
