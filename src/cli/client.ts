// Finds the server, and sends it queries and mutations. They go over plain HTTP, which starts sooner than a WebSocket.
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { badInput, codeOf, messageOf, PortolanError } from '../model/errors.js';
import { dataOf, type Reply } from '../model/replies.js';
import { findAddress, findToken, type ServerRole } from '../server/data-directory.js';
import { isLoopback, readSetting } from '../server/settings.js';
import { addSettingOptions } from './setting-options.js';
import { printWarningOnce } from './terminal.js';

const DEFAULT_URL = 'http://127.0.0.1:4000';
/** OpenSSL's codes for a certificate from an unknown authority. */
const UNTRUSTED_CERTIFICATE = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;

interface PageReply<T> {
  readonly nodes: readonly T[];
  readonly totalCount?: number;
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

export class Client {
  constructor(
    readonly url: URL,
    readonly token: string | undefined,
    /** Finds the server again, since a restarted one may have another port or token. */
    readonly locateAgain: () => Promise<Client> = async () => this,
  ) {}

  /** Avoids `fetch`, which times out after five minutes without a response. */
  async request<T>(query: string, variables: object = {}, onWarning = printWarningOnce): Promise<T> {
    const headers = {
      'content-type': 'application/json',
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const request = this.url.protocol === 'https:' ? httpsRequest : httpRequest;
    const body = await new Promise<IncomingMessage>((resolve, reject) => {
      request(this.url, { method: 'POST', headers, agent: false }, resolve)
        .on('error', reject)
        .end(JSON.stringify({ query, variables }));
    })
      .then(text)
      .catch((error: unknown) => {
        const code = codeOf(error);
        if (!code || !UNTRUSTED_CERTIFICATE.test(code)) throw this.unreachable(code ?? messageOf(error));
        throw new PortolanError(
          'ENGINE_UNREACHABLE',
          `The certificate of ${this.url.origin} is not trusted (${code}). If it is from your own authority, set NODE_EXTRA_CA_CERTS to that one's file.`,
        );
      });
    let reply: Reply<T>;
    try {
      reply = JSON.parse(body) as Reply<T>;
    } catch {
      throw this.unreachable('what listens there is something else');
    }
    return dataOf(reply, onWarning);
  }

  /** The pages of a list. The query must take `$after` and alias the connection as `page`. */
  async *readPages<T>(
    query: string,
    variables: object = {},
    pick = (data: unknown): unknown => data,
  ): AsyncGenerator<PageReply<T>, void> {
    let after: string | null = null;
    do {
      const { page } = pick(await this.request(query, { ...variables, after })) as { page: PageReply<T> };
      yield page;
      after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    } while (after !== null);
  }

  async listAll<T>(query: string, variables?: object, pick?: (data: unknown) => unknown): Promise<T[]> {
    const items: T[] = [];
    for await (const { nodes } of this.readPages<T>(query, variables, pick)) items.push(...nodes);
    return items;
  }

  unreachable(reason: string): PortolanError {
    return new PortolanError(
      'ENGINE_UNREACHABLE',
      `No Portolan server answers at ${this.url.origin} (${reason}). Start one with \`portolan serve\`, or set PORTOLAN_URL.`,
    );
  }
}

export interface ClientOptions {
  readonly json?: true;
  readonly url?: string;
}

/** Adds the options that all client commands share, and returns a function that creates the client. */
export function addClientOptions(
  command: Command,
  { hasJson = true, localRole = (): ServerRole => 'admin' } = {},
): () => Promise<Client> {
  if (hasJson) command.option('--json', 'Print JSON');
  command.option(
    '--url <URL>',
    'The server (default: the one that uses the data directory, env: PORTOLAN_URL)',
  );
  const flags = addSettingOptions(command, ['dataDir']);
  async function locate(fallbackUrl: string): Promise<Client> {
    const { env } = process;
    const dataDir = readSetting('dataDir', flags, env);
    const published = await findAddress(dataDir);
    const url = parseServerUrl(
      command.opts<ClientOptions>().url ?? (env.PORTOLAN_URL?.trim() || published) ?? fallbackUrl,
    );
    // The local token is never sent to another machine.
    const isOwn = isLoopback(url.hostname.replace(/^\[|\]$/g, '')) || url.origin === published;
    const token =
      env.PORTOLAN_TOKEN?.trim() || (isOwn ? await findToken(dataDir, localRole(), env) : undefined);
    if (token && !/^[\x21-\x7e]+$/.test(token))
      throw badInput('PORTOLAN_TOKEN', 'PORTOLAN_TOKEN must hold one word of ASCII characters.');
    // A server that is down has published no address, and another one may be at the default.
    return new Client(url, token, () => locate(url.href));
  }
  return () => locate(DEFAULT_URL);
}

function parseServerUrl(input: string): URL {
  const url = URL.parse(input.includes('://') ? input.trim() : `http://${input.trim()}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw badInput('--url', `The server's URL must look like ${DEFAULT_URL}.`);
  return new URL(`${url.origin}${url.pathname.replace(/(\/graphql)?\/*$/, '')}/graphql`);
}
