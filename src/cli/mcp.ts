import type { Command } from 'commander';
import type { Request } from '../mcp/tool.js';
import { addClientOptions } from './client.js';
import { printStderr } from './terminal.js';

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description(
      'Serve MCP on standard input and output, with the rights of PORTOLAN_TOKEN. Without that it can only read',
    )
    .option('--admin', 'Without PORTOLAN_TOKEN, use the admin token, which is as good as root');
  const connect = addClientOptions(command, {
    hasJson: false,
    localRole: () => (command.opts().admin ? 'admin' : 'read'),
  });
  command.action(async () => {
    const [{ serveStdio }, { createMcpServer, readRights }] = await Promise.all([
      import('@modelcontextprotocol/server/stdio'),
      import('../mcp/server.js'),
    ]);
    // The server is found for each call, since a restarted one may have another port.
    const request: Request = async (...args) => (await connect()).request(...args);
    const rights = await readRights(request);
    serveStdio(() => createMcpServer(request, rights), { onerror: ({ message }) => printStderr(message) });
  });
}
