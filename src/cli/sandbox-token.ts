import type { Command } from 'commander';
import ms, { type StringValue } from 'ms';
import { badInput } from '../model/errors.js';
import { packagePath } from '../model/package.js';
import { addClientOptions, type Client, type ClientOptions } from './client.js';
import { print, printJson, printStderr } from './terminal.js';
import { formatTime } from './times.js';

export interface SandboxToken {
  readonly token: string;
  readonly expiresAt: string;
}

export function addTokenCommand(sandbox: Command): void {
  const command = sandbox
    .command('token')
    .description('Print a token that works only in this sandbox and its forks')
    .argument('<id>', 'The sandbox')
    .option('--ttl <DURATION>', 'How long it lasts at most (default: 1d)')
    .option('--mcp', 'Print it within the configuration for an MCP client');
  const connect = addClientOptions(command);
  command.action(async (id: string, { json, mcp, ttl }: ClientOptions & { mcp?: true; ttl?: string }) => {
    const ttlSeconds = ttl === undefined ? undefined : parseTtl(ttl);
    const client = await connect();
    const created = await createToken(client, id, ttlSeconds);
    if (mcp) return printMcpConfiguration(client, created);
    return json ? printJson(created) : print(created.token);
  });
}

function parseTtl(text: string): number {
  const milliseconds = /^\s*[\d.]{1,9} ?[a-z]{1,12}\s*$/i.test(text)
    ? ms(text.trim() as StringValue)
    : undefined;
  if (!milliseconds)
    throw badInput('--ttl', `--ttl must be a duration such as 30m or 7d, not ${JSON.stringify(text)}.`);
  return Math.min(Math.ceil(milliseconds / 1000), 2 ** 31 - 1);
}

export async function createToken(client: Client, id: string, ttlSeconds?: number): Promise<SandboxToken> {
  const { sandboxTokenCreate } = await client.request<{ sandboxTokenCreate: SandboxToken }>(
    'mutation ($id: ID!, $ttlSeconds: Int) { sandboxTokenCreate(id: $id, ttlSeconds: $ttlSeconds) { token expiresAt } }',
    { id, ttlSeconds },
  );
  return sandboxTokenCreate;
}

/** With whole paths, since a program that is started from the desktop lacks the shell's PATH. */
export function printMcpConfiguration({ url }: Client, { token, expiresAt }: SandboxToken): void {
  const main = packagePath('dist/cli/main.js');
  const env = { PORTOLAN_URL: url.href.replace(/\/graphql$/, ''), PORTOLAN_TOKEN: token };
  printJson({ mcpServers: { portolan: { command: process.execPath, args: [main, 'mcp'], env } } });
  printStderr(`The token ends when the sandbox closes, or at ${formatTime(expiresAt)}.`);
}
