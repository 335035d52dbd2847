// The network settings of a Podman container or of a pod's infra container, as Podman's own API takes them.
import { booleanFlag, flagValues, splitAt, type PodmanInspect } from './podman-inspect.js';
import { namespaceOf } from './podman-namespaces.js';

type Endpoint = PodmanInspect['NetworkSettings']['Networks'][number][1];

const DEFAULT_NETWORK = 'podman';

export function networkingOf(inspect: PodmanInspect, infraId: string | null): object {
  const { Id, Config, HostConfig, NetworkSettings } = inspect;
  const netns = namespaceOf(HostConfig.NetworkMode, infraId);
  const hosts = { base_hosts_file: HostConfig.HostsFile, use_image_hosts: booleanFlag(inspect, 'no-hosts') };
  if (HostConfig.NetworkMode.startsWith('container:')) return { netns, ...hosts };

  const networks = NetworkSettings.Networks.map(([name, endpoint]) => {
    const { addresses, mac } = fixedAddressesOf(inspect, name, endpoint);
    const aliases = endpoint.Aliases.filter((alias) => alias !== Id.slice(0, 12));
    return [name, { static_ips: addresses, static_mac: mac, aliases }] as const;
  });
  const [, options] = networkFlagsOf(inspect).find(([name]) => name === netns?.nsmode) ?? [];
  return {
    netns,
    ...hosts,
    Networks: netns?.nsmode === 'bridge' ? Object.fromEntries(networks) : undefined,
    network_options:
      netns && netns.nsmode !== 'bridge' && options ? { [netns.nsmode]: options.split(',') } : undefined,
    portmappings: HostConfig.PortBindings.flatMap(([port, bindings]) =>
      bindings.map(({ HostIp, HostPort }) => ({
        container_port: Number.parseInt(port),
        protocol: port.split('/')[1],
        // Podman 5 reports this for a port on all addresses, IPv6 included.
        host_ip: HostIp === '0.0.0.0' ? '' : HostIp,
        host_port: Number(HostPort),
      })),
    ),
    expose: Object.fromEntries(
      [
        ...Object.keys(Config.ExposedPorts ?? {}),
        // Podman 4.3 lists an exposed port only here.
        ...HostConfig.PortBindings.flatMap(([port, bindings]) => (bindings.length === 0 ? port : [])),
      ].map((port) => splitAt(port, '/')),
    ),
    publish_image_ports: HostConfig.PublishAllPorts,
    use_image_resolve_conf: flagValues(inspect, 'dns').includes('none'),
    dns_server: HostConfig.Dns,
    dns_search: HostConfig.DnsSearch,
    dns_option: HostConfig.DnsOptions,
    hostadd: HostConfig.ExtraHosts,
  };
}

/** Each is `NAME` or `NAME:OPTION,...`. */
function networkFlagsOf(inspect: PodmanInspect): [string, string?][] {
  return flagValues(inspect, 'network', 'net').flatMap((value) =>
    value.includes(':') ? [splitAt(value, ':')] : value.split(',').map((name): [string] => [name]),
  );
}

/** Podman does not report whether an address is fixed. Where the command line does not say, the IP address is kept. */
function fixedAddressesOf(
  inspect: PodmanInspect,
  network: string,
  endpoint: Endpoint,
): { addresses: string[]; mac?: string } {
  const flags = networkFlagsOf(inspect);
  const index = flags.findIndex(
    ([name]) => name === network || (name === 'bridge' && network === DEFAULT_NETWORK),
  );
  if (index < 0 && network !== DEFAULT_NETWORK)
    return { addresses: [endpoint.IPAddress, endpoint.GlobalIPv6Address].filter((each) => each !== null) };

  const options = flags[index]?.[1]?.split(',').map((option) => splitAt(option, '=')) ?? [];
  const valuesOf = (option: string, flag: string): string[] => [
    ...options.flatMap(([name, value]) => (name === option && value ? [value] : [])),
    ...(index === 0 || flags.length === 0 ? flagValues(inspect, flag) : []),
  ];
  return {
    addresses: [...valuesOf('ip', 'ip'), ...valuesOf('ip6', 'ip6')],
    mac: valuesOf('mac', 'mac-address')[0],
  };
}
