import http from 'node:http';
import https from 'node:https';
import { remoteHostOf, socketPathOf } from '../endpoint.js';
import type { EngineAddress } from '../endpoint.js';
import { KEEP_ALIVE, socketAgent } from '../http.js';
import { readCertificates } from '../tls.js';
import { MAX_SHORT_CALLS, SshAgent, SshLogins } from './ssh-agent.js';

export interface Transport {
  readonly protocol: 'http' | 'https';
  readonly agent: http.Agent;
  /** Undefined where the agent alone decides where to connect. */
  readonly hostname?: string | null;
  readonly port?: string;
}

export interface Transports {
  readonly short: Transport;
  /** For calls that must never wait for a connection, nor make the short ones wait. */
  readonly longLived: Transport;
}

/** The transports for an endpoint: a socket, SSH, or TCP with or without TLS. Only SSH limits its connections. */
export function createTransports(address: EngineAddress): Transports {
  if (!address.endpoint.startsWith('ssh:')) {
    const transport = createDirectTransport(address);
    return { short: transport, longLived: transport };
  }
  const logins = new SshLogins();
  return {
    short: {
      protocol: 'http',
      agent: new SshAgent(address, logins, { keepAlive: true, maxSockets: MAX_SHORT_CALLS }),
    },
    longLived: { protocol: 'http', agent: new SshAgent(address, logins, { keepAlive: false }) },
  };
}

function createDirectTransport(address: EngineAddress): Transport {
  const { endpoint, tlsDirectory, access } = address;
  const socketPath = socketPathOf(endpoint);
  if (socketPath !== null) return { protocol: 'http', agent: socketAgent(socketPath) };

  const target = { hostname: remoteHostOf(endpoint), port: endpoint.split(':').at(-1) };
  if (endpoint.startsWith('tcp:') && tlsDirectory === null && !access?.skipTlsVerify && !access?.tlsFiles)
    return { ...target, protocol: 'http', agent: new http.Agent(KEEP_ALIVE) };
  const agent = new https.Agent({
    ...KEEP_ALIVE,
    rejectUnauthorized: !access?.skipTlsVerify,
    ...readCertificates(address),
  });
  return { ...target, protocol: 'https', agent };
}
