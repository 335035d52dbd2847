// Points dockerode at exactly one endpoint.
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { inspect } from 'node:util';
import Docker from 'dockerode';
import { codeOf } from '../../model/errors.js';
import { socketPathOf } from '../endpoint.js';
import type { EngineAddress } from '../engine.js';
import { EngineFailure } from '../failures.js';
import { SshAgent } from './ssh-agent.js';

// It would follow a redirect to any host, with no listener for errors, which ends the process.
(createRequire(import.meta.url)('docker-modem/lib/http.js') as { maxRedirects: number }).maxRedirects = 0;

export interface Transport {
  readonly docker: Docker;
  readonly agent: http.Agent;
}

export function openTransport(address: EngineAddress): Transport {
  const options = optionsFor(address);
  // For a debug message, even with that off, dockerode prints each request's agent to any depth.
  Object.assign(options.agent, { [inspect.custom]: () => 'Agent' });
  // With DOCKER_HOST set, dockerode takes that host, its protocol and its certificates over what it is given.
  const { DOCKER_HOST } = process.env;
  delete process.env.DOCKER_HOST;
  try {
    return { docker: new Docker(options), agent: options.agent };
  } finally {
    if (DOCKER_HOST !== undefined) process.env.DOCKER_HOST = DOCKER_HOST;
  }
}

function optionsFor(address: EngineAddress): Docker.DockerOptions & { agent: http.Agent } {
  const { endpoint, tlsDirectory } = address;
  const socketPath = socketPathOf(endpoint);
  if (socketPath !== null) return { socketPath, agent: new http.Agent({ keepAlive: true }) };
  if (endpoint.startsWith('ssh:')) return { host: 'localhost', agent: new SshAgent(address) };

  // As a URL, because dockerode misreads a bare IPv6 address.
  const host = `http://${new URL(endpoint).hostname}`;
  const port = endpoint.split(':').at(-1);
  if (endpoint.startsWith('tcp:') && tlsDirectory === null) {
    return { host, port, agent: new http.Agent({ keepAlive: true }) };
  }
  const certificates = tlsDirectory === null ? {} : readCertificates(tlsDirectory);
  return { host, port, protocol: 'https', agent: new https.Agent({ keepAlive: true, ...certificates }) };
}

/** Each file is optional, as for Docker: a public CA needs no ca.pem, and a server may ask for no client key. */
function readCertificates(directory: string): https.AgentOptions {
  const read = (name: string): Buffer | undefined => {
    try {
      return readFileSync(join(directory, name));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw new EngineFailure(
        'denied',
        `Cannot read ${join(directory, name)} (${codeOf(error)}). Check its permissions.`,
      );
    }
  };
  const [ca, cert, key] = [read('ca.pem'), read('cert.pem'), read('key.pem')];
  if (ca ?? cert) return { ca, cert, key };
  throw new EngineFailure('failed', `${directory} has neither ca.pem nor cert.pem. Check the TLS directory.`);
}
