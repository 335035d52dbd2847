// Lists candidate endpoints. Nothing here connects to an engine.
import { realpath } from 'node:fs/promises';
import { messageOf } from '../../model/errors.js';
import { endpointKey, socketPathOf } from '../endpoint.js';
import { findDockerContext, findDockerHost } from './docker-settings.js';
import { REGISTRY, type Location, type Machine } from './locations.js';
import { findPodmanConnection, findPodmanHost } from './podman-settings.js';
import { findByVariable, findDefaultSockets, SOCKET_VARIABLES } from './sockets.js';

export interface Candidate extends Location {
  /** False for a socket that does not exist. */
  readonly exists: boolean;
  /** Equal for two paths to one socket. */
  readonly resolvedEndpoint: string;
}

export interface DiscoveryResult {
  readonly candidates: readonly Candidate[];
  /** Settings that name an engine but could not be understood. */
  readonly problems: readonly string[];
}

const FINDERS: readonly ((machine: Machine) => Promise<Location[]>)[] = [
  findDockerHost,
  findDockerContext,
  findPodmanConnection,
  findPodmanHost,
  ...SOCKET_VARIABLES.map((variable) => (machine: Machine) => findByVariable(machine, variable)),
  findDefaultSockets,
];

/** The `configured` engines, then those discovered on `machine`. Two paths to one socket give one candidate. */
export async function locateEngines(
  configured: readonly Location[],
  machine: Machine | null,
): Promise<DiscoveryResult> {
  const locations = [...configured];
  const problems: string[] = [];
  if (machine) {
    for (const find of FINDERS) {
      try {
        locations.push(...(await find(machine)));
      } catch (error) {
        problems.push(messageOf(error));
      }
    }
  }

  const candidates = new Map<string, Candidate>();
  for (const location of locations) {
    const { resolvedEndpoint, exists } = await resolveEndpoint(location.address.endpoint);
    const key = endpointKey({ ...location.address, endpoint: resolvedEndpoint });
    const first = candidates.get(key);
    candidates.set(key, first ? withAccess(first, location) : { ...location, exists, resolvedEndpoint });
  }
  return { candidates: [...candidates.values()], problems };
}

/** A registration stores no SSH or TLS key, so a runtime discovered with one still gets it from the client settings. */
function withAccess(first: Candidate, { address: { access, tlsDirectory } }: Location): Candidate {
  if (
    first.source !== REGISTRY ||
    first.address.access ||
    !access ||
    first.address.tlsDirectory !== tlsDirectory
  )
    return first;
  return { ...first, address: { ...first.address, access } };
}

async function resolveEndpoint(endpoint: string): Promise<{ resolvedEndpoint: string; exists: boolean }> {
  const socket = socketPathOf(endpoint);
  try {
    return { resolvedEndpoint: socket === null ? endpoint : await realpath(socket), exists: true };
  } catch {
    // Also where a parent directory is unreadable, as /run/podman is: that does not show that an engine exists.
    return { resolvedEndpoint: endpoint, exists: false };
  }
}
