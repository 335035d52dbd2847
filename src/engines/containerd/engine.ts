import { realpath } from 'node:fs/promises';
import type { VolumeFacts } from '../../model/facts.js';
import { isOnThisMachine, socketPathOf } from '../endpoint.js';
import type {
  ConnectOptions,
  ContainerReading,
  Engine,
  EngineEvent,
  EngineIdentity,
  ImageReading,
  NetworkReading,
} from '../engine.js';
import { unsupported, type ContainerControl } from '../control.js';
import type { DiskMeasurer } from '../disk.js';
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure, LIVENESS_TIMEOUT_MS } from '../failures.js';
import type { FileReader } from '../files.js';
import { Channel, rethrowAsWrongService } from '../grpc.js';
import type { SnapshotDriver } from '../snapshot-driver.js';
import { environmentOf, mountsFromSpec } from '../oci.js';
import { isNativeSocket } from '../same-machine.js';
import { openHostTree, createTreeReader, unreadable, withMounts } from '../trees/tree.js';
import {
  CONTAINERD,
  listNamespaces,
  ContainerdClient,
  specOf,
  readUuid,
  type ContainerRecord,
} from './client.js';
import { ContainerdSnapshotDriver } from './snapshots.js';
import { isDockerNamespace, KUBERNETES_NAMESPACE, readContainer } from './containers.js';
import { translateEvent, type Envelope } from './events.js';
import { exec } from './exec.js';
import { Images } from './inventory.js';
import { openSnapshotTree } from './files.js';
import { changeState } from './lifecycle.js';
import { readUsage } from './usage.js';

export async function connectContainerd(address: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const channel = await Channel.open(address, options);
  const version = await readVersion(channel).catch(rethrowAsWrongService(address, 'is not containerd'));
  const identity = {
    engineType: 'containerd',
    // Machines cloned from one image have the same UUID, so the host name is included.
    fingerprint: `${options.host.name} ${await readUuid(channel)}`,
    version,
    apiVersion: 'v1',
  } as const;
  const resolvedEndpoint = await realpath(socketPathOf(address.endpoint) ?? '');
  return new ContainerdEngine(
    channel,
    identity,
    await isNativeSocket(address.endpoint, options.host),
    resolvedEndpoint,
  );
}

async function readVersion(channel: Channel): Promise<string> {
  const timeoutMs = Math.min(channel.options.timeoutMs, LIVENESS_TIMEOUT_MS);
  return (await channel.call<{ version: string }>(CONTAINERD.methodOf('Version.Version'), {}, { timeoutMs }))
    .version;
}

class ContainerdEngine implements Engine {
  readonly snapshotDriver: SnapshotDriver;
  readonly control: ContainerControl;
  readonly disk: DiskMeasurer;
  readonly run: Engine['run'];
  readonly #channel: Channel;
  readonly #resolvedEndpoint: string;
  readonly #images = new Images();

  constructor(
    channel: Channel,
    readonly identity: EngineIdentity,
    readonly sharesHostFiles: boolean,
    resolvedEndpoint: string,
  ) {
    this.#channel = channel;
    this.#resolvedEndpoint = resolvedEndpoint;
    this.snapshotDriver = new ContainerdSnapshotDriver(channel);
    this.control = {
      changeState: (id, ...rest) => changeState(...ContainerdClient.of(channel, id), ...rest),
      canTailLog: () => false,
      readLog() {
        throw unsupported('containerd keeps no logs. Its client, such as nerdctl, has them.');
      },
      readUsage: (id) => readUsage(...ContainerdClient.of(channel, id)),
    };
    this.disk = {
      readContainerBytes(containerId) {
        const [namespace, id] = ContainerdClient.of(channel, containerId);
        return namespace.readLayerBytes(id);
      },
    };
    // A server that runs in a container cannot create a FIFO that containerd could open.
    if (sharesHostFiles && channel.options.host.root === '/')
      this.run = (id, command) => exec(...ContainerdClient.of(channel, id), command);
  }

  async watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    const follow = async (): Promise<void> => {
      for await (const envelope of this.#channel.stream<Envelope>(
        CONTAINERD.methodOf('Events.Subscribe'),
        {},
        { timeoutMs: Infinity },
      )) {
        const event = this.#isVisible(envelope.namespace) && translateEvent(envelope);
        if (event) onEvent(event);
      }
    };
    const end = (): void =>
      onEnd(new EngineFailure('failed', `The event stream of ${this.#channel.address.endpoint} broke off.`));
    follow().then(end, end);
    // containerd does not acknowledge a subscription, so a later call on the same connection serves as one.
    await this.ping();
  }

  async ping(): Promise<void> {
    await readVersion(this.#channel);
  }

  async listContainerIds(): Promise<string[]> {
    const ids: string[] = [];
    for (const namespace of await this.#listVisibleNamespaces()) {
      for await (const { container } of namespace.stream<{ container: ContainerRecord }>(
        'Containers.ListStream',
        {},
      ))
        ids.push(`${namespace.name}/${container.id}`);
    }
    return ids;
  }

  async inspectContainer(containerId: string): Promise<ContainerReading | null> {
    const [namespace, id] = ContainerdClient.of(this.#channel, containerId);
    const container = this.#isVisible(namespace.name) ? await namespace.findContainer(id) : null;
    if (!container) return null;
    const [task, imageId] = await Promise.all([
      namespace.findTask(id),
      this.#images.findImageId(namespace, container),
    ]);
    return readContainer(namespace.name, container, task, imageId);
  }

  async listImages(): Promise<ImageReading[]> {
    return this.#images.list(await this.#listVisibleNamespaces());
  }

  async listVolumes(): Promise<VolumeFacts[]> {
    return [];
  }

  async listNetworks(): Promise<NetworkReading[]> {
    return [];
  }

  async revealEnvironment(containerId: string): Promise<ReadonlyMap<string, string> | null> {
    const [namespace, id] = ContainerdClient.of(this.#channel, containerId);
    const container = await namespace.findContainer(id);
    return container && environmentOf(specOf(container));
  }

  openFiles(containerId: string): FileReader {
    const [{ host }, [namespace, id]] = [
      this.#channel.options,
      ContainerdClient.of(this.#channel, containerId),
    ];
    return createTreeReader(async () => {
      const container = await namespace.findContainer(id);
      if (!container) throw unreadable('the container is gone');
      if (!this.sharesHostFiles) throw unreadable('its engine is not on this machine');
      const spec = specOf(container);
      const root = container.snapshotKey
        ? await openSnapshotTree(host, await namespace.readMounts(container))
        : spec.root?.path.startsWith('/') && (await openHostTree(host, spec.root.path));
      if (!root)
        throw unreadable(
          'that takes a server that runs as root, with CAP_SYS_ADMIN, and the overlayfs or native snapshotter',
        );
      return withMounts(root, mountsFromSpec(spec), host);
    });
  }

  async #listVisibleNamespaces(): Promise<ContainerdClient[]> {
    return (await listNamespaces(this.#channel)).filter(({ name }) => this.#isVisible(name));
  }

  /** Hides namespaces that another engine reports. Docker does not name its containerd, so any local Docker counts. */
  #isVisible(namespace: string): boolean {
    const { otherEngines = () => [] } = this.#channel.options;
    if (namespace === KUBERNETES_NAMESPACE)
      return !otherEngines().some(
        ({ engineType, resolvedEndpoint }) =>
          engineType === 'cri-o' && resolvedEndpoint === this.#resolvedEndpoint,
      );
    if (!isDockerNamespace(namespace)) return true;
    return !otherEngines().some(
      ({ engineType, resolvedEndpoint }) =>
        engineType === 'docker' && (!resolvedEndpoint.includes('://') || isOnThisMachine(resolvedEndpoint)),
    );
  }
}
