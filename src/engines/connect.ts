import { PortolanError } from '../model/errors.js';
import type { EngineType } from '../model/vocabulary.js';
import { connectDocker } from './docker/docker-engine.js';
import type { ConnectOptions, Engine, EngineAddress } from './engine.js';

type Connector = (address: EngineAddress, options: ConnectOptions) => Promise<Engine>;

const CONNECTORS: Partial<Record<EngineType, Connector>> = {
  docker: connectDocker,
  podman: connectDocker,
  other: connectDocker,
};

/** Throws UNSUPPORTED for an engine that Portolan has no client for. */
export function connectorFor(engineType: EngineType): Connector {
  const connector = CONNECTORS[engineType];
  if (connector) return connector;
  const known = Object.keys(CONNECTORS).join(', ');
  throw new PortolanError('UNSUPPORTED', `Portolan cannot watch ${engineType}. It can watch: ${known}.`);
}

export async function connectEngine(address: EngineAddress, options: ConnectOptions): Promise<Engine> {
  return connectorFor(address.engineType)(address, options);
}
