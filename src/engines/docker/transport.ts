// Points dockerode at exactly one endpoint.
import http from 'node:http';
import https from 'node:https';
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import Docker from 'dockerode';
import { socketPathOf } from '../endpoint.js';
import type { EngineAddress } from '../engine.js';
import { readCertificates } from '../tls.js';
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
