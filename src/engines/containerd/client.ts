import { newId } from '../../model/ids.js';
import type { Labels } from '../../model/facts.js';
import { EngineFailure } from '../failures.js';
import { nullIfNotFound, Protocol, type CallOptions, type Channel } from '../grpc.js';
import { LONG_TIMEOUT_MS } from '../snapshot-driver.js';
import { RuntimeSpec } from '../oci.js';
import { instantAt, parseJson } from '../reply-schemas.js';

export const CONTAINERD = new Protocol(
  'containerd.proto',
  (service) => `containerd.services.${service.toLowerCase()}.v1`,
);

export interface Timestamp {
  readonly seconds: number;
  readonly nanos: number;
}

export interface Mount {
  readonly type: string;
  readonly source: string;
  readonly options: readonly string[];
}

export interface Descriptor {
  readonly mediaType: string;
  readonly digest: string;
  readonly size: number;
}

export interface ContainerRecord {
  readonly id: string;
  readonly labels: Labels;
  readonly image: string;
  readonly spec: { readonly typeUrl: string; readonly value: Buffer } | null;
  readonly snapshotter: string;
  /** Empty if containerd does not manage the root filesystem. */
  readonly snapshotKey: string;
  readonly createdAt: Timestamp | null;
}

/** A container's first process. A container has none before it is started, and after its client has cleaned up. */
export interface Task {
  readonly pid: number;
  readonly status: 'UNKNOWN' | 'CREATED' | 'RUNNING' | 'STOPPED' | 'PAUSED' | 'PAUSING';
  readonly stdout: string;
  readonly stderr: string;
  readonly exitStatus: number;
  readonly exitedAt: Timestamp | null;
}

export function instantOf(time: Timestamp | null): string | null {
  return time && instantAt(time.seconds * 1000 + time.nanos / 1e6);
}

export function specOf({ id, spec }: ContainerRecord): RuntimeSpec {
  const { data } = RuntimeSpec.safeParse(parseJson(spec?.value.toString() ?? ''));
  if (data) return data;
  throw new EngineFailure('foreign', `The specification of ${id} is not OCI's.`);
}

/** A client whose calls are scoped to one containerd namespace and, optionally, one lease. */
export class ContainerdClient {
  constructor(
    readonly channel: Channel,
    readonly name: string,
    readonly lease?: string,
  ) {}

  /** Splits `namespace/id` into a client for the namespace and the id within it. */
  static of(channel: Channel, containerId: string): [ContainerdClient, string] {
    const [name = '', id = ''] = containerId.split('/');
    return [new ContainerdClient(channel, name), id];
  }

  call<Reply>(call: string, request: object, timeoutMs?: number): Promise<Reply> {
    return this.channel.call(CONTAINERD.methodOf(call), request, this.#callOptions(timeoutMs));
  }

  stream<Reply>(call: string, request: object, timeoutMs?: number): AsyncGenerator<Reply, void> {
    return this.channel.stream(CONTAINERD.methodOf(call), request, this.#callOptions(timeoutMs));
  }

  async findContainer(id: string): Promise<ContainerRecord | null> {
    return (
      (await this.call<{ container: ContainerRecord }>('Containers.Get', { id }).catch(nullIfNotFound))
        ?.container ?? null
    );
  }

  async findTask(containerId: string): Promise<Task | null> {
    return (
      (await this.call<{ process: Task }>('Tasks.Get', { containerId }).catch(nullIfNotFound))?.process ??
      null
    );
  }

  async readMounts({
    snapshotter,
    snapshotKey: key,
  }: Pick<ContainerRecord, 'snapshotter' | 'snapshotKey'>): Promise<Mount[]> {
    return (await this.call<{ mounts: Mount[] }>('Snapshots.Mounts', { snapshotter, key })).mounts;
  }

  /** The parent of the container's snapshot, which is its unpacked image. */
  async readParentSnapshot({ snapshotter, snapshotKey: key }: ContainerRecord): Promise<string> {
    return (await this.call<{ info: { parent: string } }>('Snapshots.Stat', { snapshotter, key })).info
      .parent;
  }

  /** Null for a container that is gone, or whose files containerd does not keep. */
  async readLayerBytes(id: string): Promise<number | null> {
    const { snapshotter, snapshotKey: key } = (await this.findContainer(id)) ?? {};
    return key ? (await this.call<{ size: number }>('Snapshots.Usage', { snapshotter, key })).size : null;
  }

  async *readContent(digest: string, timeoutMs?: number): AsyncGenerator<Buffer, void> {
    for await (const { data } of this.stream<{ data: Buffer }>('Content.Read', { id: digest }, timeoutMs))
      yield data;
  }

  /** Whatever the returned client creates is safe from garbage collection until the lease is released. */
  async createLease(id: string, labels: Labels): Promise<ContainerdClient> {
    await this.call('Leases.Create', { id, labels });
    return new ContainerdClient(this.channel, this.name, id);
  }

  /** This lease expires, so whatever a crash leaves behind is garbage collected. */
  createScratchLease(): Promise<ContainerdClient> {
    const expiry = new Date(Date.now() + LONG_TIMEOUT_MS).toISOString();
    return this.createLease(`portolan-scratch-${newId()}`, { 'containerd.io/gc.expire': expiry });
  }

  async releaseLease(id = this.lease): Promise<void> {
    await new ContainerdClient(this.channel, this.name)
      .call('Leases.Delete', { id, sync: true }, LONG_TIMEOUT_MS)
      .catch(nullIfNotFound);
  }

  #callOptions(timeoutMs: number | undefined): CallOptions {
    return {
      timeoutMs,
      headers: { 'containerd-namespace': this.name, ...(this.lease && { 'containerd-lease': this.lease }) },
    };
  }
}

export async function listNamespaces(channel: Channel): Promise<ContainerdClient[]> {
  const { namespaces } = await channel.call<{ namespaces: { name: string }[] }>(
    CONTAINERD.methodOf('Namespaces.List'),
    {},
  );
  return namespaces.map(({ name }) => new ContainerdClient(channel, name));
}

/** The UUID is stored with containerd's data, so it survives a restart. */
export async function readUuid(channel: Channel): Promise<string> {
  return (await channel.call<{ uuid: string }>(CONTAINERD.methodOf('Introspection.Server'), {})).uuid;
}
