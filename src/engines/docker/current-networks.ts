// Fits a container's saved network settings to the networks that exist now, which may have other ids and subnets.
import { PortolanError } from '../../model/errors.js';
import type { DockerApi } from './client.js';
import { nameOf, type Details, type Endpoint } from './container-config.js';
import { hasOwnNetworks, inspectNetwork, isInSubnets, type Network } from './networks.js';

interface Fitted {
  readonly details: Details;
  readonly lost: string[];
}

export async function withCurrentNetworks(api: DockerApi, details: Details): Promise<Fitted> {
  const { inspect, native } = details;
  if (!hasOwnNetworks((native ?? inspect).HostConfig.NetworkMode)) return { details, lost: [] };
  const current = new Map<string, Network>();
  for (const [ref] of (native ?? inspect).NetworkSettings.Networks) {
    // A container that has never run lists a network in the way that it was given.
    const saved =
      details.networks?.find(({ name }) => name === ref) ??
      details.networks?.find(({ id }) => id.startsWith(ref));
    const network = await inspectNetwork(api, saved?.name ?? ref);
    if (!network)
      throw new PortolanError(
        'NOT_FOUND',
        `The network ${ref} of ${nameOf(inspect)} has been removed. Create it again.`,
      );
    current.set(ref, network);
  }
  return native ? fitOnPodman(details, current) : fitOnDocker(details, current);
}

function fitOnDocker(details: Details, current: ReadonlyMap<string, Network>): Fitted {
  const { inspect } = details;
  const { NetworkMode } = inspect.HostConfig;
  const lost: string[] = [];
  const nameFor = (ref: string): string => current.get(ref)?.Name ?? ref;
  const Networks = inspect.NetworkSettings.Networks.map(([ref, endpoint]): [string, Endpoint] => {
    const network = current.get(ref);
    const addresses = [endpoint.IPAMConfig?.IPv4Address, endpoint.IPAMConfig?.IPv6Address];
    const fits = addresses.every((address) => !address || !network || isInSubnets(network, address));
    if (!fits) lost.push('IPAMConfig');
    return [nameFor(ref), fits ? endpoint : { ...endpoint, IPAMConfig: null }];
  });
  const [first = NetworkMode] = current.has(NetworkMode)
    ? [NetworkMode]
    : (inspect.NetworkSettings.Networks.find(([, { NetworkID }]) => NetworkID?.startsWith(NetworkMode)) ??
      []);
  const HostConfig = { ...inspect.HostConfig, NetworkMode: nameFor(first) };
  return {
    details: { ...details, inspect: { ...inspect, HostConfig, NetworkSettings: { Networks } } },
    lost,
  };
}

/** An address that may not have been fixed is given up if keeping it would stop the container from starting. */
function fitOnPodman(details: Details, current: ReadonlyMap<string, Network>): Fitted {
  const { inspect, native } = details;
  if (!native) return { details, lost: [] };
  const Networks = native.NetworkSettings.Networks.map(([ref, endpoint]): [string, typeof endpoint] => {
    const network = current.get(ref);
    const others =
      network?.Containers.filter(([id, { Name }]) => id !== inspect.Id && Name !== nameOf(inspect)) ?? [];
    const taken = others.flatMap(([, each]) =>
      [each.IPv4Address, each.IPv6Address].map((cidr) => cidr?.split('/')[0]),
    );
    const ifFree = (address: string | null): string | null =>
      address && network && isInSubnets(network, address) && !taken.includes(address) ? address : null;
    return [
      ref,
      {
        ...endpoint,
        IPAddress: ifFree(endpoint.IPAddress),
        GlobalIPv6Address: ifFree(endpoint.GlobalIPv6Address),
      },
    ];
  });
  return { details: { ...details, native: { ...native, NetworkSettings: { Networks } } }, lost: [] };
}
