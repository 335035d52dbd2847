// Parsers for setting values. On bad input each throws an error that describes the expected format.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import bytes from 'bytes';
import ms from 'ms';
import { z } from 'zod';
import { parseEndpoint } from '../engines/endpoint.js';
import type { EngineAddress } from '../engines/endpoint.js';
import { ENGINE_TYPES } from '../model/vocabulary.js';
import type { DatabaseAddress } from '../store/open.js';

export type Parse<T> = (text: string, source: string) => T;

export class InvalidValue extends Error {}

function expected(what: string): never {
  throw new InvalidValue(what);
}

export function integer(min: number, max = 2 ** 31 - 1): Parse<number> {
  return (text) => {
    const value = /^\d[\d_,]*$/.test(text) ? Number(text.replaceAll(/_|,(?=\d{3}\b)/g, '')) : Number.NaN;
    return value >= min && value <= max ? value : expected(`a whole number from ${min} to ${max}`);
  };
}

/** In milliseconds. A bare number is refused, since it could as well mean seconds. */
export function duration(max: ms.StringValue): Parse<number> {
  return (text) => {
    const value: number | undefined = /[a-z]$/i.test(text) ? ms(text as ms.StringValue) : undefined;
    return value && value > 0 && value <= ms(max)
      ? value
      : expected(`a duration such as 30s, 12h or 7d, at most ${max}`);
  };
}

export const size: Parse<number> = (text) =>
  (/^[\d.]+ *([kmg]?b)?$/i.test(text) && bytes(text.replace(/(?<=\d) *b$/i, ''))) ||
  expected('a size such as 512kb or 1mb');

export const boolean: Parse<boolean> = (text) =>
  z.stringbool().safeParse(text).data ?? expected('true or false');

export function oneOf<const T extends string>(choices: readonly T[]): Parse<T> {
  return (text) =>
    choices.find((choice) => choice === text.toLowerCase()) ?? expected(`one of ${choices.join(', ')}`);
}

export const word: Parse<string> = (text) => (/^\S+$/.test(text) ? text : expected('a name without spaces'));

/** Absolute. The shell does not expand `~` in a variable or after `=`. */
export const path: Parse<string> = (text) =>
  text ? resolve(text.replace(/^~(?=\/|$)/, homedir())) : expected('a path');

/** An existing directory, with symbolic links resolved. */
export const directory: Parse<string> = (text, source) => {
  const given = path(text, source);
  return existsSync(`${given}/`) ? realpathSync(given) : expected('a directory that exists');
};

/** Without a port, in lower case, and an IPv6 address without its brackets. */
export const hostName: Parse<string> = (text) => {
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(text) ? `[${text}]` : text;
  const name = URL.parse(text.includes('://') ? text : `http://${bracketed}`)?.hostname;
  return name && !name.includes('*')
    ? name.replace(/^\[|\]$/g, '')
    : expected('a host name or an IP address');
};

export const listenAddress: Parse<string> = (text, source) =>
  /^[^:]*:\d+$|\]:|\//.test(text)
    ? expected('an address without a port, which goes in --port')
    : hostName(text, source);

export const origin: Parse<string> = (text) => {
  const url = /^[\w-]+:\/\/[^*]+$/.test(text) ? URL.parse(text) : null;
  return url?.host ? `${url.protocol}//${url.host}` : expected('an origin such as http://localhost:5173');
};

export const database: Parse<DatabaseAddress> = (text, source) => {
  if (/^postgres(ql)?:\/\//i.test(text)) return { provider: 'postgresql', url: text };
  const file = /^file:\/\/\//i.test(text) ? fileURLToPath(text) : /^file:(?!\/\/)(.+)/i.exec(text)?.[1];
  return file
    ? { provider: 'sqlite', file: path(file, source) }
    : expected('postgresql://USER@HOST/DATABASE or file:PATH');
};

export const runtime: Parse<EngineAddress> = (text, source) => {
  const [, type, endpoint] = /^([\w-]+)\s*=(.+)/s.exec(text) ?? [];
  const engineType = ENGINE_TYPES.find((known) => known === type?.toLowerCase());
  if (!endpoint) return expected('TYPE=ENDPOINT, such as docker=unix:///run/docker.sock');
  if (!engineType)
    return expected(`TYPE=ENDPOINT with one of the types ${ENGINE_TYPES.join(', ')} (lxd for Incus)`);
  return { engineType, endpoint: parseEndpoint(endpoint, source, engineType), tlsDirectory: null };
};
