import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { badInput } from '../model/errors.js';
import { withoutCredentials } from '../model/secrets.js';
import type { EngineType } from '../model/vocabulary.js';

/** The address at which to look for an engine. */
export interface EngineAddress {
  /** Only a guess: the handshake determines the real type. */
  readonly engineType: EngineType;
  /** A URL in the form that `parseEndpoint` gives. */
  readonly endpoint: string;
  readonly tlsDirectory: string | null;
  readonly access?: EngineAccess;
}

/** Connection options from the user's Docker or Podman client settings. Never stored. */
export interface EngineAccess {
  /** Over TCP, turns TLS on and accepts any certificate. */
  readonly skipTlsVerify?: boolean;
  readonly skipHostKeyCheck?: boolean;
  readonly sshKeyFile?: string;
  /** In place of a TLS directory. */
  readonly tlsFiles?: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

const UNIX = 'unix://';
const EXAMPLES = 'unix:///run/docker.sock, tcp://HOST:2375, https://HOST:2376 or ssh://USER@HOST';
const HOST = /^(\w[\w.-]*|\[[\da-f:.]+\])$/;
/** Also accepts directory service names: `me@corp` and `CORP\me`. */
const SSH_USER = /^([\p{L}\d_][\p{L}\d_.@\\-]*)?$/u;

const SUPPORTED_TRANSPORTS: Partial<Record<EngineType, string>> = {
  containerd: 'a socket, such as unix:///run/containerd/containerd.sock',
  'cri-o': 'a socket, such as unix:///run/crio/crio.sock',
  lxd: 'a socket or https://HOST:8443',
  lxc: 'a directory, such as /var/lib/lxc',
};

/** Normalises an endpoint. A bare path is a socket, and a bare HOST:PORT is TCP, as for Docker. */
export function parseEndpoint(input: string, field: string, engineType: EngineType = 'docker'): string {
  const text = input.trim();
  const refuse = (reason: string): Error =>
    badInput(
      field,
      `${field}: ${JSON.stringify(withoutCredentials(text))} ${reason}. Write it like ${EXAMPLES}.`,
    );

  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text)) throw refuse('has a control character');
  const path = /^unix:(?:\/\/)?(.+)/i.exec(text)?.[1] ?? /^[/.~].*/.exec(text)?.[0];
  if (path && path !== '//') return UNIX + resolve(path.replace(/^~(?=\/)/, homedir()));

  const url = URL.parse(/^[\w.-]+:\d+\/?$/.test(text) ? `tcp://${text}` : text);
  if (!url?.hostname) throw refuse('is not an endpoint');
  if (url.password) throw refuse('has a password, which no engine takes');
  const host = url.hostname.toLowerCase();
  if (!HOST.test(host)) throw refuse('has no valid host name');
  if (/[?#]/.test(text)) throw refuse('has a query or a fragment');
  const only = SUPPORTED_TRANSPORTS[engineType];
  if (only && !(engineType === 'lxd' && url.protocol === 'https:'))
    throw badInput(field, `${field}: ${engineType} is reached only through ${only}.`);

  switch (url.protocol) {
    case 'tcp:':
    case 'http:':
    case 'https:': {
      if (url.pathname.length > 1) throw refuse('has a path');
      // URL drops a port that is the web's default, which is not the engine's.
      const port = url.port || /:0*(80|443)(?:[/\\]|$)/.exec(text)?.[1];
      return url.protocol === 'https:'
        ? `https://${host}:${port ?? (engineType === 'lxd' ? 8443 : 2376)}`
        : `tcp://${host}:${port ?? 2375}`;
    }
    case 'ssh:': {
      // These reach a command line and the remote shell.
      if (!SSH_USER.test(unescape(url.username)) || !/^[\w./-]*$/.test(url.pathname)) {
        throw refuse('has characters that cannot be passed to ssh');
      }
      const [user, port] = [url.username && `${url.username}@`, url.port && `:${url.port}`];
      return `ssh://${user}${host}${port}${url.pathname.replace(/(?<!\/)\/+$/, '')}`;
    }
    default:
      throw refuse('has an unknown scheme');
  }
}

/** Identifies a runtime's endpoint. containerd's socket has two keys, since it serves CRI beside its own API. */
export function endpointKey({
  engineType,
  endpoint,
}: {
  engineType: EngineType;
  endpoint: string | null;
}): string {
  return engineType === 'cri-o' ? `cri ${endpoint}` : `${endpoint}`;
}

export function socketPathOf(endpoint: string): string | null {
  return endpoint.startsWith(UNIX) ? endpoint.slice(UNIX.length) : null;
}

/** The machine that the endpoint names, or null for a local socket. */
export function remoteHostOf(endpoint: string): string | null {
  return socketPathOf(endpoint) === null ? new URL(endpoint).hostname.replace(/^\[|\]$/g, '') : null;
}

export function isOnThisMachine(endpoint: string): boolean {
  return /^(localhost|127\.[\d.]+|::1)$/.test(remoteHostOf(endpoint) ?? 'localhost');
}
