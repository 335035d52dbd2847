import http from 'node:http';
import https from 'node:https';
import { socketPathOf } from '../endpoint.js';
import type { EngineAddress } from '../engine.js';
import { readCertificates } from '../tls.js';
import { SshAgent } from './ssh-agent.js';

const NO_HOST = 'http://localhost';

/** The way to an endpoint: a socket, SSH, or TCP with or without TLS. */
export function transportTo(address: EngineAddress): { origin: string; agent: http.Agent } {
  const { endpoint, tlsDirectory } = address;
  const socketPath = socketPathOf(endpoint);
  if (socketPath !== null)
    return { origin: NO_HOST, agent: new http.Agent({ keepAlive: true, socketPath } as http.AgentOptions) };
  if (endpoint.startsWith('ssh:')) return { origin: NO_HOST, agent: new SshAgent(address) };
  if (endpoint.startsWith('tcp:') && tlsDirectory === null)
    return { origin: endpoint.replace('tcp:', 'http:'), agent: new http.Agent({ keepAlive: true }) };
  const certificates = tlsDirectory === null ? {} : readCertificates(tlsDirectory);
  return {
    origin: endpoint.replace('tcp:', 'https:'),
    agent: new https.Agent({ keepAlive: true, ...certificates }),
  };
}
