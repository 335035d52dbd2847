// Recreates a container on Docker from its inspect reply.
import { posix } from 'node:path';
import { Created, LONG_CALL, type DockerApi } from './client.js';
import type { Endpoint, FullInspect } from './container-config.js';
import { withBody } from './dockerode.js';
import { hasOwnNetworks } from './networks.js';

export interface Creation {
  readonly name: string;
  readonly image: string;
  readonly labels: Readonly<Record<string, string>>;
}

const normalizePath = (target = ''): string => posix.resolve('/', target);

export async function createOnDocker(
  api: DockerApi,
  inspect: FullInspect,
  creation: Creation,
): Promise<string> {
  // Before API 1.44, a create takes one network.
  const [first, ...others] = endpointsOf(inspect);
  const body = {
    ...requestOf(inspect, creation),
    NetworkingConfig: { EndpointsConfig: Object.fromEntries(first ? [first] : []) },
  };
  const query = { name: creation.name };
  const { id } = await api.requestJson(
    Created,
    (docker) => docker.createContainer(withBody(body, query)),
    LONG_CALL,
  );
  for (const [network, EndpointConfig] of others)
    await api.send((docker) =>
      docker.getNetwork(network).connect(withBody({ Container: id, EndpointConfig })),
    );
  return id;
}

function requestOf(inspect: FullInspect, { image, labels }: Creation): object {
  const { Hostname, Domainname, Entrypoint, ExposedPorts, ...config } = inspect.Config;
  const { NetworkMode, UTSMode } = inspect.HostConfig;
  const sharesNetwork = NetworkMode.startsWith('container:');
  return {
    ...config,
    ...(!sharesNetwork && { ExposedPorts }),
    ...(!sharesNetwork && UTSMode !== 'host' && { Hostname, Domainname }),
    // An empty one would be replaced by the image's.
    Entrypoint: Array.isArray(Entrypoint) && Entrypoint.length > 0 ? Entrypoint : [''],
    Image: image,
    Labels: labels,
    HostConfig: withVolumesByName(inspect),
  };
}

/** An anonymous volume would come back as a new and empty one, and the container in VolumesFrom may have others by now. */
function withVolumesByName({ HostConfig, Mounts }: FullInspect): object {
  const volumeAt = (target: string): string | undefined =>
    Mounts.find(({ Destination }) => normalizePath(Destination) === normalizePath(target))?.Name ?? undefined;
  const mounts = HostConfig.Mounts?.map((mount) =>
    mount.Type === 'volume' && !mount.Source ? { ...mount, Source: volumeAt(mount.Target) } : mount,
  );
  const binds = HostConfig.Binds?.filter((bind) => bind.includes(':'));
  const named = new Set([
    ...(mounts ?? []).map(({ Target }) => normalizePath(Target)),
    ...(binds ?? []).map((bind) => normalizePath(bind.split(':')[1])),
  ]);
  const added = Mounts.flatMap(({ Type, Name, Source, Destination, RW }) => {
    const source = Type === 'bind' ? Source : Type === 'volume' && Name;
    return source && !named.has(normalizePath(Destination))
      ? [`${source}:${Destination}${RW ? '' : ':ro'}`]
      : [];
  });
  return { ...HostConfig, Mounts: mounts, Binds: added.length > 0 ? [...(binds ?? []), ...added] : binds };
}

/** Each network with its endpoint settings. The network that NetworkMode names comes first. */
function endpointsOf({
  Id,
  Config,
  HostConfig: { NetworkMode },
  NetworkSettings,
}: FullInspect): [string, object][] {
  if (!hasOwnNetworks(NetworkMode)) return [];
  const isFirst = (name: string): boolean =>
    name === NetworkMode || (NetworkMode === 'default' && name === 'bridge');
  return NetworkSettings.Networks.toSorted(([a], [b]) => Number(isFirst(b)) - Number(isFirst(a))).map(
    ([name, endpoint]) => {
      const { IPAMConfig, Links, Aliases, DriverOpts, GwPriority } = endpoint;
      return [
        name,
        {
          IPAMConfig,
          Links,
          DriverOpts,
          GwPriority,
          // The engine adds the short id as an alias by itself, and old ones would pile up.
          Aliases: Aliases?.filter((alias) => alias !== Id.slice(0, 12)),
          MacAddress: (isFirst(name) && Config.MacAddress) || fixedMacOf(endpoint),
        },
      ];
    },
  );
}

/**
 * Docker tells whether the address is fixed only for the first network. Those that it generates are locally
 * administered, and either random or 02:42 followed by the IP address.
 */
function fixedMacOf({ MacAddress, IPAddress }: Endpoint): string | undefined {
  if (!MacAddress) return undefined;
  const [first = 0, second, ...rest] = MacAddress.split(':').map((byte) => Number.parseInt(byte, 16));
  const isFixed = (first & 2) === 0 || (first === 2 && second === 0x42 && rest.join('.') !== IPAddress);
  return isFixed ? MacAddress : undefined;
}
