// The SDK's own client, on either transport.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

/** On a busy machine, a fork can take longer than the SDK's minute. */
const CALL_TIMEOUT_MS = 600_000;

async function connect(transport: Parameters<Client['connect']>[0]) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(transport);
  const attempt = async (name: string, input = {}) => {
    const { content, isError = false }: any = await client.callTool(
      { name, arguments: input },
      { timeout: CALL_TIMEOUT_MS },
    );
    return { text: content[0].text as string, isError };
  };
  return {
    attempt,
    /** The text of a call that must succeed. */
    async call(name: string, input = {}) {
      const { text, isError } = await attempt(name, input);
      if (isError) throw new Error(text);
      return text;
    },
    listTools: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

export const connectOverHttp = (url: string, token: string | undefined) =>
  connect(
    new StreamableHTTPClientTransport(new URL('/mcp', url), {
      requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
    }),
  );

export const connectOverStdio = (server: { command: string; args: string[]; env: Record<string, string> }) =>
  connect(new StdioClientTransport(server));

export const idsIn = (text: string) => text.match(/\b[0-9A-Z]{26}\b/g) ?? [];
