import { posix } from 'node:path';
import { z } from 'zod';
import type { VolumeFacts } from '../../model/facts.js';
import type { Command, CommandResult } from '../commands.js';
import type {
  ConnectOptions,
  ContainerReading,
  Engine,
  EngineEvent,
  EngineIdentity,
  ImageReading,
  NetworkReading,
} from '../engine.js';
import type { ContainerControl } from '../control.js';
import type { DiskMeasurer } from '../disk.js';
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure, LIVENESS_TIMEOUT_MS, containerGone } from '../failures.js';
import type { FileReader } from '../files.js';
import type { SnapshotDriver } from '../snapshot-driver.js';
import { isNativeSocket } from '../same-machine.js';
import { createTreeReader, unreadable, withMounts } from '../trees/tree.js';
import { LxdClient } from './client.js';
import { environmentOf, mountsOf, readContainer } from './containers.js';
import { watch } from './events.js';
import { diskMeasurerOf } from './disk.js';
import { exec } from './exec.js';
import { InstanceTree } from './files.js';
import { Instances } from './instances.js';
import { Inventory } from './inventory.js';
import { changeState } from './lifecycle.js';
import { readLog } from './logs.js';
import { LxdSnapshotDriver } from './snapshots.js';
import { readUsage } from './usage.js';

const Server = z.object({
  api_version: z.string(),
  auth: z.string(),
  environment: z
    .object({
      server: z.string(),
      server_version: z.string(),
      server_name: z.string(),
      server_clustered: z.boolean(),
      certificate_fingerprint: z.string(),
    })
    .optional()
    .catch(undefined),
});

export async function connectLxd(address: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const client = new LxdClient(address, options);
  const { api_version, auth, environment } = await client.requestJson('/1.0', Server, {
    timeoutMs: Math.min(options.timeoutMs, LIVENESS_TIMEOUT_MS),
  });
  if (auth !== 'trusted' || !environment)
    throw new EngineFailure(
      'denied',
      `${address.endpoint} does not trust this client. Give it a TLS directory, and add that certificate with \`lxc config trust add\`.`,
    );
  const { server, server_version, server_name, server_clustered, certificate_fingerprint } = environment;
  const member = server_clustered ? server_name : null;
  return new LxdEngine(client, member, await isNativeSocket(address.endpoint, options.host), {
    engineType: 'lxd',
    // A cluster's members share a certificate.
    fingerprint: [certificate_fingerprint, member].join(' '),
    version: server === 'lxd' ? server_version : `${server} ${server_version}`,
    apiVersion: api_version,
  });
}

/** LXD, and its fork Incus, which has the same API. */
class LxdEngine implements Engine {
  readonly snapshotDriver: SnapshotDriver;
  readonly control: ContainerControl;
  readonly disk: DiskMeasurer;
  readonly #client: LxdClient;
  readonly #instances: Instances;
  readonly #inventory: Inventory;

  constructor(
    client: LxdClient,
    member: string | null,
    readonly sharesHostFiles: boolean,
    readonly identity: EngineIdentity,
  ) {
    this.#client = client;
    this.#instances = new Instances(client, member);
    this.#inventory = new Inventory(client, member);
    this.control = {
      changeState: (...args) => changeState(this.#instances, ...args),
      canTailLog: () => false,
      readLog: (id, range) => readLog(this.#instances, id, range),
      readUsage: (id) => readUsage(this.#instances, id),
    };
    this.disk = diskMeasurerOf(this.#instances);
    this.snapshotDriver = new LxdSnapshotDriver(client, this.#instances, this.#inventory);
  }

  watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    return watch(this.#instances, onEvent, onEnd);
  }

  async ping(): Promise<void> {
    await this.#client.requestJson('/', z.unknown(), {
      timeoutMs: Math.min(this.#client.options.timeoutMs, LIVENESS_TIMEOUT_MS),
    });
  }

  listContainerIds(): Promise<string[]> {
    return this.#instances.list();
  }

  async inspectContainer(containerId: string): Promise<ContainerReading | null> {
    const instance = await this.#instances.get(containerId);
    return instance && readContainer(instance, this.#inventory);
  }

  listImages(): Promise<ImageReading[]> {
    return this.#inventory.listImages();
  }

  listVolumes(): Promise<VolumeFacts[]> {
    return this.#inventory.listVolumes();
  }

  listNetworks(): Promise<NetworkReading[]> {
    return this.#inventory.listNetworks();
  }

  async revealEnvironment(containerId: string): Promise<ReadonlyMap<string, string> | null> {
    const instance = await this.#instances.get(containerId);
    return instance && environmentOf(instance);
  }

  openFiles(containerId: string): FileReader {
    return createTreeReader(async () => {
      const instance = await this.#instances.get(containerId);
      if (!instance) throw unreadable('the container is gone');
      const root = new InstanceTree(this.#client, instance);
      if (instance.status !== 'Stopped') return root;

      // The files API does not include a stopped instance's disk devices.
      const mounts = mountsOf(
        instance,
        await this.#inventory.findOwnerProject(instance.project, 'storage.volumes'),
      );
      const volumes = mounts.some(({ mountType }) => mountType === 'volume') ? await this.listVolumes() : [];
      return withMounts(
        root,
        mounts,
        this.sharesHostFiles ? this.#client.options.host : null,
        ({ source, subpath }) => {
          const dataPath = volumes.find(({ volumeName }) => volumeName === source)?.dataPath;
          return dataPath ? posix.join(dataPath, subpath ?? '') : null;
        },
      );
    });
  }

  async run(containerId: string, command: Command): Promise<CommandResult> {
    const instance = await this.#instances.get(containerId);
    if (instance) return exec(this.#client, instance, command);
    throw containerGone(containerId);
  }
}
