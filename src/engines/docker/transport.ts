import http from 'node:http';
import https from 'node:https';
import { remoteHostOf, socketPathOf } from '../endpoint.js';
import type { EngineAddress } from '../endpoint.js';
import { socketAgent } from '../http.js';
import { readCertificates } from '../tls.js';
import { SshAgent } from './ssh-agent.js';

export interface Transport {
  readonly protocol: 'http' | 'https';
  readonly agent: http.Agent;
  /** Undefined where the agent alone decides where to connect. */
  readonly hostname?: string | null;
  readonly port?: string;
}

/** The transport for an endpoint: a socket, SSH, or TCP with or without TLS. */
export function createTransport(address: EngineAddress, { isLongLived = false } = {}): Transport {
  const { endpoint, tlsDirectory, access } = address;
  const socketPath = socketPathOf(endpoint);
  if (socketPath !== null) return { protocol: 'http', agent: socketAgent(socketPath) };
  if (endpoint.startsWith('ssh:')) return { protocol: 'http', agent: new SshAgent(address, isLongLived) };

  const target = { hostname: remoteHostOf(endpoint), port: endpoint.split(':').at(-1) };
  if (endpoint.startsWith('tcp:') && tlsDirectory === null && !access?.skipTlsVerify && !access?.tlsFiles)
    return { ...target, protocol: 'http', agent: new http.Agent({ keepAlive: true }) };
  const agent = new https.Agent({
    keepAlive: true,
    rejectUnauthorized: !access?.skipTlsVerify,
    ...readCertificates(address),
  });
  return { ...target, protocol: 'https', agent };
}
