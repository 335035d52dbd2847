import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../model/errors.js';
import { EngineFailure } from './failures.js';

export interface Certificates {
  /** Undefined where the system's authorities are to be trusted. */
  readonly ca?: Buffer[];
  readonly cert?: Buffer;
  readonly key?: Buffer;
}

/**
 * It takes Docker's names, and those in the directory of LXD's client. Each file is optional: a public CA needs no
 * ca.pem, and a server may ask for no client key.
 */
export function readCertificates(directory: string): Certificates {
  const read = (...names: string[]): Buffer[] =>
    names.flatMap((name) => {
      try {
        return [readFileSync(join(directory, name))];
      } catch (error) {
        if (codeOf(error) === 'ENOENT') return [];
        throw new EngineFailure(
          'denied',
          `Cannot read ${join(directory, name)} (${codeOf(error)}). Check its permissions.`,
        );
      }
    });
  const servers = join(directory, 'servercerts');
  const ca = read(
    'ca.pem',
    ...(existsSync(servers) ? readdirSync(servers) : []).map((name) => `servercerts/${name}`),
  );
  const [[cert], [key]] = [read('cert.pem', 'client.crt'), read('key.pem', 'client.key')];
  if (ca.length > 0 || cert) return { ca: ca.length > 0 ? ca : undefined, cert, key };
  throw new EngineFailure('failed', `${directory} has neither ca.pem nor cert.pem. Check the TLS directory.`);
}
