// Access control. HTTP and WebSocket go through the same two checks: the Host and Origin headers, and the token.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { hostname, networkInterfaces } from 'node:os';
import { findToken, SANDBOX_TOKEN_PREFIX } from '../agents/tokens.js';
import { badInput, PortolanError } from '../model/errors.js';
import type { Catalog } from '../snapshots/catalog.js';
import type { Identity } from './caller.js';
import type { ServerRole } from './data-directory.js';
import { isLoopback, type Settings } from './settings.js';

export type Tokens = Readonly<Record<ServerRole, string>>;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const hostnameOf = (url: URL | null): string => url?.hostname.replace(/^\[|\]$/g, '') ?? '';

export class Access {
  readonly #settings: Pick<Settings, 'host' | 'allowHost' | 'allowOrigin'>;
  /** Digests, because those have one length and so can be compared in constant time. */
  readonly #digests: readonly (readonly [ServerRole, Buffer])[] | null;

  /** Without tokens, everybody is admin. */
  constructor(
    settings: Pick<Settings, 'host' | 'allowHost' | 'allowOrigin'>,
    tokens: Tokens | null,
    readonly catalog: Catalog,
  ) {
    if (tokens && tokens.admin === tokens.read) {
      throw badInput('token', 'The admin token and the read token are the same. Make them differ.');
    }
    this.#settings = settings;
    this.#digests = tokens && (['admin', 'read'] as const).map((role) => [role, digest(tokens[role])]);
  }

  /** The error for a request that is forbidden whatever its token: a cross-origin request, or DNS rebinding. */
  checkHostAndOrigin({ host = '', origin }: IncomingHttpHeaders): PortolanError | undefined {
    const { allowHost, allowOrigin } = this.#settings;
    const target = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${host}`) : null;
    if (!this.#isOwnName(hostnameOf(target))) {
      return new PortolanError(
        'FORBIDDEN',
        'The Host header is not a name of this server. Allow it with --allow-host.',
      );
    }
    if (origin === undefined || allowOrigin.includes(origin)) return undefined;
    const page = URL.parse(origin);
    // A proxy may rewrite the Host header. Other ports on an allowed host name still count as other origins.
    const isOwnPage =
      page?.host === target?.host || (page?.port === '' && allowHost.includes(hostnameOf(page)));
    return isOwnPage
      ? undefined
      : new PortolanError('FORBIDDEN', 'This Origin may not call the server. Allow it with --allow-origin.');
  }

  /** `authorization` has the header's format, `Bearer TOKEN`. A sandbox token has its own rights, even where none is needed. */
  identify(authorization: unknown): Identity | undefined {
    const text =
      (typeof authorization === 'string' && /^\s*bearer\s+(\S+)\s*$/i.exec(authorization)?.[1]) || '';
    if (text.startsWith(SANDBOX_TOKEN_PREFIX)) {
      const token = findToken(this.catalog, text);
      return token && { role: 'sandbox', token };
    }
    if (!this.#digests) return { role: 'admin' };
    const given = digest(text);
    const [role] = this.#digests.find(([, expected]) => timingSafeEqual(given, expected)) ?? [];
    return role && { role };
  }

  #isOwnName(name: string): boolean {
    const { host, allowHost } = this.#settings;
    if (isLoopback(name) || name === host || allowHost.includes(name)) return true;
    if (isLoopback(host)) return false;
    const addresses = Object.values(networkInterfaces()).flatMap(
      (list) => list?.map(({ address }) => address) ?? [],
    );
    return name === hostname().toLowerCase() || addresses.includes(name);
  }
}
