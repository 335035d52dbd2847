import { posix } from 'node:path';
import type { Labels, MountFacts, PortFacts } from '../../model/facts.js';
import type { ContainerState } from '../../model/vocabulary.js';
import type { AttachmentReading, ContainerReading } from '../engine.js';
import {
  architectureOf,
  execEnvOf,
  isPort,
  MAX_PORT,
  mountOf,
  normalizeMounts,
  normalizePorts,
  DEFAULT_CONTAINER_FACTS,
} from '../readings.js';
import { byText } from '../reply-schemas.js';
import type { Instance } from './instances.js';
import {
  isTrue,
  userLabelsOf,
  formatNetworkName,
  formatVolumeName,
  poolSnapshotBlockerOf,
  type Inventory,
} from './inventory.js';

const STATES = new Map<string, ContainerState>([
  ['Running', 'running'],
  ['Ready', 'running'],
  ['Thawed', 'running'],
  ['Freezing', 'running'],
  ['Stopping', 'running'],
  ['Frozen', 'paused'],
  ['Starting', 'created'],
  ['Stopped', 'stopped'],
]);

export function stateOf({ status, last_used_at }: Instance): ContainerState {
  return status === 'Stopped' && last_used_at === null ? 'created' : (STATES.get(status) ?? 'unknown');
}

/** The base environment of an `exec`. */
export function environmentOf({ expanded_config }: Instance): Map<string, string> {
  const own = Object.entries(expanded_config).filter(([key]) => key.startsWith('environment.'));
  return new Map(own.map(([key, value]) => [key.slice('environment.'.length), value]));
}

function devicesOf({ expanded_devices }: Instance, type: string): [string, Labels][] {
  return expanded_devices.filter(([, device]) => device.type === type);
}

export function rootDiskOf(instance: Instance): [string, Labels] | undefined {
  return devicesOf(instance, 'disk').find(([, { path }]) => path === '/');
}

/** Why no snapshot of the instance could be restored, as a clause. */
export async function findSnapshotBlocker(
  instance: Instance,
  inventory: Inventory,
): Promise<string | undefined> {
  return devicesOf(instance, 'disk').some(([, { dependent }]) => isTrue(dependent))
    ? 'it has a dependent volume, so Incus restores only its newest snapshot'
    : poolSnapshotBlockerOf(await inventory.findPool(rootDiskOf(instance)?.[1].pool));
}

export async function readContainer(instance: Instance, inventory: Inventory): Promise<ContainerReading> {
  const { id, name, project, config, expanded_config, architecture } = instance;
  const [state, environment, root] = [stateOf(instance), environmentOf(instance), rootDiskOf(instance)?.[1]];
  const whyNotKept = await findSnapshotBlocker(instance, inventory);
  const base = config['volatile.base_image'];
  return {
    facts: {
      ...DEFAULT_CONTAINER_FACTS,
      containerId: id,
      containerName: name,
      namespace: project,
      state,
      imageRef: config['image.description'] ?? null,
      imageId: base ? `sha256:${base}` : null,
      pid: ((state === 'running' || state === 'paused') && Math.max(0, instance.state?.pid ?? 0)) || null,
      hostname: name,
      readOnlyRoot: isTrue(root?.readonly),
      engineCreatedAt: instance.created_at,
      startedAt: instance.last_used_at,
      labels: userLabelsOf(expanded_config),
      ...(whyNotKept && { whyNotKept }),
    },
    attachments: attachmentsOf(instance, await inventory.findOwnerProject(project, 'networks')),
    mounts: mountsOf(instance, await inventory.findOwnerProject(project, 'storage.volumes')),
    ports: normalizePorts(devicesOf(instance, 'proxy').flatMap(([, device]) => portsOf(device))),
    execEnv: execEnvOf(environment, {
      architecture: architectureOf(architecture),
      workingDir: environment.get('HOME') ?? '/root',
    }),
  };
}

export function mountsOf(instance: Instance, volumeProject: string): MountFacts[] {
  const disks = devicesOf(instance, 'disk').filter(([, { path }]) => path && path !== '/');
  return normalizeMounts(
    disks.map(([, { source = '', path = '', pool, readonly, propagation = '' }]) => {
      const options = [isTrue(readonly) ? 'ro' : 'rw', propagation];
      if (!pool)
        return mountOf(source, path, source.startsWith('/') ? 'bind' : (source.split(':')[0] ?? ''), options);
      const [name = '', ...below] = source.replace(/^custom\//, '').split('/');
      const volume = formatVolumeName({ project: volumeProject, pool, name });
      return {
        ...mountOf('', path, 'volume', options),
        mountType: 'volume',
        source: volume,
        subpath: posix.join(...below).replace(/^\.$/, '') || null,
      };
    }),
  );
}

function attachmentsOf(instance: Instance, networkProject: string): AttachmentReading[] {
  const attachments = devicesOf(instance, 'nic').flatMap(([device, { network, parent, hwaddr }]) => {
    const [name, mac] = [network ?? parent, hwaddr ?? instance.config[`volatile.${device}.hwaddr`]];
    const live = instance.state?.network.find(([, each]) => each.hwaddr === mac?.toLowerCase())?.[1];
    const addresses = (live?.addresses ?? [])
      .filter(({ scope }) => scope === 'global')
      .map(({ address }) => address);
    // A parent is an interface of the host, which may be a network of the default project.
    const networkName = network ? formatNetworkName(networkProject, network) : name;
    return networkName ? [{ networkName, networkKey: networkName, addresses, aliases: [] }] : [];
  });
  return attachments.toSorted(byText(({ networkName }) => networkName));
}

/** A proxy device that listens in the container, or on a socket file, publishes nothing. */
export function portsOf({ listen, connect, bind = 'host' }: Labels): PortFacts[] {
  const [listener, target] = [parseAddress(listen), parseAddress(connect)];
  if (!listener || !target || bind !== 'host') return [];
  return listener.ports.map((hostPort, index) => ({
    containerPort: target.ports[index] ?? target.ports[0] ?? 0,
    hostPort,
    hostIp: listener.ip,
    protocol: listener.protocol,
  }));
}

/** Such as `tcp:[::1]:90-91,95`. */
function parseAddress(text = ''): { protocol: 'tcp' | 'udp'; ip: string; ports: number[] } | null {
  const [, protocol, ip = '', ranges = ''] = /^(tcp|udp):\[?(.*?)\]?:([\d,-]+)$/.exec(text) ?? [];
  if (protocol !== 'tcp' && protocol !== 'udp') return null;
  const ports: number[] = [];
  for (const range of ranges.split(',')) {
    const [first = 0, last = first] = range.split('-').map(Number);
    if (!isPort(first) || !isPort(last) || last < first || ports.length + last - first >= MAX_PORT)
      return null;
    for (let port = first; port <= last; port++) ports.push(port);
  }
  return { protocol, ip: ip || '0.0.0.0', ports };
}
