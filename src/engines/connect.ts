import type { EngineType } from '../model/vocabulary.js';
import type { ConnectOptions, Engine } from './engine.js';
import type { EngineAddress } from './endpoint.js';

type Connector = (address: EngineAddress, options: ConnectOptions) => Promise<Engine>;

const docker = async (): Promise<Connector> => (await import('./docker/engine.js')).connectDocker;

/** Imported on first use, since most machines have one engine. */
const CONNECTORS: Record<EngineType, () => Promise<Connector>> = {
  docker,
  podman: docker,
  other: docker,
  containerd: async () => (await import('./containerd/engine.js')).connectContainerd,
  'cri-o': async () => (await import('./cri/engine.js')).connectCri,
  lxd: async () => (await import('./lxd/engine.js')).connectLxd,
  lxc: async () => (await import('./lxc/engine.js')).connectLxc,
};

export async function connectEngine(address: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const connect = await CONNECTORS[address.engineType]();
  options.signal.throwIfAborted();
  return connect(address, options);
}

export function sharesClient(a: EngineAddress, b: EngineAddress): boolean {
  return CONNECTORS[a.engineType] === CONNECTORS[b.engineType];
}

/** Known without a connection, so that the choice of a helper's engine does not depend on which are up. */
export function runsHelpers(engineType: EngineType): boolean {
  return CONNECTORS[engineType] === docker;
}
