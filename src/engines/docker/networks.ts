// Reads the definitions of a container's networks, and creates the networks again from them.
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { nullIfMissing, route } from '../http.js';
import { entriesOf, listOf, optionalText } from '../reply-schemas.js';
import { libpod, nullIfRefused, type DockerApi } from './client.js';
import type { Details, FullInspect } from './container-config.js';
import type { NetworkDefinition } from './definitions.js';
import { withBody } from './dockerode.js';
import type { Dialect } from './handshake.js';

const Network = z.looseObject({
  Id: z.string(),
  Name: z.string(),
  IPAM: z.looseObject({ Config: listOf(z.looseObject({ Subnet: optionalText })) }),
  ConfigFrom: z.object({ Network: z.string() }).nullish(),
  Containers: entriesOf(
    z.object({ Name: optionalText, IPv4Address: optionalText, IPv6Address: optionalText }),
  ),
});
export type Network = z.infer<typeof Network>;

const PodmanNetwork = z.looseObject({ driver: z.string(), network_interface: optionalText });

export function hasOwnNetworks(networkMode: string): boolean {
  return !/^(host|none|pasta|slirp4netns|(container|ns):.*)$/.test(networkMode);
}

export function inspectNetwork(api: DockerApi, network: string): Promise<Network | null> {
  return nullIfMissing(api.requestJson(Network, (docker) => docker.getNetwork(network).inspect()));
}

/** Docker finds a user-defined network by the id that it had when the container last ran, and Podman by its name. */
function networkRefsOf({ HostConfig, NetworkSettings }: FullInspect, { podman }: Dialect): string[] {
  if (!podman && !hasOwnNetworks(HostConfig.NetworkMode)) return [];
  return NetworkSettings.Networks.filter(
    ([name]) => !/^(bridge|podman|host|none|pasta|slirp4netns)$/.test(name) || (name === 'podman' && !podman),
  ).map(([name, { NetworkID }]) => (!podman && NetworkID) || name);
}

export async function hasNetworks(api: DockerApi, dialect: Dialect, { inspect }: Details): Promise<boolean> {
  const networks = await Promise.all(networkRefsOf(inspect, dialect).map((ref) => inspectNetwork(api, ref)));
  return !networks.includes(null);
}

export async function readNetworkDefinitions(
  api: DockerApi,
  dialect: Dialect,
  { inspect }: Details,
): Promise<NetworkDefinition[]> {
  const definitions = await Promise.all(
    networkRefsOf(inspect, dialect).map(async (ref) => {
      const network = await inspectNetwork(api, ref);
      if (!network) return [];
      const requests = dialect.podman
        ? await readPodmanRequests(api, network.Name)
        : dockerRequestsOf(network);
      return [{ id: network.Id, name: network.Name, requests }];
    }),
  );
  return definitions.flat();
}

function dockerRequestsOf(network: Network): [object, object] {
  const {
    Name,
    Driver,
    Scope,
    EnableIPv4,
    EnableIPv6,
    IPAM,
    Internal,
    Attachable,
    Options,
    Labels,
    ConfigFrom,
  } = network;
  // Before API 1.44, Docker would otherwise create a second network of the same name.
  const common = { Name, Driver, Scope, Attachable, CheckDuplicate: true };
  const own = { ...common, EnableIPv4, EnableIPv6, Internal, Options, Labels };
  if (ConfigFrom?.Network)
    return [
      { ...common, ConfigFrom },
      { ...own, IPAM },
    ];
  return [
    { ...own, IPAM },
    { ...own, IPAM: { ...IPAM, Config: [] } },
  ];
}

async function readPodmanRequests(api: DockerApi, name: string): Promise<[object, object]> {
  const network = await api.requestJson(PodmanNetwork, libpod('GET', route`/networks/${name}/json`));
  const { id: _, created: __, containers: ___, network_interface: device, ...settings } = network;
  // Another network may have been given the bridge's name by now.
  const isGenerated = network.driver === 'bridge' && /^(cni-)?podman\d+$/.test(device ?? '');
  const exact = { ...settings, network_interface: isGenerated ? undefined : device };
  return [exact, { ...exact, subnets: undefined }];
}

export async function createNetworkIfMissing(
  api: DockerApi,
  dialect: Dialect,
  { name, requests: [exact, fallback] }: NetworkDefinition,
): Promise<void> {
  const exists = async (): Promise<boolean> => (await inspectNetwork(api, name))?.Name === name;
  const create = (request: object): Promise<void> =>
    api.send(
      dialect.podman
        ? libpod('POST', '/networks/create', {}, request)
        : (docker) => docker.createNetwork({ Name: name, ...withBody(request) }),
    );
  if (await exists()) return;
  // Another network may have been given its subnet by now.
  if ((await nullIfRefused(create(exact))) === null && !(await exists())) await create(fallback);
}

export function isInSubnets({ IPAM }: Network, address: string): boolean {
  const parsed = ipaddr.parse(address);
  return IPAM.Config.some(({ Subnet }) => {
    const range = Subnet && ipaddr.isValidCIDR(Subnet) ? ipaddr.parseCIDR(Subnet) : null;
    return range?.[0].kind() === parsed.kind() && parsed.match(range);
  });
}
