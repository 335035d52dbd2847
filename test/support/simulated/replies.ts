// The simulated state in the reply formats of Docker's API.
import type { World } from './world.js';

export type ApiVersion = '1.41' | '1.52';

export const RELEASES = {
  '1.41': { Version: '20.10.24-simulated', ApiVersion: '1.41', MinAPIVersion: '1.12' },
  '1.52': { Version: '29.0.0-simulated', ApiVersion: '1.52', MinAPIVersion: '1.44' },
};

export function eventReply({ Type, Action, Actor }, version: ApiVersion) {
  const legacy = version === '1.41' &&
    Type === 'container' && { status: Action, id: Actor.ID, from: Actor.Attributes.image };
  const time = Date.now();
  const line = JSON.stringify({
    ...legacy,
    Type,
    Action,
    Actor,
    scope: 'local',
    time: Math.floor(time / 1000),
  });
  // Serialized manually, since a JavaScript number cannot hold it.
  return `${line.slice(0, -1)},"timeNano":${time}123456}\n`;
}

/** As Docker words it, up to hours. */
function ageOf(time: string) {
  const seconds = Math.floor((Date.now() - Date.parse(time)) / 1000);
  if (seconds < 60) return seconds < 1 ? 'Less than a second' : `${seconds} seconds`;
  if (seconds < 3600) return seconds < 120 ? 'About a minute' : `${Math.floor(seconds / 60)} minutes`;
  return seconds < 5400 ? 'About an hour' : `${Math.round(seconds / 3600)} hours`;
}

function statusOf({ Status, Pid, StartedAt, FinishedAt, ExitCode, Health }) {
  if (!Pid) return Status === 'created' ? 'Created' : `Exited (${ExitCode}) ${ageOf(FinishedAt)} ago`;
  const note = Status === 'paused' ? 'Paused' : Health?.Status.replace('starting', 'health: starting');
  return `Up ${ageOf(StartedAt)}${note ? ` (${note})` : ''}`;
}

export function containerSummary({ id, name, config, imageId, state, networks }) {
  return {
    Id: id,
    Names: [`/${name}`],
    Image: config.Image,
    ImageID: imageId,
    Labels: config.Labels,
    State: state.Status,
    Status: statusOf(state),
    NetworkSettings: { Networks: Object.fromEntries([...networks.keys()].map((network) => [network, {}])) },
  };
}

export function containerInspect(world: World, container, version: ApiVersion) {
  const { id, name, config, hostConfig, state, serial } = container;
  const endpoints = [...container.networks].map(([networkName, { aliases }]) => {
    const network = world.networks.get(networkName);
    const prefix = state.Pid ? network?.IPAM.Config?.[0]?.Subnet.split('.', 2).join('.') : undefined;
    const IPAddress = prefix ? `${prefix}.${(serial >> 8) % 256}.${serial % 256}` : '';
    const endpoint = {
      NetworkID: state.Status === 'created' ? '' : network?.Id,
      IPAddress,
      Aliases: aliases,
    };
    return [networkName, version === '1.52' ? { ...endpoint, DNSNames: [name, id.slice(0, 12)] } : endpoint];
  });
  return {
    Id: id,
    Name: `/${name}`,
    Created: container.created,
    Image: container.imageId,
    Path: config.Cmd?.[0] ?? 'sleep',
    Args: config.Cmd?.slice(1) ?? [],
    Platform: 'linux',
    RestartCount: container.restartCount,
    State: { ...state, Running: state.Pid > 0, Paused: state.Status === 'paused' },
    Config: { Hostname: id.slice(0, 12), ...config },
    HostConfig: hostConfig,
    // As on Docker, their order varies from read to read.
    Mounts: [...container.mounts.reverse()],
    NetworkSettings: {
      ...(version === '1.41' && { IPAddress: endpoints[0]?.[1].IPAddress ?? '' }),
      Ports: state.Pid ? publishedPorts(container) : {},
      Networks: Object.fromEntries(endpoints),
    },
  };
}

function publishedPorts({ config, hostConfig, state }) {
  const exposed = Object.keys(config.ExposedPorts ?? {}).map((port) => [port, null]);
  const published = Object.entries<any[]>(hostConfig.PortBindings).map(([port, bindings], index) => [
    port,
    bindings.flatMap(({ HostIp, HostPort }) =>
      (HostIp ? [HostIp] : ['0.0.0.0', '::']).map((address) => ({
        HostIp: address,
        HostPort: HostPort || String(32_768 + (state.Pid % 20_000) + index),
      })),
    ),
  ]);
  return Object.fromEntries([...exposed, ...published]);
}

export function imageSummary({ Id, RepoTags, RepoDigests, Size, Labels, Created }, version: ApiVersion) {
  const nameless = version === '1.41' && RepoTags?.length === 0;
  return {
    Id,
    RepoTags: nameless ? ['<none>:<none>'] : RepoTags,
    RepoDigests: nameless ? ['<none>@<none>'] : RepoDigests,
    Size,
    Labels,
    Created: Math.floor(Date.parse(Created) / 1000),
  };
}

/** A container uses `usage.cores` steadily, and has used `usage.burstMs` on top of that. */
export function statsReply({ state, usage }) {
  if (!state.Pid) return { read: '0001-01-01T00:00:00Z' };
  const now = Date.now();
  const ageMs = now - Date.parse(state.StartedAt) + 1;
  return {
    read: new Date(now).toISOString(),
    cpu_stats: { cpu_usage: { total_usage: Math.round((ageMs * usage.cores + (usage.burstMs ?? 0)) * 1e6) } },
    memory_stats: { usage: usage.memoryBytes + 4096, stats: { inactive_file: 4096 } },
    pids_stats: { current: 3 },
    networks: { eth0: { rx_bytes: 2 * ageMs, tx_bytes: ageMs } },
  };
}
