import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../model/errors.js';
import type { EngineAddress } from './endpoint.js';
import { EngineFailure } from './failures.js';

export interface Certificates {
  /** Undefined where the system's CAs are to be trusted. */
  readonly ca?: Buffer[];
  readonly cert?: Buffer;
  readonly key?: Buffer;
}

/**
 * A directory may have Docker's file names, or those of LXD's client. Each file is optional: a public CA needs no
 * ca.pem, and a server may ask for no client key.
 */
export function readCertificates({ tlsDirectory: directory, access }: EngineAddress): Certificates {
  if (access?.tlsFiles) {
    const { ca, cert, key } = access.tlsFiles;
    return {
      ca: ca ? [readPem(ca)] : undefined,
      cert: cert ? readPem(cert) : undefined,
      key: key ? readPem(key) : undefined,
    };
  }
  if (directory === null) return {};
  const read = (...names: string[]): Buffer[] =>
    names.flatMap((name) => readPem(join(directory, name), true) ?? []);
  const servers = join(directory, 'servercerts');
  const ca = read(
    'ca.pem',
    ...(existsSync(servers) ? readdirSync(servers) : []).map((name) => `servercerts/${name}`),
  );
  const [[cert], [key]] = [read('cert.pem', 'client.crt'), read('key.pem', 'client.key')];
  if (ca.length > 0 || cert || access?.skipTlsVerify)
    return { ca: ca.length > 0 ? ca : undefined, cert, key };
  throw new EngineFailure('failed', `${directory} has neither ca.pem nor cert.pem. Check the TLS directory.`);
}

function readPem(file: string): Buffer;
function readPem(file: string, isOptional: true): Buffer | undefined;
function readPem(file: string, isOptional = false): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (isOptional && codeOf(error) === 'ENOENT') return undefined;
    throw new EngineFailure(
      'denied',
      `Cannot read ${file} (${codeOf(error)}). Check its path and permissions.`,
    );
  }
}
